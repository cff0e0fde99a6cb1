// Writes Parquet and Arrow. The native module encodes the columns into scratch files, from which Polars, in a
// worker process, builds the table and writes it.
import { writeFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { bytesPerElement } from '../../../common/dtypes';
import { inputError, rethrowFileError } from '../../../common/errors';
import { formatBytes } from '../../../common/units';
import type { Control } from '../../core/native';
import type { Column, Table } from '../../core/table';
import { withScratchFolder } from '../scratch-folder';
import { withWorker } from '../worker/worker';
import { encodeRows } from './encode';
import type { ColumnFile } from './polars-writer';

// Polars holds this much for each text, beside the letters of a long one.
const textBytes = 16;

/** Numbers of one type share a binary file. Text, and blanks that NaN cannot stand for, go as CSV. */
function partsOf({ columns }: Table): Map<ColumnFile['type'], { places: number[]; columns: Column[] }> {
  const parts: ReturnType<typeof partsOf> = new Map();
  columns.forEach((column, place) => {
    const type = column.dtype === 'text' || column.blanks === 'negative' ? 'csv' : column.dtype;
    const part = parts.get(type) ?? { places: [], columns: [] };
    part.places.push(place);
    part.columns.push(column);
    parts.set(type, part);
  });
  return parts;
}

function checkFits({ rows, columns }: Table): void {
  const bytes =
    rows *
    columns.reduce((sum, { dtype }) => sum + (dtype === 'text' ? textBytes : bytesPerElement(dtype)), 0);
  if (bytes <= totalmem() / 2) return;
  throw inputError(
    `Parquet and Arrow are written from a copy in memory, which for this table would take ${formatBytes(bytes)}, over half of this computer's memory. Write .npy or CSV instead.`,
    'out',
  );
}

async function encodeParts(
  table: Table,
  folder: string,
  { signal, onProgress }: Control,
): Promise<ColumnFile[]> {
  const files: ColumnFile[] = [];
  const parts = partsOf(table);
  for (const [type, { places, columns }] of parts) {
    // Polars tells a path from data by its extension.
    const path = join(folder, `columns.${type}`);
    const control: Control = {
      signal,
      onProgress: (_, share) => onProgress?.('Encoding', (files.length + share) / parts.size),
    };
    const pieces = encodeRows(
      { rows: table.rows, columns },
      { kind: type === 'csv' ? 'quoted' : 'records' },
      control,
    );
    await writeFile(path, pieces).catch((error: unknown) => rethrowFileError(error, 'write', path));
    files.push({ path, type, places });
  }
  return files;
}

export async function writeColumnar(
  table: Table,
  format: 'parquet' | 'arrow',
  path: string,
  control: Control,
): Promise<void> {
  checkFits(table);
  const columns = table.columns.map(({ name, dtype, blanks }) => ({
    name,
    dtype,
    nanIsBlank: blanks === 'nan',
  }));
  await withScratchFolder((folder) =>
    withWorker(control, async (worker) => {
      const files = await encodeParts(table, folder, control);
      // Polars does not say how far it is.
      control.onProgress?.('Writing', -1);
      const code = await worker.call('writeColumnar', { rows: table.rows, columns, files }, format, path);
      if (code !== undefined) throw Object.assign(new Error(code), { code, syscall: 'write' });
    }),
  );
}
