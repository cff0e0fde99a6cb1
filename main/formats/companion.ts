// Files that an operation reads beside its dataset, such as a target or a list of subsets.
import { statSync } from 'node:fs';
import { countOf, formatShape } from '../../common/units';
import type { Contents, Dataset } from '../core/dataset';
import { inputError, toFailure } from '../core/errors';
import type { FormValues } from '../core/fields';
import type { Control } from '../core/native';
import type { Matrix } from '../core/native-types';
import { formatOf, readContents } from './read';
import { openSource } from './source';

function statusOf(path: string): { size: number; mtimeMs: number } {
  try {
    return statSync(path);
  } catch {
    // Reading it reports the cause.
    return { size: 0, mtimeMs: 0 };
  }
}

/** Changes when the file does. */
export function stampOf(path: string): string {
  const { size, mtimeMs } = statusOf(path);
  return [path, size, mtimeMs].join();
}

export function bytesOf(path: string | undefined): number {
  return path === undefined ? 0 : statusOf(path).size;
}

/** Puts a fault in the file beside the field that names it. */
export function blaming<T>(field: string, reading: Promise<T>): Promise<T> {
  return reading.catch((error: unknown) => {
    const { code, message } = toFailure(error);
    throw code === 'input' ? inputError(message, field) : error;
  });
}

/** A text file is read with the dataset's decimal mark and encoding. */
export async function readCompanion(
  path: string,
  dataset: Dataset,
  control: Control,
  rawOptions: FormValues = {},
): Promise<Contents & { name: string }> {
  const source = await openSource(path);
  const { decimal, encoding } = dataset.readOptions;
  const options = formatOf(source, rawOptions) === 'text' ? { decimal, encoding } : rawOptions;
  return { ...(await readContents(source, options, control)), name: source.name };
}

/** One column of numbers, with a value for each of the dataset's rows. */
export async function readVector(
  path: string,
  dataset: Dataset,
  field: string,
  control: Control,
): Promise<Matrix> {
  const { matrix, name } = await blaming(field, readCompanion(path, dataset, control));
  const { rows } = dataset.matrix;
  if (matrix.columns === 1 && matrix.rows === rows) return matrix;
  throw inputError(
    `${name} must be one column of ${countOf(rows, 'number')}, one for each row of ${dataset.name}, and it is ${formatShape([matrix.rows, matrix.columns])}.`,
    field,
  );
}
