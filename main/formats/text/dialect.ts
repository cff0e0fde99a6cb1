// Works out from a file's first rows how it is laid out: delimiter, header, and which columns are text.
import Papa from 'papaparse';
import { inputError, quote } from '../../core/errors';
import type { Control } from '../../core/native';
import type { TextOptions } from '../read-options';
import type { Source } from '../source';
import { readWithComma, readWithPoint, type CellReader } from './cells';
import { forEachBatch, isBlank, linesOf, type Row } from './rows';

const sampleRows = 1000;
const sampleCells = 200_000;

export interface Dialect {
  delimiter: string;
  readCell: CellReader;
  /** The first line that is not blank. It sets the number of columns. */
  firstLine: number;
  header?: string[];
  isText: boolean[];
  /** Whether each line ends with a delimiter that has no column after it. */
  trailingDelimiter: boolean;
  notices: string[];
}

/** Commas come last: beside any of the others they are more likely decimal marks or part of a name. */
async function findDelimiter(source: Source, options: TextOptions, control: Control): Promise<string> {
  for await (const text of linesOf(source, options, control)) {
    const lines = text.replace(/^\s*\n/, '');
    if (lines === '') continue;
    const splitsEvenly = (delimiter: string): boolean => {
      const { data } = Papa.parse<string[]>(lines, {
        delimiter,
        newline: '\n',
        preview: 2,
        skipEmptyLines: true,
        fastMode: false,
      });
      return data.every((cells) => cells.length > 1);
    };
    const candidates = ['\t', ';', '|', ','].filter(
      (mark) => mark !== options.decimal && lines.includes(mark),
    );
    return candidates.find(splitsEvenly) ?? (options.decimal === ',' ? ';' : (candidates[0] ?? ','));
  }
  return ',';
}

async function sampleOf(
  source: Source,
  options: TextOptions,
  delimiter: string,
  control: Control,
): Promise<Row[]> {
  const sample: Row[] = [];
  const wantsMore = (): boolean =>
    sample.length < 3 ||
    (sample.length < sampleRows && sample.length * (sample[0]?.cells.length ?? 0) < sampleCells);
  await forEachBatch(source, options, delimiter, control, (rows) => {
    for (const row of rows) if (!isBlank(row) && wantsMore()) sample.push(row);
    return wantsMore();
  });
  return sample;
}

/** A column is text when most of its filled cells are. A stray word among numbers is an error instead. */
function holdsText(rows: Row[], position: number, readCell: CellReader): boolean {
  let lead = 0;
  for (const { cells } of rows) {
    const cell = cells[position] ?? '';
    const value = readCell(cell);
    if (value === undefined) lead += looksNumeric(cell) ? -1 : 1;
    else if (!Number.isNaN(value)) lead--;
  }
  return lead > 0;
}

/** A number with marks that the reader does not take, such as 1,5 or 1,234.5. It must not become a label. */
function looksNumeric(cell: string): boolean {
  return (
    /^\s*[+-]?\d[\d.,]*([ed][+-]?\d+)?\s*$/i.test(cell) && !/^\s*\d{1,4}\.\d{1,2}\.\d{1,4}\s*$/.test(cell)
  );
}

/** 0, 1, 2, ...: what pandas writes for columns that have no names. */
function isCounting(cells: string[]): boolean {
  return cells.length > 1 && cells.every((cell, index) => cell === String(index));
}

/** A header has words over the numeric columns. */
function isHeader(source: Source, { cells, line }: Row, isText: boolean[], readCell: CellReader): boolean {
  if (cells[0] === '' && isCounting(cells.slice(1))) return true;
  const overNumbers = cells.filter((_, position) => !isText[position]);
  const word = overNumbers.find((cell) => readCell(cell) === undefined && !looksNumeric(cell));
  const number = overNumbers.find((cell) => Number.isFinite(readCell(cell)));
  if (word !== undefined && number !== undefined) {
    throw inputError(
      `${source.name}, line ${String(line)} has both words (${quote(word)}) and numbers (${quote(number)}). Say whether it is a header.`,
      'header',
    );
  }
  if (word !== undefined && cells.length > 2 && cells.slice(1).every((cell) => cell.trim() === '')) {
    throw inputError(
      `${source.name}, line ${String(line)} looks like a title (${quote(word)}), not a header. Skip the rows above the table.`,
      'skipRows',
    );
  }
  return word !== undefined;
}

export async function findDialect(source: Source, options: TextOptions, control: Control): Promise<Dialect> {
  const quiet = { signal: control.signal };
  const delimiter = options.delimiter ?? (await findDelimiter(source, options, quiet));
  const readCell = options.decimal === ',' ? readWithComma : readWithPoint;
  const [first, ...rest] = await sampleOf(source, options, delimiter, quiet);
  if (!first)
    throw inputError(
      `${source.name} is empty: it has ${options.skipRows ? 'nothing after the skipped rows' : 'only blank lines'}.`,
    );

  const trailingDelimiter =
    first.cells.length > 1 && [first, ...rest].every(({ cells }) => cells.at(-1)?.trim() === '');
  if (trailingDelimiter) first.cells.pop();

  const body = options.header === 'no' ? [first, ...rest] : rest;
  const isText = first.cells.map((_, position) => holdsText(body, position, readCell));
  const named = options.header ? options.header === 'yes' : isHeader(source, first, isText, readCell);
  const header = named ? first.cells.map((name) => name.trim()) : undefined;
  // The index column of pandas and R has no name.
  if (header?.[0] === '' && header.length > 1) isText[0] = true;
  const inDoubt = !options.header && !named && (isCounting(first.cells) || isText.includes(true));
  const notices = inDoubt
    ? [`Line ${String(first.line)} was read as data. If it holds the column names, set the header to yes.`]
    : [];

  if (trailingDelimiter) notices.push('Ignored the delimiter at the end of each line.');

  for (const wanted of options.textColumns ?? []) {
    const byName = header?.findIndex((name) => name.toLowerCase() === wanted.toLowerCase()) ?? -1;
    const position = byName < 0 && /^\d+$/.test(wanted) ? Number(wanted) : byName;
    if (!(position in first.cells))
      throw inputError(`${source.name} has no column ${quote(wanted)}.`, 'textColumns');
    isText[position] = true;
  }
  return { delimiter, readCell, firstLine: first.line, header, isText, trailingDelimiter, notices };
}
