// A text file as rows of cells, through the CSV library.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import Papa from 'papaparse';
import { formatBytes } from '../../../common/units';
import { inputError, quote, rethrowFileError } from '../../core/errors';
import type { Control } from '../../core/native';
import type { TextOptions } from '../read-options';
import type { Source } from '../source';

// Parsing one takes a few milliseconds, so the window answers while a file loads.
const chunkBytes = 1 << 19;
const longestLine = 32 << 20;

export interface Row {
  cells: string[];
  /** Counted from 1, as an editor does. */
  line: number;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw inputError(
      `There is no encoding called ${quote(encoding)}. Try utf-8, utf-16le or windows-1252.`,
      'encoding',
    );
  }
}

/** The file's text in pieces that end with a line, with every kind of line end made "\n". */
export async function* linesOf(
  source: Source,
  options: TextOptions,
  control: Control,
): AsyncGenerator<string> {
  const decoder = decoderFor(options.encoding ?? 'utf-8');
  const decode = (bytes?: Buffer): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw inputError(
        `${source.name} is not ${decoder.encoding} text. Name its encoding, such as windows-1252 or utf-16le, or give a type and shape if it is binary.`,
        'encoding',
      );
    }
  };
  let toSkip = options.skipRows ?? 0;
  const tidy = (text: string): string => {
    const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    let start = 0;
    for (; toSkip > 0 && start < lines.length; toSkip--)
      start = lines.indexOf('\n', start) + 1 || lines.length;
    return lines.slice(start);
  };

  const stream = createReadStream(source.path, { highWaterMark: chunkBytes, signal: control.signal });
  let unfinished = '';
  try {
    for await (const bytes of stream as AsyncIterable<Buffer>) {
      control.onProgress?.('Reading', stream.bytesRead / source.bytes);
      const text = decode(bytes);
      // A "\r" at the very end may be half of a "\r\n".
      const end = Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1;
      if (end > 0) yield tidy(unfinished + text.slice(0, end));
      unfinished = end > 0 ? text.slice(end) : unfinished + text;
      if (unfinished.length > longestLine)
        throw inputError(
          `${source.name} has a line of over ${formatBytes(longestLine)}. Save data this wide as .npy.`,
        );
    }
  } catch (error) {
    rethrowFileError(error, 'read', source.path);
  }
  yield tidy(unfinished + decode());
}

/** Gives `take` the rows in batches, until the file ends or it returns false. */
export function forEachBatch(
  source: Source,
  options: TextOptions,
  delimiter: string,
  control: Control,
  take: (rows: Row[]) => boolean,
): Promise<void> {
  const text = Readable.from(linesOf(source, options, control), { highWaterMark: 1 });
  let line = (options.skipRows ?? 0) + 1;
  let hasQuotes = false;
  let unparsed = 0;
  text.on('data', (piece: string) => {
    hasQuotes ||= piece.includes('"');
    unparsed += piece.length;
  });
  const unclosedQuote = (at: number): Error =>
    inputError(`${source.name}, line ${String(at)}: a quote is not closed where its cell ends.`);

  return new Promise<void>((resolve, reject) => {
    Papa.parse<string[]>(text, {
      delimiter,
      newline: '\n',
      chunk({ data, errors }, parser) {
        const rows = data.map((cells) => {
          const row = { cells, line: line++ };
          if (hasQuotes)
            for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
          return row;
        });
        if (errors[0]) throw unclosedQuote(rows[errors[0].row ?? 0]?.line ?? line);
        if (rows.length > 0) unparsed = 0;
        if (unparsed > longestLine) throw unclosedQuote(line);
        if (!take(rows)) parser.abort();
      },
      complete: () => {
        resolve();
      },
      error: reject,
    });
  }).finally(() => text.destroy());
}

export function isBlank({ cells }: Row): boolean {
  return cells.length === 1 && cells[0]?.trim() === '';
}
