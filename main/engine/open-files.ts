// The data that is open in the window, with the files that failed to open.
import { basename, resolve } from 'node:path';
import { columnCount, columnNames, type Contents, type Dataset } from '../core/dataset';
import type { Dtype, Order } from '../core/dtypes';
import { inputError, toFailure, type Failure } from '../core/errors';
import type { FormValues } from '../core/fields';
import type { Control } from '../core/native';
import { formatOf } from '../formats/read';
import { openSource } from '../formats/source';
import type { Operation } from '../operations/operation';
import { closeDataset, generateDataset, openDataset } from './datasets';

interface OpenFile {
  id: number;
  name: string;
  path?: string;
  format?: Contents['format'];
  options: FormValues;
  dataset?: Dataset;
  /** Why the latest reading failed. An earlier dataset stays. */
  failure?: Failure;
}

export interface FileSummary extends Omit<OpenFile, 'dataset'> {
  data?: {
    shape: number[];
    rows: number;
    columns: number;
    /** The first columns' names, to suggest in forms. */
    names: string[];
    dtype: Dtype;
    order: Order;
    bytes: number;
    fingerprint: string;
    notices: string[];
  };
}

const suggestedNames = 200;

function summarise({ dataset, ...file }: OpenFile): FileSummary {
  if (!dataset) return file;
  const { shape, matrix, fingerprint, notices } = dataset;
  const { rows, dtype, order, bytes } = matrix;
  const columns = columnCount(dataset);
  const names = columnNames(dataset, suggestedNames);
  return { ...file, data: { shape, rows, columns, names, dtype, order, bytes, fingerprint, notices } };
}

export class OpenFiles {
  private readonly files = new Map<number, OpenFile>();
  private nextId = 1;

  summaries(): FileSummary[] {
    return [...this.files.values()].map(summarise);
  }

  dataset(id: number): Dataset {
    const dataset = this.files.get(id)?.dataset;
    if (!dataset) throw inputError('That data is not open.');
    return dataset;
  }

  pathOf(id: number): string {
    const path = this.files.get(id)?.path;
    if (path === undefined) throw inputError('That data has no file.');
    return path;
  }

  find(matches: (dataset: Dataset) => boolean): number | undefined {
    return [...this.files.values()].find(({ dataset }) => dataset && matches(dataset))?.id;
  }

  /** Reads the file, again if it is open already. A failure is kept with the file instead of thrown. */
  async read(path: string, given: FormValues | undefined, control: Control): Promise<number> {
    const file = this.entryFor(path);
    const options = given ?? file.options;
    let { format } = file;
    try {
      format = formatOf(await openSource(path), options);
      const earlier = file.dataset;
      this.files.set(file.id, {
        ...file,
        format,
        options,
        dataset: await openDataset(path, options, control),
        failure: undefined,
      });
      if (earlier) await closeDataset(earlier);
    } catch (error) {
      if (control.signal?.aborted) throw error;
      this.files.set(file.id, { ...file, format, options, failure: toFailure(error) });
    }
    return file.id;
  }

  noteFailure(path: string, error: unknown): number {
    const file = this.entryFor(path);
    this.files.set(file.id, { ...file, failure: toFailure(error) });
    return file.id;
  }

  async example(operation: Operation, control: Control): Promise<number> {
    const open = this.find(({ example }) => example === operation.name);
    if (open !== undefined) return open;
    const dataset = await generateDataset(operation, undefined, control);
    const id = this.nextId++;
    this.files.set(id, { id, name: dataset.name, options: {}, dataset });
    return id;
  }

  async close(id: number): Promise<void> {
    const dataset = this.files.get(id)?.dataset;
    this.files.delete(id);
    if (dataset) await closeDataset(dataset);
  }

  private entryFor(given: string): OpenFile {
    const path = resolve(given);
    return (
      [...this.files.values()].find((file) => file.path === path) ?? {
        id: this.nextId++,
        name: basename(path),
        path,
        options: {},
      }
    );
  }
}
