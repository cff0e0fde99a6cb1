// Turns rows of cells into a matrix and label columns in native memory.
import { countOf } from '../../../common/units';
import type { Contents, LabelColumn } from '../../core/dataset';
import { arrayTypes } from '../../core/dtypes';
import { inputError, quote } from '../../core/errors';
import { native } from '../../core/native';
import type { MatrixBuilder } from '../../core/native-types';
import { isIntegerText, readWithComma, readWithPoint } from './cells';
import type { Dialect } from './dialect';
import { isBlank, type Row } from './rows';

export type TextDtype = 'float64' | 'int64' | 'uint64';

// A JavaScript Map holds 2^24 entries.
const mostLabels = 16_000_000;

export class Labels {
  private readonly codeOf = new Map<string, number>();
  private readonly codes = new native.MatrixBuilder('int32', 1);

  constructor(
    private readonly name: string,
    private readonly position: number,
  ) {}

  take(rows: Row[]): void {
    const codes = Int32Array.from(rows, ({ cells }) => {
      const label = cells[this.position]?.trim() ?? '';
      const code = this.codeOf.get(label) ?? this.codeOf.size;
      if (code === mostLabels)
        throw inputError(`Column ${quote(this.name)} has over ${countOf(mostLabels, 'different text')}.`);
      // A slice of the file's text would keep all of that text in memory.
      if (code === this.codeOf.size) this.codeOf.set(structuredClone(label), code);
      return code;
    });
    this.codes.append(codes);
  }

  finish(): LabelColumn {
    return {
      name: this.name,
      position: this.position,
      labels: [...this.codeOf.keys()],
      codes: this.codes.finish(),
    };
  }
}

/** What the numbers seen so far need of a type. */
interface Needs {
  /** The first integer that a float64 would round. */
  rounded?: string;
  onlyIntegers: boolean;
  least: bigint;
  greatest: bigint;
  negative: boolean;
}

export class Collector {
  private readonly numeric: number[];
  private readonly labels: Labels[];
  private readonly numbers: MatrixBuilder;
  private readonly needs: Needs = { onlyIntegers: true, least: 0n, greatest: 0n, negative: false };
  private blanks: Row[] = [];
  private skippedBlanks = 0;
  private missing = 0;
  private firstMissing: string | undefined;

  constructor(
    private readonly fileName: string,
    private readonly dialect: Dialect,
    private readonly dtype: TextDtype,
  ) {
    const positions = dialect.isText.map((_, position) => position);
    this.numeric = positions.filter((position) => !dialect.isText[position]);
    this.labels = positions
      .filter((position) => dialect.isText[position])
      .map((position) => new Labels(this.nameAt(position), position));
    this.numbers = new native.MatrixBuilder(dtype, this.numeric.length);
  }

  take(batch: Row[]): void {
    const rows = this.dataRows(batch);
    const floats = this.toFloats(rows);
    if (this.dtype === 'float64') {
      this.numbers.append(floats);
    } else {
      const exact = (cell: string, value: number): bigint => BigInt(isIntegerText(cell) ? cell : value);
      const cells = rows.flatMap((row) => this.numeric.map((position) => row.cells[position] ?? ''));
      this.numbers.append(new arrayTypes[this.dtype](cells.map((cell, at) => exact(cell, floats[at] ?? 0))));
    }
    for (const column of this.labels) column.take(rows);
  }

  /** The integer type to read the file again with, if float64 rounded a value and that type would not. */
  exactType(): TextDtype | undefined {
    const { rounded, onlyIntegers, least, greatest, negative } = this.needs;
    if (rounded === undefined || !onlyIntegers) return undefined;
    if (least >= -(2n ** 63n) && greatest < 2n ** 63n) return 'int64';
    return !negative && greatest < 2n ** 64n ? 'uint64' : undefined;
  }

