// Splits a Chrome trace into its events as the bytes arrive, since the whole may not fit in a string.

const [quote, backslash, comma] = [0x22, 0x5c, 0x2c];
const [openObject, closeObject, openArray, closeArray] = [0x7b, 0x7d, 0x5b, 0x5d];
const mostItemBytes = 16 << 20;

/** The place of the quote that ends a string. With none it is the chunk's length, or one more in mid-escape. */
function closingQuote(chunk: Buffer, from: number): number {
  const { length } = chunk;
  let at = from;
  for (; at < length; at++) {
    const byte = chunk[at];
    if (byte === quote) break;
    if (byte === backslash) at++;
  }
  return at;
}

/** The text is not JSON of that shape. */
export class BrokenJson extends Error {}

/** Finds each object in each array that is a member of the outermost object, such as `traceEvents`. */
export class JsonItems {
  private depth = 0;
  private hasBegun = false;
  private isInString = false;
  private isEscaped = false;
  private isInArray = false;
  /** The bytes so far of the item, or of the member's name, that is being read. */
  private pieces: Buffer[] | undefined;
  private member: string | undefined;

  constructor(private readonly onItem: (member: string, text: string) => void) {}

  get isComplete(): boolean {
    return this.hasBegun && this.depth === 0;
  }

  push(chunk: Buffer): void {
    let start = 0;
    const take = (end: number): string => {
      const text = this.pieces?.length
        ? Buffer.concat([...this.pieces, chunk.subarray(0, end)]).toString()
        : chunk.toString('utf8', start, end);
      this.pieces = undefined;
      return text;
    };
    let { depth, isInString } = this;
    const { length } = chunk;
    let at = this.isEscaped ? 1 : 0;
    for (; at < length; at++) {
      const byte = chunk[at];
      if (isInString || byte === quote) {
        if (!isInString) at++;
        if (!isInString && depth === 1 && this.member === undefined) [this.pieces, start] = [[], at];
        at = closingQuote(chunk, at);
        isInString = at >= length;
        if (isInString) break;
        if (depth === 1 && this.pieces) this.member = take(at);
      } else if (byte === openObject || byte === openArray) {
        if (depth === 0 && this.hasBegun) throw new BrokenJson();
        if (depth === 1) this.isInArray = byte === openArray;
        if (depth === 2 && this.isInArray && byte === openObject) [this.pieces, start] = [[], at];
        this.hasBegun = true;
        depth++;
      } else if (byte === closeObject || byte === closeArray) {
        if (--depth < 0) throw new BrokenJson();
        if (depth === 2 && this.pieces) this.onItem(this.member ?? '', take(at + 1));
      } else if (byte === comma && depth === 1) this.member = undefined;
    }
    Object.assign(this, { depth, isInString, isEscaped: at > length });
    this.pieces?.push(chunk.subarray(start));
    if ((this.pieces ?? []).reduce((bytes, { length }) => bytes + length, 0) > mostItemBytes)
      throw new BrokenJson();
  }
}
