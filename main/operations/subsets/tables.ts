// The result's tables. A list may have millions of models, so they are worked out a page at a time.
import { matrixIn, native, readRows } from '../../core/native';
import type { Bundle, Matrix } from '../../core/native-types';
import { counterColumn, longestOf, type Cell, type Column, type Table } from '../../core/table';
import type { Design } from './design';

/** What all models' criteria share. */
export interface Totals {
  totalSquares: number;
  uncenteredSquares: number;
  /** The residual variance of the model with every predictor, for Mallows's Cp. */
  variance: number;
}

export interface Model {
  terms: number[];
  /** NaN when it is rank-deficient. */
  rss: number;
  /** The intercept included. */
  coefficients: number;
}

function numbersFrom(matrix: Matrix, first: number, count: number): number[] {
  return Array.from<number | bigint, number>(readRows(matrix, first, count), Number);
}

export function readModels(found: Bundle, first: number, count: number): Model[] {
  const starts = numbersFrom(matrixIn(found, 'starts'), first, count + 1);
  const firstRows = numbersFrom(matrixIn(found, 'firstRows'), first, count + 1);
  const [begin = 0, end = 0] = [starts[0], starts.at(-1)];
  const members = numbersFrom(matrixIn(found, 'members'), begin, end - begin);
  return numbersFrom(matrixIn(found, 'rss'), first, count).map((rss, at) => ({
    terms: members.slice((starts[at] ?? 0) - begin, (starts[at + 1] ?? 0) - begin),
    rss,
    coefficients: (firstRows[at + 1] ?? 0) - (firstRows[at] ?? 0),
  }));
}

export type Criteria = Record<
  'rss' | 'r2' | 'adj_r2' | 'cp' | 'aic' | 'bic' | 'r2_uncentered',
  (model: Model) => number
>;

/** As in R's lm, whose AIC and BIC count the variance as a parameter. What is undefined is not finite. */
export function criteriaOf({ rowsUsed: rows, intercept, logWeights }: Design, totals: Totals): Criteria {
  const deviance = (rss: number): number => rows * (Math.log((2 * Math.PI * rss) / rows) + 1) - logWeights;
  return {
    rss: ({ rss }) => rss,
    r2: ({ rss }) => 1 - rss / totals.totalSquares,
    adj_r2: ({ rss, coefficients }) =>
      1 - ((rss / totals.totalSquares) * (rows - Number(intercept))) / (rows - coefficients),
    cp: ({ rss, coefficients }) => rss / totals.variance - rows + 2 * coefficients,
    aic: ({ rss, coefficients }) => deviance(rss) + 2 * (coefficients + 1),
    bic: ({ rss, coefficients }) => deviance(rss) + Math.log(rows) * (coefficients + 1),
    r2_uncentered: ({ rss }) => 1 - rss / totals.uncenteredSquares,
  };
}

const finiteOrBlank = (value: number): Cell => (Number.isFinite(value) ? value : null);

/** Makes columns from one reading of each page, which they are all asked for in turn. */
function pagedColumns<Item>(
  readPage: (first: number, count: number) => Item[],
): (name: string, dtype: Column['dtype'], cellOf: (item: Item) => Cell, longest?: number) => Column {
  let page: { first: number; items: Item[] } = { first: -1, items: [] };
  return (name, dtype, cellOf, longest) => ({
    name,
    dtype,
    longest,
    read(first, count) {
      if (page.first !== first || page.items.length !== count)
        page = { first, items: readPage(first, count) };
      return page.items.map(cellOf);
    },
  });
}

export function modelsTable(design: Design, found: Bundle, criteria: Criteria, largestSize: number): Table {
  const names = design.terms.map(({ name }) => name);
  const lengths = names.map(({ length }) => length + 1).sort((a, b) => b - a);
  const longest = lengths.slice(0, largestSize).reduce((sum, length) => sum + length, 0);
  const column = pagedColumns((first, count) => readModels(found, first, count));
  const statusOf = ({ rss }: Model): string =>
    Number.isNaN(rss) ? 'rank-deficient' : found.incomplete ? 'incomplete' : 'ok';
  return {
    name: 'models',
    rows: matrixIn(found, 'rss').rows,
    columns: [
      counterColumn('model'),
      column('size', 'int64', ({ terms }) => terms.length),
      column('columns', 'text', ({ terms }) => terms.map((term) => names[term]).join('+'), longest),
      ...Object.entries(criteria).map(([name, of]) =>
        column(name, 'float64', (model) => finiteOrBlank(of(model))),
      ),
      column('status', 'text', statusOf, 'rank-deficient'.length),
    ],
  };
}

export function coefficientsTable({ request, columnNames }: Design, found: Bundle): Table {
  const firstRows = matrixIn(found, 'firstRows');
  const column = pagedColumns((first, count) => {
    const range = { ...found, terms: request.terms, rowsUsed: request.rowsUsed, first, count };
    const cells = numbersFrom(matrixIn(native.taskNow('subsets', 'coefficients', range), 'page'), 0, count);
    return Array.from({ length: count }, (_, row) => cells.slice(4 * row, 4 * row + 4));
  });
  const intercept = '(Intercept)';
  const longest = longestOf([intercept, ...columnNames]);
  return {
    name: 'coefficients',
    rows: numbersFrom(firstRows, firstRows.rows - 1, 1)[0] ?? 0,
    columns: [
      column('model', 'int64', ([model = 0]) => model),
      column('term', 'text', ([, at = -1]) => columnNames[at] ?? intercept, longest),
      column('estimate', 'float64', ([, , estimate = NaN]) => finiteOrBlank(estimate)),
      column('std_error', 'float64', ([, , , error = NaN]) => finiteOrBlank(error)),
    ],
  };
}
