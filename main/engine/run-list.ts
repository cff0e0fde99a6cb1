// The runs in the window: those made here, and those opened from records.
import type { Chart } from '../core/chart';
import { dtypes } from '../core/dtypes';
import { inputError } from '../core/errors';
import type { Table } from '../core/table';
import type { KeptTable, RunRecord } from './record';
import type { Run } from './run';

/** `recorded` runs ship with the app, and `opened` ones come from the user's files. */
export type Origin = 'here' | 'opened' | 'recorded';

export interface RunSummary extends Pick<
  RunRecord,
  'operation' | 'variant' | 'backend' | 'totals' | 'verified'
> {
  id: number;
  origin: Origin;
  dataName: string;
  deviceName: string;
  /** The tables whose rows have plots of their own. */
  plotted: string[];
}

interface Entry extends Partial<Run> {
  record: RunRecord;
  origin: Origin;
}

function tableOfHead({ name, columns, head }: KeptTable): Table {
  return {
    name,
    rows: head.length,
    columns: columns.map((column, at) => ({
      name: column.name,
      dtype: dtypes.find((dtype) => dtype === column.dtype) ?? 'text',
      read: (first, count) => head.slice(first, first + count).map((row) => row[at] ?? ''),
    })),
  };
}

export class RunList {
  private readonly entries = new Map<number, Entry>();
  private nextId = 1;

  summaries(): RunSummary[] {
    return [...this.entries].map(([id, { origin, record, result }]) => {
      const { operation, variant, backend, totals, verified, input, device } = record;
      return {
        id,
        origin,
        operation,
        variant,
        backend,
        totals,
        verified,
        dataName: input.name,
        deviceName: device.name,
        plotted: result?.plotted ?? [],
      };
    });
  }

  add(run: Run): number {
    this.entries.set(this.nextId, { ...run, origin: 'here' });
    return this.nextId++;
  }

  /** A record that is open already is not added twice. */
  addRecord(record: RunRecord, origin: Origin): number {
    const text = JSON.stringify(record);
    const open = [...this.entries].find(
      ([, entry]) => entry.origin === origin && JSON.stringify(entry.record) === text,
    );
    if (open) return open[0];
    this.entries.set(this.nextId, { record, origin });
    return this.nextId++;
  }

  record(id: number): RunRecord {
    return this.entry(id).record;
  }

  /** For a run opened from a record, the rows that the record keeps. */
  visibleTable(id: number, name: string): Table {
    const { record, result } = this.entry(id);
    const table = (result?.tables ?? record.tables.map(tableOfHead)).find((each) => each.name === name);
    if (!table) throw inputError('The run has no such table.');
    return table;
  }

  wholeTable(id: number, name: string): Table {
    if (!this.entry(id).result)
      throw inputError('A run record keeps only a preview of its tables. Run it again to export one.');
    return this.visibleTable(id, name);
  }

  async charts(id: number, table: string, row: number): Promise<Chart[]> {
    const { record, result } = this.entry(id);
    return result?.plotted.includes(table) && row < this.visibleTable(id, table).rows
      ? result.charts(row, table)
      : record.charts;
  }

  async remove(id: number): Promise<void> {
    const { release } = this.entry(id);
    this.entries.delete(id);
    await release?.();
  }

  private entry(id: number): Entry {
    const entry = this.entries.get(id);
    if (!entry) throw inputError('That run has been removed.');
    return entry;
  }
}
