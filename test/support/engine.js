import { arrayTypes } from '../../common/dtypes';
import { toFailure } from '../../common/errors';
import { readCells } from '../../main/core/table';
import { listDevices } from '../../main/engine/devices/devices';
import { openDataset } from '../../main/engine/input/datasets';
import { runOperation } from '../../main/engine/run/run';
import { encodeRows } from '../../main/formats/write/encode';
import { operationNamed } from '../../main/operations';

export const { noGpuReason } = await listDevices();
export const hasGpu = noGpuReason === undefined;

export function rowsOf(table) {
  return readCells(table, 0, table.rows, (cell) => cell);
}

export function objectsOf(table) {
  return rowsOf(table).map((row) => Object.fromEntries(table.columns.map(({ name }, at) => [name, row[at]])));
}

export function run(operation, dataset, options, control) {
  return runOperation(operationNamed(operation), dataset, options, control);
}

/** Opens rows of values as a raw file of that type and order. */
export function datasetOf(scratch, rows, dtype = 'float64', order = 'row') {
  const stored =
    order === 'row' ? rows.flat() : rows[0].flatMap((_, column) => rows.map((row) => row[column]));
  const path = scratch.write('matrix.bin', arrayTypes[dtype].from(stored));
  return openDataset(path, { dtype, order, shape: `${rows.length}x${rows[0].length}` });
}

/** The failure that a promise ends in. */
export function failureOf(promise) {
  return promise.then(() => ({ code: 'no failure' }), toFailure);
}

/** A control that cancels once `stage` has made some progress. */
export function cancelDuring(stage) {
  const controller = new AbortController();
  const onProgress = (current, fraction) => {
    if (current === stage && fraction !== 0) controller.abort();
  };
  return { signal: controller.signal, onProgress };
}

/** The table's rows as they lie in a .npy file. */
export async function recordBytesOf(table) {
  const pieces = [];
  for await (const piece of encodeRows(table, { kind: 'records' }, {})) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}
