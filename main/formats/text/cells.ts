// What one cell of text means.

const words = new Map<string, number>([
  ...['', 'na', 'n/a', '<na>', 'nan', '-nan', '+nan', 'null', 'none'].map((word): [string, number] => [
    word,
    NaN,
  ]),
  ...['inf', '+inf', 'infinity', '+infinity'].map((word): [string, number] => [word, Infinity]),
  ...['-inf', '-infinity'].map((word): [string, number] => [word, -Infinity]),
]);

const radixPrefix = /^\s*0[box]/i;
const plainNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** In any language: #DIV/0!, #WERT!, #NAME?. */
export const spreadsheetError = /^#(N\/[AD]|NV|[\p{Lu}/0¡¿_]{3,12}[!?])$/u;
// As Microsoft's C library prints them.
const cNan = /^-?(nan\(\w+\)|1\.#(ind|qnan)0*)$/i;
const cInfinity = /^-?1\.#inf0*$/i;
// A well's name, such as 1D3, has neither a point nor a sign. An exponent of three digits takes the letter's place.
const fortran = /^([+-]?\d*\.\d*)(?:d([+-]?\d+)|([+-]\d{3}))$|^([+-]?\d+)d([+-]\d+)$/i;
const grouped = /^[+-]?[1-9]\d{0,2}([.,'’ ])\d{3}(\1\d{3})*(?!\d|\1)/;
const longestNumber = 400;

export const shortDigits = 15;
const powersOfTen = Array.from({ length: shortDigits + 1 }, (_, power) => Number(`1e${String(power)}`));

/**
 * A decimal of up to 15 digits, or else NaN. Its digits and its power of ten are both exact as float64, so one
 * division rounds as Number() does, in a third of the time.
 */
function shortDecimal(cell: string, mark: number): number {
  const { length } = cell;
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  if (length - start > shortDigits) return NaN;
  let digits = 0;
  let markAt = -1;
  for (let at = start; at < length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === mark && markAt < 0 && at > start) markAt = at;
    else return NaN;
  }
  if (length === start) return NaN;
  const value = markAt < 0 ? digits : digits / (powersOfTen[length - 1 - markAt] ?? NaN);
  return start === 1 ? -value : value;
}

export interface Marks {
  decimal: '.' | ',';
  /** Whether the other of the two marks is known to group thousands. */
  groups: boolean;
  /** More texts that stand for a missing value. */
  missing?: string[];
}

/** A cell without the quotes that a space after the delimiter hides from the CSV library. */
export function bare(cell: string): string {
  const text = cell.trim();
  return cell.startsWith(' ') && /^"[^"]*"$/.test(text) ? text.slice(1, -1) : text;
}

export class CellReader {
  /** The first cell in each notation that the user should hear of, by what was made of it. */
  readonly notations = new Map<string, string>();
  private readonly missing: Set<string> | undefined;
  private readonly markCode: number;

  constructor(readonly marks: Marks) {
    this.markCode = marks.decimal.charCodeAt(0);
    this.missing = marks.missing && new Set(marks.missing);
  }

  /** The cell's number, NaN if it is missing, or undefined if it is neither. `known` saves converting it. */
  read(cell: string, known = NaN): number | undefined {
    if (this.missing?.has(bare(cell))) return NaN;
    const plain = Number.isNaN(known) ? shortDecimal(cell, this.markCode) : known;
    if (!Number.isNaN(plain)) return plain;
    const value =
      this.marks.decimal === '.' ? Number(cell) : cell.includes('.') ? NaN : Number(cell.replace(',', '.'));
    // Number() also takes blank text as 0, and "0x1F" as 31. Both give whole numbers.
    if (Number.isInteger(value)) {
      if (value === 0 && cell.trim() === '') return NaN;
      return cell.charCodeAt(0) <= 48 && radixPrefix.test(cell) ? undefined : value;
    }
    return Number.isNaN(value) ? this.readFormatted(bare(cell)) : value;
  }

  private readFormatted(cell: string): number | undefined {
    if (cell.length > longestNumber) return undefined;
    let text = cell.normalize('NFKC').replace(/^[−–]/, '-');
    const word = words.get(text.toLowerCase());
    if (word !== undefined) return word;
    if (cNan.test(text) || spreadsheetError.test(text)) return NaN;
    if (cInfinity.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
    // NFKC would make 10³ into 103.
    if (!/\d/.test(text) || /\p{No}/u.test(cell)) return undefined;

    const used: string[] = [];
    const strip = (notation: string, stripped: string): void => {
      if (stripped !== text) used.push(notation);
      text = stripped;
    };
    const isPercent = text.endsWith('%');
    strip('Read percentages as fractions', text.replace(/ ?%$/, ''));
    strip('Left out currency signs', text.replace(/^([+-]?)\p{Sc} ?| ?\p{Sc}$/u, '$1'));
    const [whole, mark] = grouped.exec(text) ?? [];
    if (whole && mark && mark !== this.marks.decimal && (this.marks.groups || !'.,'.includes(mark)))
      strip('Left out thousands marks', whole.replaceAll(mark, '') + text.slice(whole.length));
    if (this.marks.decimal === ',' && text.includes('.')) return undefined;
    if (this.marks.decimal === ',') text = text.replace(',', '.');
    text = text.replace(fortran, '$1$4e$2$3$5');
    // An exponent keeps the rounding of the decimal text, which a division would not.
    if (isPercent) text += 'e-2';
    if (!plainNumber.test(text)) return undefined;
    for (const notation of used) if (!this.notations.has(notation)) this.notations.set(notation, cell);
    return Number(text);
  }
}

/** The two ways to read marks, for a cell whose file has not been judged yet. */
export const withPoint = new CellReader({ decimal: '.', groups: true });
export const withComma = new CellReader({ decimal: ',', groups: true });

/** Numbers as accountants and Indian locales write them. They are not read, and must not become labels either. */
const unreadNumber = /^(\(\p{Sc}?[\d.,]+\)|\d[\d.,]*-|-?\d{1,2}(,\d\d)+,\d{3}(\.\d+)?)$/u;

export type Kind = 'blank' | 'missing' | 'number' | 'word';

export function kindOf(cell: string, missing?: string[]): Kind {
  const text = bare(cell);
  if (text === '') return 'blank';
  if (missing?.includes(text)) return 'missing';
  const value = withPoint.read(cell) ?? withComma.read(cell);
  if (value === undefined) return unreadNumber.test(text) ? 'number' : 'word';
  return Number.isNaN(value) ? 'missing' : 'number';
}

export function isIntegerText(cell: string): boolean {
  return /^\s*[+-]?\d+\s*$/.test(cell);
}
