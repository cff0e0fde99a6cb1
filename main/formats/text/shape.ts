// The shape that most of a sample's rows share. Titles, headers and footers are told by how they differ from it.
import type { Kind } from './cells';
import { usualLength } from './delimiter';
import { filledWidth, type Row } from './rows';

export interface SampleRow extends Row {
  kinds: Kind[];
}

const isValue = (kind: Kind | undefined): boolean => kind === 'number' || kind === 'missing';

/** A column is text when most of its filled cells are. A stray word among numbers is an error instead. */
export function holdsText(rows: SampleRow[], position: number): boolean {
  let lead = 0;
  for (const { kinds } of rows)
    lead += Number(kinds[position] === 'word') - Number(kinds[position] === 'number');
  return lead > 0;
}

/** "Operator:, Smith". */
export function isDetail({ cells }: Row): boolean {
  return cells[0]?.trim().endsWith(':') ?? false;
}

export class Shape {
  /** The rows of the usual length that hold values. */
  readonly usual: SampleRow[];
  /** Up to the last column that any of them fills. */
  readonly width: number;
  /** The columns in which they hold numbers. */
  readonly numeric: number[];

  constructor(rows: SampleRow[]) {
    const valued = rows.filter((row) => row.kinds.some(isValue) && !isDetail(row));
    const length = usualLength(valued, ({ kinds }) =>
      kinds.includes('word') || kinds.length === 1 ? 1 : 1.01,
    );
    this.usual = valued.filter(({ cells }) => cells.length === length);
    this.width = this.usual.reduce((most, row) => Math.max(most, filledWidth(row)), 0);
    const having = (kind: Kind): number[] =>
      Array.from({ length: this.width }, (_, position) => position).filter(
        (position) =>
          this.usual.some(({ kinds }) => kinds[position] === kind) && !holdsText(this.usual, position),
      );
    const withNumbers = having('number');
    this.numeric = withNumbers.length > 0 ? withNumbers : having('missing');
  }

  /** How many of the row's cells over the numeric columns are of that kind. `shift` is its number of missing first cells. */
  count({ kinds }: SampleRow, kind: Kind, shift = 0): number {
    return this.numeric.reduce((sum, position) => sum + Number(kinds[position - shift] === kind), 0);
  }

  isFullOfValues(row: SampleRow): boolean {
    return !isDetail(row) && this.numeric.every((position) => isValue(row.kinds[position]));
  }
}
