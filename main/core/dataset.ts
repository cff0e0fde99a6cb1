import type { Matrix } from './native-types';

/** A column of text. Each row holds a number into `labels`, which is in order of first appearance. */
export interface LabelColumn {
  name: string;
  /** Its place among all of the file's columns. */
  position: number;
  labels: string[];
  codes: Matrix;
}

/** What a format's reader gives. */
export interface Contents {
  format: 'text' | 'npy' | 'raw';
  /** The numeric columns. */
  matrix: Matrix;
  /** The sides of the array as stored. One of three sides is held as a matrix whose columns are the last. */
  shape: number[];
  /** The numeric columns' names, if the file has a header. */
  names?: string[];
  labelColumns: LabelColumn[];
  /** What was skipped, guessed or changed in reading. */
  notices: string[];
}

export interface Dataset extends Contents {
  name: string;
  /** Absent for generated data. */
  path?: string;
  /** The example that generated it. */
  example?: string;
  readOptions: Record<string, string | boolean>;
  fingerprint: string;
  closed: boolean;
}

export function columnCount(dataset: Contents): number {
  return dataset.matrix.columns + dataset.labelColumns.length;
}

/** The file's column at `position`: a label column, or the index of one in the matrix. */
export function columnAt(dataset: Contents, position: number): LabelColumn | number {
  return (
    dataset.labelColumns.find((column) => column.position === position) ??
    position - dataset.labelColumns.filter((column) => column.position < position).length
  );
}

export function columnName(dataset: Contents, position: number): string {
  const column = columnAt(dataset, position);
  return typeof column === 'number' ? (dataset.names?.[column] ?? String(position)) : column.name;
}
