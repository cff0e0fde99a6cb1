import { choice, integer, positiveReal, typed, withDefault, type Field, type ValuesOf } from '../fields';
import { runOptions } from './run-options';

/** Values of `each` between commas. `auto` stands for the variant's own choice, and is undefined. */
export function listOf<T>(each: Field<T>, fallback: string): Field<(T | undefined)[] | undefined> {
  const words = {
    label: each.label,
    help: `${each.help} Several go between commas.`,
    placeholder: `${each.placeholder ?? ''},...`,
    fallback,
  };
  const cells = typed(words, 'a list', (given) => given.split(',').map((cell) => cell.trim()));
  return {
    ...cells,
    parse: (given, name) =>
      cells.parse(given, name)?.map((cell) => (cell === 'auto' ? undefined : each.parse(cell, name))),
  };
}

export const sweepOptions = {
  variant: listOf(runOptions.variant, 'tuned'),
  blocks: listOf(runOptions.blocks, 'auto and more'),
  threads: listOf(runOptions.threads, '32 to 1024'),
  workers: listOf(runOptions.workers, '1 to all cores'),
  time: withDefault(
    'kernels',
    choice(
      {
        label: 'Time',
        help: "kernels is from the first kernel's start to the last one's end, and main is the main kernel alone, both on resident data. wall is the whole run.",
      },
      ['kernels', 'main', 'wall'],
    ),
  ),
  timeLimit: withDefault(
    0.5,
    positiveReal({
      label: 'Seconds each',
      help: 'The most seconds spent on repeating one configuration.',
      placeholder: 'SECONDS',
    }),
  ),
};

export type SweepOptions = ValuesOf<typeof sweepOptions>;

const sizeRange = (label: string, help: string): Field<number | undefined> =>
  integer({ label, help, fallback: 'a usual range' }, 1);

export const sizeSweepOptions = {
  from: sizeRange('From', 'The least size to time.'),
  to: sizeRange('To', 'The greatest size to time. Without it, the sweep ends where the CPU gets slow.'),
};
