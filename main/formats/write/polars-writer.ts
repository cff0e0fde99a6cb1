// The half of writing Parquet and Arrow that runs in the worker process.
import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorName } from 'node:util';
import pl from 'nodejs-polars';
import { arrayTypes, type Dtype } from '../../../common/dtypes';

/** Some of the table's columns, row by row: numbers of one type as they lie in memory, or CSV. */
export interface ColumnFile {
  path: string;
  type: Dtype | 'csv';
  /** Those of its columns among the table's. */
  places: number[];
}

export interface EncodedTable {
  rows: number;
  columns: { name: string; dtype: Dtype | 'text'; nanIsBlank: boolean }[];
  files: ColumnFile[];
}

const polarsTypes = {
  ...{ float32: pl.Float32, float64: pl.Float64, text: pl.Utf8 },
  ...{ int8: pl.Int8, int16: pl.Int16, int32: pl.Int32, int64: pl.Int64 },
  ...{ uint8: pl.UInt8, uint16: pl.UInt16, uint32: pl.UInt32, uint64: pl.UInt64 },
};

// The table is held in pieces, because Electron ends a process that asks for 2 GiB at once.
const pieceCells = 1 << 22;

/** Gives the file's columns for some rows. They are named by place, since Polars reads some names as patterns. */
type ReadPiece = (first: number, rows: number) => pl.DataFrame;

const nameAt = (place: number): string => `c${String(place)}`;

function binaryReader({ path, places }: ColumnFile, dtype: Dtype): ReadPiece {
  const width = places.length;
  return (first, rows) => {
    const values = new arrayTypes[dtype](rows * width);
    const file = openSync(path, 'r');
    const bytes = readSync(file, values, { position: first * width * values.BYTES_PER_ELEMENT });
    closeSync(file);
    if (bytes !== values.byteLength) throw new Error(`${path} was cut short.`);
    const all = pl.Series('', values) as pl.Series;
    // Each Series takes JavaScript about a millisecond to make, so they run along the longer side.
    const along = (count: number, seriesAt: (at: number) => pl.Series): pl.DataFrame =>
      pl.DataFrame(Array.from({ length: count }, (_, at) => seriesAt(at).alias(nameAt(at))));
    const piece =
      rows < width
        ? along(rows, (row) => all.slice(row * width, width)).transpose()
        : along(width, (at) => (width === 1 ? all : all.gatherEvery(width, at)));
    piece.columns = places.map(nameAt);
    return piece;
  };
}

function csvReader({ path, places }: ColumnFile, table: EncodedTable): ReadPiece {
  const schema = Object.fromEntries(
    places.map((place) => [nameAt(place), polarsTypes[table.columns[place]?.dtype ?? 'text']]),
  );
  const all = pl.readCSV(path, { hasHeader: false, schema, ignoreErrors: false });
  if (all.height !== table.rows) throw new Error(`${path} was misread.`);
  return (first, rows) => all.slice(first, rows).rechunk();
}

function frameOf(table: EncodedTable): pl.DataFrame {
  const { rows, columns, files } = table;
  if (rows === 0)
    return pl.DataFrame(
      columns.map(({ name, dtype }) => pl.Series(name, [], pl.Float64).cast(polarsTypes[dtype])),
    );
  const readers = files.map((file) =>
    file.type === 'csv' ? csvReader(file, table) : binaryReader(file, file.type),
  );
  const withBlanks = columns.flatMap(({ nanIsBlank }, place) => (nanIsBlank ? [nameAt(place)] : []));
  const pieceRows = Math.max(1024, Math.floor(pieceCells / columns.length));
  const pieces: pl.DataFrame[] = [];
  for (let first = 0; first < rows; first += pieceRows) {
    const parts = readers.map((read) => read(first, Math.min(pieceRows, rows - first)));
    const piece = pl
      .concat(parts, { how: 'horizontal' })
      .select(pl.col(columns.map((_, place) => nameAt(place))));
    pieces.push(withBlanks.length > 0 ? piece.withColumns(pl.col(withBlanks).fillNan(null)) : piece);
  }
  const frame = pl.concat(pieces, { how: 'vertical', rechunk: false });
  frame.columns = columns.map(({ name }) => name);
  return frame;
}

/** Gives the system's error code, such as ENOSPC, if the file could not be written. */
export async function writeColumnar(
  table: EncodedTable,
  format: 'parquet' | 'arrow',
  path: string,
): Promise<string | undefined> {
  const frame = frameOf(table).lazy();
  const sinkOptions = { syncOnClose: 'none', maintainOrder: true, mkdir: false } as const;
  try {
    // Unlike writeParquet and writeIPC, these store text in a layout that older programs can read too.
    const sink =
      format === 'parquet'
        ? frame.sinkParquet(path, { compression: 'snappy', statistics: true, sinkOptions })
        : frame.sinkIpc(path, { compatLevel: 'oldest', ...sinkOptions });
    await sink.collect();
  } catch (error) {
    const number = /os error (\d+)/.exec(String(error))?.[1];
    if (number === undefined) throw error;
    return getSystemErrorName(-Number(number));
  }
  return undefined;
}
