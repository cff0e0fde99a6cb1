// Schemas of options. Forms, command-line flags, help and validation are all made from them.
import { inputError, quote } from './errors';

/** What a form or the command line gives: text as typed, or a flag. Empty text means "not set". */
export type FormValues = Record<string, string | boolean | undefined>;

export interface FieldDescription {
  label: string;
  help: string;
  control: 'choice' | 'flag' | 'text' | 'column' | 'columns' | 'file';
  /** Stands for the value in the command line's help. */
  placeholder?: string;
  choices?: readonly string[];
  /** The default, or words for what happens without a value. */
  fallback?: string;
  seldom?: boolean;
  /** What the window gives while the field is empty, where that is not the command line's default. */
  startsAs?: string;
}

export interface Field<T> extends FieldDescription {
  parse(given: string | boolean | undefined, name: string): T;
}

export type Schema = Record<string, Field<unknown>>;
export type ValuesOf<S extends Schema> = { [Name in keyof S]: ReturnType<S[Name]['parse']> };
export type NamedField = FieldDescription & { name: string };

type Words = Pick<FieldDescription, 'label' | 'help' | 'placeholder' | 'fallback'>;

/** A typed value. `read` gives undefined for text that is not what `expected` describes. */
export function typed<T>(
  words: Words,
  expected: string,
  read: (text: string) => T | undefined,
): Field<T | undefined> {
  return {
    ...words,
    control: 'text',
    parse(given, name) {
      if (given === undefined || given === '') return undefined;
      const value = read(String(given));
      if (value === undefined)
        throw inputError(`${words.label} must be ${expected}, not ${quote(String(given))}.`, name);
      return value;
    },
  };
}

export function withDefault<T extends string | number>(
  fallback: NoInfer<T>,
  field: Field<T | undefined>,
): Field<T> {
  return {
    ...field,
    fallback: String(fallback),
    parse: (given, name) => field.parse(given, name) ?? fallback,
  };
}

export function flag(words: Words): Field<boolean> {
  return { ...words, control: 'flag', parse: (given) => given === true };
}

export function text(words: Words): Field<string | undefined> {
  return typed(words, 'text', (given) => given);
}

export function choice<const T extends string>(words: Words, choices: readonly T[]): Field<T | undefined> {
  const find = (given: string): T | undefined => choices.find((each) => each === given.trim().toLowerCase());
  const field = typed({ placeholder: choices.join('|'), ...words }, `one of ${choices.join(', ')}`, find);
  return { ...field, control: 'choice', choices };
}

export function integer(
  words: Words,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): Field<number | undefined> {
  const range =
    most === Number.MAX_SAFE_INTEGER
      ? `of ${String(least)} or more`
      : `from ${String(least)} to ${String(most)}`;
  return typed({ placeholder: 'N', ...words }, `a whole number ${range}`, (given) => {
    const value = toNumber(given);
    return Number.isInteger(value) && value >= least && value <= most ? value : undefined;
  });
}

/** `accepts` holds for the numbers that `range` describes. */
export function real(
  words: Words,
  range: string,
  accepts: (value: number) => boolean,
): Field<number | undefined> {
  return typed({ placeholder: 'NUMBER', ...words }, `a number ${range}`, (given) => {
    const value = toNumber(given);
    return Number.isFinite(value) && accepts(value) ? value : undefined;
  });
}

export const positiveReal = (words: Words): Field<number | undefined> =>
  real(words, 'above 0', (value) => value > 0);

/** A header name or else an index, which only the data can check. */
export function column(words: Words): Field<string | undefined> {
  return { ...text({ placeholder: 'COLUMN', ...words }), control: 'column' };
}

/** Several of those, between commas. */
export function columnList(words: Words): Field<string | undefined> {
  return { ...text({ placeholder: 'A,B,...', ...words }), control: 'columns' };
}

/** A path, which the window takes only from a dialog. */
export function file(words: Words): Field<string | undefined> {
  return { ...text({ placeholder: 'FILE', ...words }), control: 'file' };
}

export function filesAmong(
  fields: NamedField[],
  given: FormValues,
): { name: string; label: string; path: string }[] {
  return fields.flatMap(({ name, control, label }) =>
    control === 'file' && given[name] ? [{ name, label, path: String(given[name]) }] : [],
  );
}

/** The window keeps such a field behind "More" unless it is set. */
export function seldom<T>(field: Field<T>): Field<T> {
  return { ...field, seldom: true };
}

const decimal = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** NaN unless the text is a decimal number. */
export function toNumber(given: string): number {
  return decimal.test(given) ? Number(given) : NaN;
}

/** The whole numbers of "50x3" or "8 × -1". */
export function toSides(given: string): number[] | undefined {
  const sides = given.split(/[x×]/i).map(toNumber);
  return sides.every(Number.isSafeInteger) ? sides : undefined;
}

export function parseValues<S extends Schema>(schema: S, given: FormValues): ValuesOf<S> {
  const entries = Object.entries(schema).map(([name, field]) => [name, field.parse(given[name], name)]);
  return Object.fromEntries(entries) as ValuesOf<S>;
}

/** The values that are set, of those the schema has. */
export function pickValues(schema: Schema, given: FormValues): Record<string, string | boolean> {
  return Object.fromEntries(
    Object.keys(schema).flatMap((name) => (given[name] ? [[name, given[name]]] : [])),
  );
}

export function describeFields(schema: Schema): NamedField[] {
  return Object.entries(schema).map(([name, field]) => {
    const { label, help, control, placeholder, choices, fallback } = field;
    return {
      name,
      label,
      help,
      control,
      placeholder,
      choices,
      fallback,
      seldom: field.seldom,
      startsAs: field.startsAs,
    };
  });
}

/** "memoryLimit" as "--memory-limit". */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
