import { dtypes, orders } from '../core/dtypes';
import { choice, integer, text, toSides, typed, type ValuesOf } from '../core/fields';

const delimiterNames = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', comma: ',', semicolon: ';', space: ' ' }),
);

export const textOptions = {
  delimiter: typed(
    {
      label: 'Delimiter',
      help: 'The character between cells, or "tab".',
      placeholder: 'CHAR',
      fallback: 'from the first line',
    },
    'one character or "tab"',
    (given) => (/^[^"\r\n]$/.test(given) ? given : delimiterNames.get(given.toLowerCase())),
  ),
  decimal: typed(
    { label: 'Decimal mark', help: 'The decimal mark: . or ,', placeholder: 'CHAR', fallback: '.' },
    '. or ,',
    (given) => ['.', ','].find((mark) => mark === given),
  ),
  header: choice(
    {
      label: 'Header',
      help: 'Whether the first line holds the column names.',
      fallback: 'from the first line',
    },
    ['yes', 'no'],
  ),
  skipRows: integer({ label: 'Skip rows', help: 'Lines to skip at the top.', fallback: '0' }, 0),
  encoding: text({
    label: 'Encoding',
    help: 'The text encoding, such as utf-16le or windows-1252.',
    placeholder: 'NAME',
    fallback: 'utf-8',
  }),
  textColumns: typed(
    {
      label: 'Text columns',
      help: 'Columns to keep as text, whatever they hold.',
      placeholder: 'A,B,...',
      fallback: 'from their cells',
    },
    'column names',
    (given) => given.split(',').map((name) => name.trim()),
  ),
};

export const rawOptions = {
  dtype: choice(
    { label: 'Type', help: `The type of each value: ${dtypes.join(', ')}.`, placeholder: 'TYPE' },
    dtypes,
  ),
  shape: typed(
    {
      label: 'Shape',
      help: 'Rows by columns, such as 8x163317. One side may be -1.',
      placeholder: 'ROWSxCOLUMNS',
    },
    'like 8x163317, with at most one side of -1',
    (given) => {
      const sides = toSides(given) ?? [];
      const open = sides.filter((side) => side < 1);
      return sides.length >= 1 && sides.length <= 3 && open.length <= 1 && (open[0] ?? -1) === -1
        ? sides
        : undefined;
    },
  ),
  order: choice(
    {
      label: 'Order',
      help: 'Whether rows (C) or columns (Fortran, MATLAB, R) are contiguous.',
      fallback: 'row',
    },
    orders,
  ),
  offset: integer(
    { label: 'Offset', help: 'Bytes to skip before the first value.', placeholder: 'BYTES', fallback: '0' },
    0,
  ),
  endian: choice({ label: 'Byte order', help: 'The order of the bytes in each value.', fallback: 'little' }, [
    'little',
    'big',
  ]),
};

export const readOptions = { ...textOptions, ...rawOptions };

export type TextOptions = ValuesOf<typeof textOptions>;
export type RawOptions = ValuesOf<typeof rawOptions>;
