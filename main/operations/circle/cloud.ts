// Finds the points and their groups in a dataset, and puts them in the form that the native side reads.
import { formatShape } from '../../../common/units';
import {
  columnAt,
  columnCount,
  columnName,
  findColumn,
  positionsNamed,
  type Dataset,
  type LabelColumn,
} from '../../core/dataset';
import { inputError, quote } from '../../core/errors';
import { matrixIn, native, runTask, type Control } from '../../core/native';
import type { Bundle, Matrix } from '../../core/native-types';
import type { Parameters } from './parameters';

export interface Columns {
  /** In the dataset's matrix. */
  x: number;
  y: number;
  group?: number | LabelColumn;
  names: { x: string; y: string };
  notices: string[];
}

export interface Cloud extends Columns {
  /** The part of the native request that says where the points are. */
  request: Bundle;
  groupCount: number;
  /** With a group column: each group's key, and each row's group or -1. A text key is a number into `labels`. */
  grouping?: { keys: Matrix; groupOfRow: Matrix; labels?: string[] };
}

export function chooseColumns(dataset: Dataset, given: Parameters): Columns {
  if (dataset.shape.length === 3 && given.group !== undefined) {
    throw inputError(
      `${dataset.name} is ${formatShape(dataset.shape)}, so its first side already gives the groups.`,
      'group',
    );
  }
  const find = (field: 'x' | 'y' | 'group'): number | undefined =>
    given[field] === undefined ? undefined : findColumn(dataset, given[field], field);
  const chosen = { x: find('x'), y: find('y'), group: find('group') };
  const isFree = (position: number): boolean => !Object.values(chosen).includes(position);
  for (const axis of ['x', 'y'] as const) {
    if (chosen[axis] === undefined && positionsNamed(dataset, axis).some(isFree))
      chosen[axis] = findColumn(dataset, axis, axis);
  }

  const guessed = chosen.x === undefined || chosen.y === undefined;
  const leading = Array.from(
    { length: Math.min(columnCount(dataset), dataset.labelColumns.length + 4) },
    (_, position) => position,
  );
  const spare = leading.filter(
    (position) => isFree(position) && typeof columnAt(dataset, position) === 'number',
  );
  const [x, y] = [chosen.x ?? spare.shift(), chosen.y ?? spare.shift()];
  if (x === undefined || y === undefined)
    throw inputError(`A circle needs two columns of numbers, for x and y, and ${dataset.name} has too few.`);
  if (x === y) throw inputError('X and Y are the same column.', 'y');

  const inMatrix = (position: number, field: string): number => {
    const found = columnAt(dataset, position);
    if (typeof found !== 'number')
      throw inputError(`Column ${quote(found.name)} holds text, not coordinates.`, field);
    return found;
  };
  const names = { x: columnName(dataset, x), y: columnName(dataset, y) };
  const notices =
    guessed && spare.length > 0 ? [`Took column ${quote(names.x)} as x and ${quote(names.y)} as y.`] : [];
  if (dataset.matrix.rows === 2 && dataset.matrix.columns > 2)
    notices.push('Each row is one point. If the two rows are x and y, transpose the data.');
  if (chosen.group === undefined && positionsNamed(dataset, 'group').length > 0) {
    notices.push('All rows were fitted as one circle. For one circle per group, set the group column.');
  }
  const group = chosen.group === undefined ? undefined : columnAt(dataset, chosen.group);
  return { x: inMatrix(x, 'x'), y: inMatrix(y, 'y'), group, names, notices };
}

/** Floats with few other columns are fitted where they are. Anything else is copied once. */
function arrangementKey({ matrix }: Dataset, { x, y, group }: Columns): string | undefined {
  if (group === undefined && matrix.dtype.startsWith('float') && matrix.columns <= 4) return undefined;
  return ['circle', x, y, typeof group === 'object' ? `text ${String(group.position)}` : group].join();
}

export function needsArranging(dataset: Dataset, columns: Columns): boolean {
  const key = arrangementKey(dataset, columns);
  return key !== undefined && dataset.derived?.key !== key;
}

const naturalOrder = new Intl.Collator('en', { numeric: true });
// The window plans a run at every change to its form, and a column may have a million labels.
const sortedOf = new WeakMap<LabelColumn, string[]>();

/** In the order that people expect, "well 2" before "well 10", whatever the order of the rows. */
function sortedLabels(column: LabelColumn): string[] {
  const sorted =
    sortedOf.get(column) ??
    column.labels
      .filter((label) => label !== '')
      .sort((a, b) => naturalOrder.compare(a, b) || (a < b ? -1 : 1));
  sortedOf.set(column, sorted);
  return sorted;
}

function keysOf({ matrix }: Dataset, group: Columns['group'], sorted: string[] = []): Bundle {
  if (typeof group !== 'object') return group === undefined ? {} : { keys: matrix, keyColumn: group };
  const rankOf = new Map(sorted.map((label, rank) => [label, rank]));
  const ranks = new native.MatrixBuilder('int32', 1);
  ranks.append(Int32Array.from(group.labels, (label) => rankOf.get(label) ?? -1));
  return { keys: group.codes, keyColumn: 0, ranks: ranks.finish() };
}

export async function cloudOf(dataset: Dataset, columns: Columns, control: Control): Promise<Cloud> {
  const { matrix, shape } = dataset;
  const { x, y, group } = columns;
  const groups = shape.length === 3 ? (shape[0] ?? 1) : 1;
  const key = arrangementKey(dataset, columns);
  if (key === undefined) return { ...columns, request: { points: matrix, x, y, groups }, groupCount: groups };

  const labels = typeof group === 'object' ? sortedLabels(group) : undefined;
  const bundle =
    dataset.derived?.key === key
      ? dataset.derived.bundle
      : await runTask(
          'circle',
          'arrange',
          { matrix, x, y, groups, ...keysOf(dataset, group, labels) },
          control,
          'Grouping',
        );
  dataset.derived = { key, bundle };
  const request = { points: bundle.points, starts: bundle.starts, x: 0, y: 1, groups };
  if (group === undefined) return { ...columns, request, groupCount: groups };
  const keys = matrixIn(bundle, 'keys');
  if (keys.rows === 0) throw inputError('The group column is empty in every row.', 'group');
  return {
    ...columns,
    request,
    groupCount: keys.rows,
    grouping: { keys, groupOfRow: matrixIn(bundle, 'groupOfRow'), labels },
  };
}
