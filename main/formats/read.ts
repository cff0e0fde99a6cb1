// Tells a file's format, and hands it to that format's reader.
import { extname } from 'node:path';
import type { Contents } from '../core/dataset';
import { inputError } from '../core/errors';
import { flagOf, parseValues, pickValues, type FormValues, type Schema } from '../core/fields';
import type { Control } from '../core/native';
import { readNpy } from './npy';
import { npyMagic } from './npy-header';
import { readRaw } from './raw';
import { rawOptions, readOptions, textOptions } from './read-options';
import type { Source } from './source';
import { readText } from './text/read-text';

const otherFormats: [magic: string, description: string][] = [
  ['PK\x03\x04', 'a zip archive, such as .npz or .xlsx'],
  ['\x1f\x8b\x08', 'compressed with gzip'],
  ['PAR1\x15', 'a Parquet file'],
  ['ARROW1\0', 'an Arrow or Feather file'],
  ['\x89HDF', 'an HDF5 file'],
  ['MATLAB 5.0 MAT', 'a MATLAB file'],
  ['MATLAB 7.3 MAT', 'a MATLAB file'],
  ['\xd0\xcf\x11\xe0', 'an Excel 97 workbook'],
];

export const optionsOfFormat: Record<Contents['format'], Schema> = {
  text: textOptions,
  raw: rawOptions,
  npy: {},
};

export function formatOf({ head, name }: Source, options: FormValues): Contents['format'] {
  const extension = extname(name).toLowerCase();
  const start = head.toString('latin1', 0, 16);
  if (head.subarray(0, npyMagic.length).equals(npyMagic)) return 'npy';
  if (extension === '.npy') throw inputError(`${name} is not a .npy file: it does not start as one does.`);
  if (['.csv', '.tsv'].includes(extension) && !start.startsWith('PK\x03\x04')) return 'text';
  if (options.dtype || options.shape) return 'raw';
  const other = otherFormats.find(([magic]) => start.startsWith(magic));
  if (other)
    throw inputError(`${name} is ${other[1]}, which Warpbench does not read. Save the data as CSV or .npy.`);
  if (options.encoding || extension === '.txt') return 'text';
  return ['.bin', '.raw'].includes(extension) || head.includes(0) ? 'raw' : 'text';
}

export async function readContents(source: Source, given: FormValues, control: Control): Promise<Contents> {
  const options = parseValues(readOptions, given);
  const format = formatOf(source, given);
  const stray = Object.keys(pickValues(readOptions, given)).find(
    (name) => !(name in optionsOfFormat[format]),
  );
  if (stray) {
    const kind = {
      text: 'a text file',
      raw: 'a raw binary file',
      npy: 'a .npy file, which describes itself',
    }[format];
    throw inputError(`${flagOf(stray)} does not apply to ${source.name}: it is ${kind}.`);
  }
  if (format === 'npy') return readNpy(source, control);
  return format === 'raw' ? readRaw(source, options, control) : readText(source, options, control);
}
