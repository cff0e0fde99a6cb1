import {
  choice,
  flag,
  integer,
  positiveReal,
  seldom,
  text,
  toNumber,
  toSides,
  typed,
  withDefault,
  type Field,
  type ValuesOf,
} from '../fields';
import type { Extent } from '../api/devices';

function extent(label: string, help: string): Field<Extent | undefined> {
  return typed(
    { label, help, placeholder: 'DIM', fallback: 'auto' },
    'one to three whole numbers of 1 or more, as in 256, 50x3 or 20x40x10',
    (given) => {
      const sides = toSides(given);
      if (!sides || sides.length > 3 || sides.some((side) => side < 1)) return undefined;
      const [x = 1, y = 1, z = 1] = sides;
      return [x, y, z];
    },
  );
}

/** "2GiB" and "2G" are powers of 1,024, and "2GB" is of 1,000. */
function toBytes(given: string): number | undefined {
  const [, amount = '', prefix = '', suffix = ''] =
    /^\s*([\d.e]+)\s*([kmgt]?)(ib|b|)\s*$/.exec(given.toLowerCase()) ?? [];
  const bytes = Math.floor(
    toNumber(amount) * (suffix === 'b' ? 1000 : 1024) ** (prefix ? 'kmgt'.indexOf(prefix) + 1 : 0),
  );
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}

export function byteCount(
  words: Pick<Field<number>, 'label' | 'help' | 'fallback'>,
): Field<number | undefined> {
  return typed({ ...words, placeholder: 'SIZE' }, 'a size such as 512MiB or 2GiB', toBytes);
}

export const runOptions = {
  backend: withDefault(
    'auto',
    choice(
      {
        label: 'Back end',
        help: 'auto takes a GPU when one works, and else the CPU. cuda never falls back.',
      },
      ['auto', 'cuda', 'cpu'],
    ),
  ),
  device: seldom(
    integer(
      { label: 'Device', help: 'Which GPU, by its number in the list of devices.', fallback: 'first usable' },
      0,
      1023,
    ),
  ),
  variant: withDefault('tuned', text({ label: 'Variant', help: 'Which kernel runs.', placeholder: 'NAME' })),
  blocks: extent('Blocks', "The main kernel's grid, as 256 or 160x8."),
  threads: extent('Threads', "Threads in each of the main kernel's blocks, as 256 or 50x3."),
  workers: integer({ label: 'Workers', help: 'CPU threads.', fallback: 'all cores' }, 1, 1024),
  resident: flag({
    label: 'Resident data',
    help: 'Upload first, and leave the upload out of the timed run.',
  }),
  repeat: integer(
    {
      label: 'Repeat',
      help: 'Timed repeats after a warm-up. Gives the median and the spread.',
      fallback: 'one run',
    },
    1,
    10_000,
  ),
  cache: seldom(
    withDefault(
      'warm',
      choice({ label: 'L2 cache', help: "cold overwrites the GPU's L2 cache before each timed run." }, [
        'warm',
        'cold',
      ]),
    ),
  ),
  memoryLimit: seldom(
    byteCount({
      label: 'Memory limit',
      help: 'A cap on the device-memory pool, such as 2GiB.',
      fallback: 'none',
    }),
  ),
  untuned: seldom(
    flag({ label: 'Untuned', help: 'Use the default geometry even if Autotune has found a better one.' }),
  ),
  verify: flag({
    label: 'Verify',
    help: 'Compare with the plain reference: all of the result, or a random sample if that would take long.',
  }),
  verifySeconds: seldom(
    withDefault(
      3,
      positiveReal({
        label: 'Seconds to verify',
        help: 'How long verifying may take, before it settles for a sample.',
        placeholder: 'SECONDS',
      }),
    ),
  ),
};

export type RunOptions = ValuesOf<typeof runOptions>;

/** Clears the options that a sweep sets by itself. */
export const unswept = { blocks: '', threads: '', workers: '', repeat: '', verify: false, verifySeconds: '' };
