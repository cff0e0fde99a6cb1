// The buffers of a user's kernel: their types and sizes, and what they start from and must end as.
import type { KernelBuffer } from '../../../common/api/kernel';
import { bytesPerElement, type StoredDtype, type Order } from '../../../common/dtypes';
import { inputError, quote } from '../../../common/errors';
import { formatShape } from '../../../common/units';
import type { Dataset } from '../../core/dataset';
import type { Matrix } from '../../core/native-types';

export interface SizedBuffer {
  name: string;
  dtype: StoredDtype;
  rows: number;
  columns: number;
  order: Order;
  /** Of its saved form. */
  shape: number[];
  initial?: Matrix;
  expected?: Matrix;
  isSaved: boolean;
}

const mostBufferBytes = 2 ** 40;

export function checkName(name: string, taken: string[], field: string): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw inputError(`${quote(name)} is not a name in C++.`, field);
  if (['blocks', 'threads', ...taken].includes(name)) throw inputError(`The name ${name} is taken.`, field);
}

function lengthOf(side: string, earlier: SizedBuffer[]): number {
  const known = new Map<string, number>(
    earlier.flatMap(({ name, rows, columns }) => [
      [`${name}_rows`, rows] as const,
      [`${name}_columns`, columns] as const,
    ]),
  );
  return side.split('*').reduce((product, text) => {
    const factor = /^\s*\d+\s*$/.test(text) ? Number(text) : known.get(text.trim());
    if (factor) return product * factor;
    const choices = ['a whole number of 1 or more', ...known.keys()].join(', ');
    throw inputError(
      `${quote(text.trim())} is not a length. A side is a product of these: ${choices}.`,
      'buffer',
    );
  }, 1);
}

function checkExpected({ name, rows, columns }: SizedBuffer, { matrix, name: file }: Dataset): void {
  // A vector may lie either way.
  const areLikeVectors = [rows, columns].includes(1) && matrix.rows === columns && matrix.columns === rows;
  if (areLikeVectors || (matrix.rows === rows && matrix.columns === columns)) return;
  throw inputError(
    `${name} is ${formatShape([rows, columns])}, but the numbers of ${file} are ${formatShape([matrix.rows, matrix.columns])}.`,
    'expect',
  );
}

/** Those from files come first in the order of sizing, so that a buffer of zeros may refer to any of them. */
export function sizeBuffers(buffers: KernelBuffer[], datasetOf: (id: number) => Dataset): SizedBuffer[] {
  const sized: SizedBuffer[] = [];
  for (const buffer of buffers.toSorted((a, b) => Number('sides' in a) - Number('sides' in b))) {
    const { name, isSaved = false } = buffer;
    checkName(
      name,
      sized.flatMap((each) => ['', '_rows', '_columns'].map((end) => each.name + end)),
      'buffer',
    );
    let own: SizedBuffer;
    if ('data' in buffer) {
      const { matrix, shape } = datasetOf(buffer.data);
      const { rows, columns, order, storedDtype: dtype } = matrix;
      if (columns === 0) throw inputError(`The file of ${name} has no column of numbers.`, 'buffer');
      own = { name, dtype: buffer.dtype ?? dtype, rows, columns, order, shape, initial: matrix, isSaved };
    } else {
      const shape = buffer.sides.map((side) => lengthOf(side, sized));
      const [rows = 1, columns = 1] = shape;
      own = { name, dtype: buffer.dtype, rows, columns, order: 'row', shape, isSaved };
    }
    if (own.rows * own.columns * bytesPerElement(own.dtype) > mostBufferBytes)
      throw inputError(`${name} would be ${formatShape(own.shape)}, which no GPU holds.`, 'buffer');
    if (buffer.expected !== undefined) {
      checkExpected(own, datasetOf(buffer.expected));
      own.expected = datasetOf(buffer.expected).matrix;
    }
    sized.push(own);
  }
  return sized;
}
