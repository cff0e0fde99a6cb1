// The fields of a record array.
import { bytesPerElement, isHalf } from '../../../common/dtypes';
import { inputError, quote } from '../../../common/errors';
import type { Contents } from '../../core/dataset';
import { native } from '../../core/native';
import { productOf, readArray } from '../array';
import { distinctNames, namesRows } from '../column-names';
import { numbersOfType } from '../columnar/columns';
import { readColumns } from '../columnar/read-columns';
import { tableOfRecords, type RecordField, type Records } from '../columnar/records';
import { checkColumns, limits } from '../limits';
import type { ColumnOptions } from '../read-options';
import type { Reading, Source } from '../source';
import type { Field, NpyHeader } from './header';
import { numberType } from './types';

const nanosecondsIn: Record<string, number> = {
  W: 604_800e9,
  D: 86_400e9,
  h: 3600e9,
  m: 60e9,
  s: 1e9,
  ms: 1e6,
  us: 1e3,
  ns: 1,
};

function fieldType(descr: string, name: string): Omit<RecordField, 'name' | 'start'> {
  const bigEndian = descr.startsWith('>');
  const [, kind, length] = /^.([US])([1-9]\d*)$/.exec(descr) ?? [];
  if (kind === 'S') return { cells: { kind: 'paddedText' }, bytes: Number(length), bigEndian };
  if (kind === 'U') return { cells: { kind: 'utf32' }, bytes: 4 * Number(length), bigEndian };
  const nanosecondsPerTick = nanosecondsIn[/^.M8\[(\w+)\]$/.exec(descr)?.[1] ?? ''];
  if (typeof nanosecondsPerTick === 'number')
    return { cells: { kind: 'timestamp', nanosecondsPerTick }, bytes: 8, bigEndian };
  const { dtype } = numberType(descr, name);
  const type = numbersOfType(isHalf(dtype) ? 'float32' : dtype);
  return { ...type, bytes: bytesPerElement(dtype), bigEndian };
}

export function recordsIn(source: Source, { shape, offset }: NpyHeader, declared: Field[]): Records {
  if (shape.length > 1)
    throw inputError(
      `${source.name} is a record array of several dimensions. Save it with one, as a.ravel() gives.`,
    );
  const fields: RecordField[] = [];
  let recordBytes = 0;
  for (const [name, descr, dimensions] of declared) {
    if (typeof descr !== 'string')
      throw inputError(
        `Field ${quote(name)} of ${source.name} is a nested record. Save its parts as fields of their own.`,
      );
    // Padding, in an aligned record.
    const padding = name === '' ? /^\|V(\d+)$/.exec(descr)?.[1] : undefined;
    if (padding !== undefined) {
      recordBytes += Number(padding);
      continue;
    }
    const type = fieldType(descr, `Field ${quote(name)} of ${source.name}`);
    const count = productOf(dimensions ?? []);
    checkColumns(source.name, fields.length + count);
    if (recordBytes + count * type.bytes > Math.min(source.bytes, limits.lineBytes))
      throw inputError(
        `${source.name} is truncated or damaged: one of its records is larger than it can hold.`,
      );
    for (let part = 0; part < count; part++, recordBytes += type.bytes)
      fields.push({ ...type, name: dimensions ? `${name}[${String(part)}]` : name, start: recordBytes });
  }
  return { fields, recordBytes, offset, rows: shape[0] ?? 0 };
}

/** Records whose fields are all numbers of one type are a matrix in row order already, which can be mapped. */
async function readAsMatrix(
  source: Source,
  records: Records,
  reading: Reading,
): Promise<Contents | undefined> {
  const { fields, recordBytes, offset, rows } = records;
  const { dtype, bigEndian = false } = fields[0] ?? {};
  const { names, renamed, notices } = distinctNames(fields.map(({ name }) => name));
  const isMatrix =
    dtype !== undefined &&
    recordBytes === fields.length * bytesPerElement(dtype) &&
    fields.every(
      (field) =>
        field.dtype === dtype && field.bytes === bytesPerElement(dtype) && field.bigEndian === bigEndian,
    ) &&
    !names.some((name, at) => namesRows(name, at, () => dtype.includes('int')));
  if (!isMatrix) return undefined;
  const array = { shape: [rows, fields.length], dtype, order: 'row' as const, offset, bigEndian };
  const contents = await readArray(source, 'npy', array, reading);
  const emptyColumns = await native.findEmptyColumns(contents.matrix);
  return { ...contents, names, renamed, notices, emptyColumns };
}

export async function readRecords(
  source: Source,
  records: Records,
  options: Partial<ColumnOptions>,
  reading: Reading,
): Promise<Contents> {
  const mapped =
    (options.textColumns ?? options.numberColumns) ? undefined : await readAsMatrix(source, records, reading);
  return mapped ?? readColumns(source.name, 'npy', tableOfRecords(source, records), options, reading);
}
