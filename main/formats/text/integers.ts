// Notices integers that a float64 would round, and whether an integer type holds every cell.
import { isIntegerText } from './cells';

export type TextDtype = 'float64' | 'int64' | 'uint64';

export class IntegerWatch {
  /** Where the first is that a float64 rounds. */
  rounded: string | undefined;
  onlyIntegers = true;
  negative = false;
  private least = 0n;
  private greatest = 0n;

  /** For a value beyond 2^53. */
  noteLarge(cell: string, value: number, place: () => string): void {
    if (!Number.isFinite(value) || !isIntegerText(cell)) {
      this.onlyIntegers = false;
      return;
    }
    const exact = BigInt(cell);
    if (exact !== BigInt(value)) this.rounded ??= place();
    if (exact < this.least) this.least = exact;
    if (exact > this.greatest) this.greatest = exact;
  }

  /** The type to read the file again with, if float64 rounded a value and that type would not. */
  exactType(): TextDtype | undefined {
    if (this.rounded === undefined || !this.onlyIntegers) return undefined;
    if (this.least >= -(2n ** 63n) && this.greatest < 2n ** 63n) return 'int64';
    return !this.negative && this.greatest < 2n ** 64n ? 'uint64' : undefined;
  }
}
