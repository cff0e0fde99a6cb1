import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import {
  columnAt,
  columnCount,
  columnName,
  releaseContents,
  type Contents,
  type Dataset,
} from '../../core/dataset';
import type { ArrayLayout } from '../../../common/api/data';
import { dtypeOf, orders, type NumberArray, type StoredDtype } from '../../../common/dtypes';
import { inputError } from '../../../common/errors';
import { countOf } from '../../../common/units';
import { parseValues, pickValues, type FormValues } from '../../../common/fields';
import { fingerprintSample } from '../../../common/records/same-data';
import { native, runTask, type Control } from '../../core/native';
import type { Matrix } from '../../core/native-types';
import { indexColumn, labelledColumn, matrixColumn, type Table } from '../../core/table';
import { productOf } from '../../formats/array';
import { bytesOf } from '../../formats/auxiliary-files';
import { copyIfPipe } from '../../formats/pipes';
import { readContents, sourceFor } from '../../formats/read';
import { readOptions } from '../../formats/read-options';
import type { Reading } from '../../formats/source';
import type { Operation } from '../../operations/operation';

/** Hashes the layout and up to 1 MiB of evenly spaced data, so that a huge file still opens at once. */
export function fingerprintOf({ matrix, labelColumns }: Contents): string {
  const { pieces, pieceBytes } = fingerprintSample;
  const hash = createHash('sha256');
  const add = (part: Matrix): void => {
    hash.update([part.rows, part.columns, part.dtype, part.order].join());
    const length = Math.min(pieceBytes, Math.ceil(part.bytes / pieces));
    const startOf = (piece: number): number => Math.round(((part.bytes - length) * piece) / (pieces - 1));
    // A table may have thousands of short columns of labels, so one that is sampled whole is read in one call.
    const whole = part.bytes <= pieces * pieceBytes ? Buffer.from(part.readBytes(0, part.bytes)) : undefined;
    const sample = Buffer.alloc(pieces * length);
    for (let piece = 0; piece < pieces; piece++) {
      const start = startOf(piece);
      if (whole) whole.copy(sample, piece * length, start, start + length);
      else sample.set(new Uint8Array(part.readBytes(start, length)), piece * length);
    }
    hash.update(sample);
  };
  [matrix, ...labelColumns.map(({ codes }) => codes)].forEach(add);
  return `sampled-sha256:${hash.digest('hex')}`;
}

export async function openDataset(
  path: string,
  options: FormValues = {},
  reading: Reading = {},
): Promise<Dataset> {
  const copy = await copyIfPipe(path, reading);
  try {
    const source = await sourceFor(copy?.path ?? path, options);
    const contents = await readContents(source, options, reading);
    return {
      ...contents,
      name: source.name,
      path: copy ? undefined : resolve(path),
      fileBytes: source.offset === 0 ? source.bytes : bytesOf(source.path),
      readOptions: pickValues(readOptions, options),
      fingerprint: fingerprintOf(contents),
      readAgain: (changes, control) => readContents(source, options, { ...control, ...changes }),
      closed: false,
      removeCopy: copy?.remove,
    };
  } catch (error) {
    await copy?.remove();
    throw error;
  }
}

/** Generated data, held in memory with no file. By default the operation's example. */
export async function generateDataset(
  operation: Operation,
  sizes?: FormValues,
  control: Control = {},
  seed = 0,
): Promise<Dataset> {
  const chosen = parseValues(operation.generator.sizes, sizes ?? operation.example.sizes);
  const { matrix, shape, names } = await operation.generator.generate(chosen, seed, control);
  const contents: Contents = { format: 'npy', matrix, shape, names, labelColumns: [], notices: [] };
  return {
    ...contents,
    name: `${operation.name} example`,
    example: sizes ? undefined : operation.name,
    readOptions: {},
    fingerprint: fingerprintOf(contents),
    closed: false,
  };
}

/**
 * A vector becomes one column. Three dimensions become a matrix whose columns are the last one, as in a file.
 * Halves come as their bits, with `storedDtype`.
 */
export function datasetOfArray(
  values: NumberArray,
  { shape, order, names }: ArrayLayout,
  storedDtype?: StoredDtype,
): Dataset {
  const dtype = dtypeOf(values);
  if (!dtype) throw inputError('The values must be a typed array, such as a Float64Array.');
  if (!orders.includes(order)) throw inputError('The order must be row or column.', 'order');
  if (
    shape.length < 1 ||
    shape.length > 3 ||
    !shape.every((length) => Number.isSafeInteger(length) && length > 0)
  )
    throw inputError(`A shape is one to three whole numbers of 1 or more, not [${shape.join(', ')}].`);
  if (productOf(shape) !== values.length)
    throw inputError(`The shape [${shape.join(', ')}] does not fit ${countOf(values.length, 'value')}.`);
  const columns = shape.length > 1 ? (shape.at(-1) ?? 1) : 1;
  if (names && names.length !== columns)
    throw inputError(`There are ${countOf(names.length, 'name')} for ${countOf(columns, 'column')}.`);
  const builder = new native.MatrixBuilder(storedDtype ?? dtype, columns);
  builder.append(values);
  const matrix = builder.finish(order === 'column');
  const contents: Contents = { format: 'npy', matrix, shape, names, labelColumns: [], notices: [] };
  return { ...contents, name: 'array', readOptions: {}, fingerprint: fingerprintOf(contents), closed: false };
}

export async function closeDataset(dataset: Dataset): Promise<void> {
  dataset.closed = true;
  await dataset.derived?.release();
  await releaseContents(dataset);
  await dataset.removeCopy?.();
}

/** Throws if the data lies in a file that has been written to since. Any reading of it looks for that. */
export function requireUnchanged({ matrix }: Dataset): void {
  matrix.readBytes(0, 0);
}

export async function countMissing(dataset: Dataset, control: Control): Promise<number> {
  return Number(
    (await runTask('summary', 'countMissing', { matrix: dataset.matrix }, control, 'Counting')).missing,
  );
}

/** Some of the file's columns, text ones included. */
export function datasetTable(dataset: Contents, firstColumn = 0, columns = Infinity): Table {
  const length = Math.max(0, Math.min(columns, columnCount(dataset) - firstColumn));
  return {
    name: 'data',
    rows: dataset.matrix.rows,
    columns: Array.from({ length }, (_, offset) => {
      const name = columnName(dataset, firstColumn + offset);
      const column = columnAt(dataset, firstColumn + offset);
      if (typeof column === 'number') return matrixColumn(name, dataset.matrix, column);
      return column.countsFrom !== undefined
        ? indexColumn(name, column.countsFrom, column.codes.rows)
        : labelledColumn(name, matrixColumn(name, column.codes), { text: column.text, ends: column.ends });
    }),
  };
}
