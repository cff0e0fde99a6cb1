// What one cell of text means.

const words = new Map<string, number>([
  ...['', 'na', 'n/a', 'nan', '-nan', '+nan', 'null'].map((word): [string, number] => [word, NaN]),
  ...['inf', '+inf', 'infinity', '+infinity'].map((word): [string, number] => [word, Infinity]),
  ...['-inf', '-infinity'].map((word): [string, number] => [word, -Infinity]),
]);

const radixPrefix = /^\s*0[box]/i;

/** The cell's number, NaN if it is missing, or undefined if it is neither. */
export type CellReader = (cell: string) => number | undefined;

export const readWithPoint: CellReader = (cell) => {
  const value = Number(cell);
  // Number() also takes blank text as 0, and "0x1F" as 31. Both give whole numbers.
  if (Number.isInteger(value)) {
    if (value === 0 && cell.trim() === '') return NaN;
    return cell.charCodeAt(0) <= 48 && radixPrefix.test(cell) ? undefined : value;
  }
  return Number.isNaN(value) ? words.get(cell.trim().toLowerCase()) : value;
};

// A point beside a decimal comma would be a thousands mark, or a mistake.
export const readWithComma: CellReader = (cell) =>
  cell.includes('.') ? undefined : readWithPoint(cell.replace(',', '.'));

export function isIntegerText(cell: string): boolean {
  return /^\s*[+-]?\d+\s*$/.test(cell);
}
