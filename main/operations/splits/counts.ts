// Where each count lies in the native result, and the tables that are read from it.
import { matrixIn, matrixOf, numbersOf, readRows } from '../../core/native';
import type { Bundle } from '../../core/native-types';
import { longestOf, tableOf, type Cell, type Column, type Table } from '../../core/table';
import type { Buckets } from './buckets';
import type { Feature } from './thresholds';

/** As `Feature` in native/operations/splits/splits.h describes it. */
export interface Placed extends Feature {
  firstPair: number;
  firstCell: number;
  presentCell: number;
}

export class Counts {
  readonly features: Placed[];
  readonly pairs: number;

  constructor(
    features: Feature[],
    readonly buckets: Buckets,
  ) {
    let pairs = 0;
    this.features = features.map((feature, at) => {
      const firstPair = pairs;
      pairs += feature.thresholds.length;
      return { ...feature, firstPair, firstCell: firstPair + 2 * at, presentCell: pairs + 2 * at };
    });
    this.pairs = pairs;
  }

  request(): Bundle {
    const rows = this.features.flatMap(({ column, firstPair, thresholds, firstCell }) => [
      column,
      firstPair,
      thresholds.length,
      firstCell,
    ]);
    return {
      features: matrixOf('int32', 4, rows),
      thresholds: matrixOf(
        'float64',
        1,
        this.features.flatMap(({ thresholds }) => thresholds),
      ),
    };
  }

  /** Of a row of the table `counts`. */
  featureAt(row: number): Placed {
    const pair = Math.floor(row / this.buckets.count);
    let low = 0;
    for (let high = this.features.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if ((this.features[middle]?.firstPair ?? 0) <= pair) low = middle;
      else high = middle;
    }
    const feature = this.features[low];
    if (!feature) throw new Error('There is no feature.');
    return feature;
  }

  table(output: Bundle): Table {
    const { count: buckets, names } = this.buckets;
    interface Stretch {
      feature: Placed;
      /** Which of its thresholds. */
      rank: number;
      firstBucket: number;
      length: number;
    }
    const column = (
      name: string,
      dtype: Column['dtype'],
      cellsOf: (stretch: Stretch) => ArrayLike<Cell>,
      longest?: number,
    ): Column => ({
      name,
      dtype,
      longest,
      read: (first, count) => {
        const parts: Cell[][] = [];
        for (let row = first; row < first + count; row += parts.at(-1)?.length ?? count) {
          const feature = this.featureAt(row);
          const firstBucket = row % buckets;
          const length = Math.min(buckets - firstBucket, first + count - row);
          parts.push(
            Array.from(
              cellsOf({
                feature,
                rank: (row - firstBucket) / buckets - feature.firstPair,
                firstBucket,
                length,
              }),
            ),
          );
        }
        return parts.flat();
      },
    });
    const read = (matrix: string, cell: number, { firstBucket, length }: Stretch): number[] =>
      Array.from<number | bigint, number>(
        readRows(matrixIn(output, matrix), firstBucket, length, cell, 1),
        Number,
      );
    const own = (matrix: string) => (stretch: Stretch) =>
      read(matrix, stretch.feature.firstCell + stretch.rank, stretch);
    const rightOf = (stretch: Stretch): number[] => {
      const lefts = own('counts')(stretch);
      return read('counts', stretch.feature.presentCell, stretch).map(
        (present, at) => present - (lefts[at] ?? 0),
      );
    };
    return {
      name: 'counts',
      rows: this.pairs * buckets,
      columns: [
        column(
          'feature',
          'text',
          ({ feature, length }) => new Array<Cell>(length).fill(feature.name),
          longestOf(this.features.map(({ name }) => name)),
        ),
        column('threshold', 'float64', ({ feature, rank, length }) =>
          new Array<Cell>(length).fill(feature.thresholds[rank] ?? null),
        ),
        column(
          'bucket',
          names.dtype,
          ({ firstBucket, length }) => names.read(firstBucket, length),
          names.longest,
        ),
        column('left', 'int64', own('counts')),
        column('right', 'int64', rightOf),
        column('missing', 'int64', (stretch) => read('counts', stretch.feature.presentCell + 1, stretch)),
        ...(output.leftSums
          ? [column('left_sum', 'float64', own('leftSums')), column('right_sum', 'float64', own('rightSums'))]
          : []),
      ],
    };
  }
}

export interface Split {
  feature: string;
  threshold: number | null;
  gini_gain: number | null;
  left_share: number | null;
}

/** Of equal gains the lowest threshold wins. A feature with only missing values has none. */
export function bestSplits({ features }: Counts, summary: Bundle): Split[] {
  const pairs = numbersOf(matrixIn(summary, 'pairs'));
  return features.map(({ name, firstPair, thresholds }) => {
    let best: Split = { feature: name, threshold: null, gini_gain: null, left_share: null };
    thresholds.forEach((threshold, rank) => {
      const [share = NaN, gain = NaN] = pairs.slice(2 * (firstPair + rank), 2 * (firstPair + rank + 1));
      if (gain > (best.gini_gain ?? -1) * (1 + 1e-13))
        best = { feature: name, threshold, gini_gain: gain, left_share: share };
    });
    return best;
  });
}

export function bestTable(splits: Split[]): Table {
  return tableOf('best', splits, {
    feature: 'text',
    threshold: 'float64',
    gini_gain: 'float64',
    left_share: 'float64',
  });
}
