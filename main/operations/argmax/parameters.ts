import { dtypes, orders } from '../../../common/dtypes';
import { choice, columnList, flag, integer, withDefault, type ValuesOf } from '../../../common/fields';
import { labelParameter } from '../row-labels';

const mostTop = 1024;

export const parameters = {
  axis: withDefault(
    'row',
    choice({ label: 'Axis', help: 'Find the extremum of each row, or of each column.' }, ['row', 'column']),
  ),
  nan: withDefault(
    'propagate',
    choice({ label: 'NaN', help: 'Let the first NaN win, as NumPy does, or skip NaN.' }, [
      'propagate',
      'skip',
    ]),
  ),
  min: flag({ label: 'Minimum', help: 'Find the least value instead of the greatest.' }),
  columns: columnList({
    label: 'Columns',
    help: "The numeric columns that take part. An index counts among them, in the file's order.",
    fallback: 'all but identifiers',
  }),
  top: integer(
    {
      label: 'Top',
      help: 'List this many of the greatest, or least, values of each row or column.',
      placeholder: 'K',
      fallback: 'the extremum alone',
    },
    1,
    mostTop,
  ),
  softmax: flag({
    label: 'Softmax',
    help: 'Take the values as logits, and give the probability of each one that is listed.',
  }),
  label: labelParameter,
};

export type Parameters = ValuesOf<typeof parameters>;

export const sizes = {
  rows: withDefault(8, integer({ label: 'Rows', help: 'Rows of the matrix.' }, 1)),
  columns: withDefault(163_317, integer({ label: 'Columns', help: 'Columns of the matrix.' }, 1)),
  dtype: withDefault(
    'float32',
    choice({ label: 'Type', help: `One of ${dtypes.join(', ')}.`, placeholder: 'TYPE' }, dtypes),
  ),
  order: withDefault(
    'row',
    choice({ label: 'Order', help: 'Whether rows or columns are contiguous.' }, orders),
  ),
};
