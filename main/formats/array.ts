// An array of numbers at some offset in a file: what .npy and raw files have in common.
import type { Contents } from '../core/dataset';
import type { Dtype, Order } from '../core/dtypes';
import { native, withJob, type Control } from '../core/native';
import type { Matrix } from '../core/native-types';
import type { Source } from './source';

export interface StoredArray {
  shape: number[];
  dtype: Dtype;
  order: Order;
  offset: number;
  bigEndian: boolean;
}

export function productOf(sides: number[]): number {
  return sides.reduce((product, side) => product * side, 1);
}

/** A vector becomes one column. Three sides become a matrix whose columns are the last side. */
export async function mapArray(
  source: Source,
  format: Contents['format'],
  array: StoredArray,
  control: Control,
): Promise<Contents> {
  const { shape, dtype, order } = array;
  const columns = shape.length > 1 ? (shape.at(-1) ?? 1) : 1;
  const layout = { rows: productOf(shape) / columns, columns, dtype, order };
  const matrix = await withJob(control, 'Reading', (job) =>
    native.mapFile(source.path, layout, array.offset, array.bigEndian, job),
  );
  return { format, matrix, shape, labelColumns: [], notices: [] };
}

/** The matrix's bytes as they are stored. */
export function* storedBytes(matrix: Matrix, onProgress?: (fraction: number) => void): Generator<Uint8Array> {
  const pageBytes = 8 << 20;
  for (let offset = 0; offset < matrix.bytes; offset += pageBytes) {
    onProgress?.(offset / matrix.bytes);
    yield new Uint8Array(matrix.readBytes(offset, Math.min(pageBytes, matrix.bytes - offset)));
  }
}