  finish(): Contents {
    const matrix = this.numbers.finish();
    const labelColumns = this.labels.map((column) => column.finish());
    const notices = [...this.dialect.notices];
    if (this.skippedBlanks > 0) notices.push(`Skipped ${countOf(this.skippedBlanks, 'blank line')}.`);
    if (this.firstMissing)
      notices.push(
        `Read ${countOf(this.missing, 'missing cell')} as NaN. The first is at ${this.firstMissing}.`,
      );
    if (labelColumns.length > 0) {
      const names = labelColumns.slice(0, 8).map(({ name }) => quote(name));
      notices.push(
        `Kept ${countOf(labelColumns.length, 'column')} as text, apart from the numbers: ${names.join(', ')}.`,
      );
    }
    if (this.needs.rounded && this.dtype === 'float64') {
      notices.push(
        `Integers beyond 2^53 were rounded to float64, since no integer type holds every cell. The first is at ${this.needs.rounded}.`,
      );
    }
    const names = this.dialect.header && this.numeric.map((position) => this.nameAt(position));
    return { format: 'text', matrix, shape: [matrix.rows, matrix.columns], names, labelColumns, notices };
  }

  private nameAt(position: number): string {
    return this.dialect.header?.[position] ?? String(position);
  }

  private placeOf(row: Row, position: number): string {
    return `line ${String(row.line)}, column ${this.dialect.header ? quote(this.nameAt(position)) : String(position)}`;
  }

  private dataRows(batch: Row[]): Row[] {
    const { firstLine, header, isText, trailingDelimiter } = this.dialect;
    const rows: Row[] = [];
    for (const row of batch) {
      if (row.line < firstLine || (header && row.line === firstLine)) continue;
      if (isBlank(row)) {
        this.blanks.push(row);
        continue;
      }
      if (this.blanks.length > 0) {
        // Between the values of a single column, a blank line is an empty cell.
        if (isText.length === 1) for (const blank of this.blanks) rows.push(blank);
        else this.skippedBlanks += this.blanks.length;
        this.blanks = [];
      }
      if (trailingDelimiter && row.cells.length > isText.length && row.cells.at(-1)?.trim() === '')
        row.cells.pop();
      if (row.cells.length !== isText.length) {
        throw inputError(
          `${this.fileName} is ragged: line ${String(row.line)} has ${countOf(row.cells.length, 'cell')}, but line ${String(firstLine)} has ${countOf(isText.length, 'cell')}.`,
          row.line === firstLine + 1 ? 'skipRows' : undefined,
        );
      }
      rows.push(row);
    }
    return rows;
  }

  private toFloats(rows: Row[]): Float64Array<ArrayBuffer> {
    const { numeric, needs } = this;
    const { readCell } = this.dialect;
    const floats = new Float64Array(rows.length * numeric.length);
    let next = 0;
    for (const row of rows) {
      for (const position of numeric) {
        const value = readCell(row.cells[position] ?? '');
        if (value === undefined) throw this.notANumber(row, position);
        if (!Number.isSafeInteger(value)) {
          if (Math.abs(value) > Number.MAX_SAFE_INTEGER) this.noteLarge(row, position, value);
          else needs.onlyIntegers = false;
        }
        if (Number.isNaN(value) && this.missing++ === 0) this.firstMissing = this.placeOf(row, position);
        if (value < 0) needs.negative = true;
        floats[next++] = value;
      }
    }
    return floats;
  }

  private noteLarge(row: Row, position: number, value: number): void {
    const { needs } = this;
    const cell = row.cells[position] ?? '';
    if (!Number.isFinite(value) || !isIntegerText(cell)) {
      needs.onlyIntegers = false;
      return;
    }
    const exact = BigInt(cell);
    if (exact !== BigInt(value)) needs.rounded ??= this.placeOf(row, position);
    if (exact < needs.least) needs.least = exact;
    if (exact > needs.greatest) needs.greatest = exact;
  }

  private notANumber(row: Row, position: number): Error {
    const cell = row.cells[position] ?? '';
    const problem = `${this.fileName}, ${this.placeOf(row, position)}: ${quote(cell)} is not a number.`;
    if (readWithComma(cell) !== undefined) {
      return inputError(
        `${problem} If its comma is a decimal mark, set the decimal mark to ",". Thousands marks must be removed.`,
        'decimal',
      );
    }
    if (readWithPoint(cell) !== undefined)
      return inputError(`${problem} It has a point, and the decimal mark is ",".`, 'decimal');
    return inputError(`${problem} Correct it, or name the column as a text column.`, 'textColumns');
  }
}
