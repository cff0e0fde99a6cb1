// One run, from a dataset and options to a result and its record.
import { z } from 'zod';
import type { Chart } from '../core/chart';
import type { Dataset } from '../core/dataset';
import { parseValues, pickValues, type FormValues } from '../core/fields';
import { native, releaseAll, runTask, withJob, type Control } from '../core/native';
import type { Bundle, Gpu, GpuKernel, RunReport } from '../core/native-types';
import { displayText, readCells, type Table } from '../core/table';
import type { Operation, Result } from '../operations/operation';
import { describeCpu } from './devices';
import { place } from './placement';
import { formatVersion, type KeptTable, type RunRecord } from './record';
import { runOptions } from './run-options';
import { medianBy, spreadOf, totalsOf } from './timing';

const verifySeconds = 3;
const kept = { rows: 1000, columns: 100, cells: 15_000 };

export interface Run {
  record: RunRecord;
  result: Result;
  /** The GPU's number, for a run on one. */
  device?: number;
  /** Frees the result's memory. */
  release: () => Promise<void>;
}

const verdict = z.object({
  outcome: z.enum(['full', 'sampled', 'failed']),
  checked: z.number(),
  total: z.number(),
  difference: z.string(),
});

async function verify(
  operation: Operation,
  requestAndOutput: Bundle,
  control: Control,
): Promise<Pick<RunRecord, 'verified' | 'verification'>> {
  const request = { ...requestAndOutput, seconds: verifySeconds };
  const { outcome, ...verification } = verdict.parse(
    await runTask(operation.name, 'verify', request, control, 'Verifying'),
  );
  return { verified: outcome, verification };
}

function describeInput(
  { name, path, example, shape, matrix, readOptions, fingerprint }: Dataset,
  resident: boolean,
): RunRecord['input'] {
  return {
    name,
    path: path ?? null,
    example,
    shape,
    dtype: matrix.dtype,
    order: matrix.order,
    readOptions,
    fingerprint,
    resident,
  };
}

function describeDevice(gpu: Gpu | undefined): RunRecord['device'] {
  if (gpu)
    return {
      name: gpu.name,
      driver: gpu.driver,
      computeCapability: gpu.computeCapability,
      limits: gpu.limits,
    };
  const { name, vectors, ...limits } = describeCpu();
  return { name, driver: null, vectors, limits };
}

/** The spans and totals are those of the repeat with the median wall time. */
function describeTiming(
  { samples }: RunReport,
  repeated: boolean,
): Pick<RunRecord, 'spans' | 'kernels' | 'totals' | 'repeats'> {
  const typical = medianBy(samples, ({ wallMs }) => wallMs);
  const all = samples.map(totalsOf);
  const repeats = {
    count: all.length,
    wallMs: spreadOf(all.map(({ wallMs }) => wallMs)),
    kernelMs: spreadOf(all.map(({ kernelMs }) => kernelMs)),
  };
  return {
    spans: typical.spans,
    kernels: typical.kernels,
    totals: totalsOf(typical),
    ...(repeated && { repeats }),
  };
}

function keep(table: Table): KeptTable {
  const columns = table.columns.slice(0, kept.columns);
  const rows = Math.min(kept.rows, Math.floor(kept.cells / columns.length));
  return {
    name: table.name,
    rows: table.rows,
    columns: columns.map(({ name, dtype }) => ({ name, dtype })),
    ...(columns.length < table.columns.length && { width: table.columns.length }),
    head: readCells({ ...table, columns }, 0, rows, displayText),
  };
}

/** `given` holds both the operation's parameters and the options of the run. */
export async function runOperation(
  operation: Operation,
  dataset: Dataset,
  given: FormValues = {},
  control: Control = {},
): Promise<Run> {
  const options = parseValues(runOptions, given);
  const parameters = parseValues(operation.parameters, given);
  const { gpu, settings, machine, notices } = await place(operation, options);
  const problem = await operation.prepare(dataset, parameters, control, machine);
  if (problem.forecast !== undefined) control.onForecast?.(problem.forecast);
  const start = gpu ? native.runGpu : native.runCpu;
  const report = await withJob(control, 'Running', (job) =>
    start(operation.name, options.variant, problem.request, settings, job),
  );
  const release = (): Promise<void> => releaseAll(report.result);

  try {
    const result = await problem.read(report.result);
    const incomplete = report.result.incomplete === true;
    const record: RunRecord = {
      formatVersion,
      operation: operation.name,
      parameters: Object.fromEntries(
        Object.entries(parameters).filter(([, value]) => value !== undefined),
      ) as RunRecord['parameters'],
      variant: options.variant,
      input: describeInput(dataset, gpu !== undefined && options.resident),
      backend: gpu ? 'cuda' : 'cpu',
      device: describeDevice(gpu),
      geometry: report.geometry ?? { workers: settings.workers },
      ...describeTiming(report, settings.repeat > 0 && !incomplete),
      ...(incomplete && { incomplete }),
      ...(options.verify && !incomplete
        ? await verify(operation, { ...problem.request, ...report.result }, control)
        : { verified: 'no' }),
      pool: report.pool,
      createdAt: new Date().toISOString(),
      options: pickValues({ ...operation.parameters, ...runOptions }, given),
      notices: [...notices, ...result.notices],
      tables: result.tables.map(keep),
      charts: await result.charts(0, result.tables[0]?.name ?? ''),
    };
    return { record, result, device: gpu?.index, release };
  } catch (error) {
    await release();
    throw error;
  }
}

export async function guideTo(
  operation: Operation,
  dataset: Dataset,
  given: FormValues,
): Promise<Chart | undefined> {
  return operation.guide?.(dataset, parseValues(operation.parameters, given));
}

export interface Plan {
  /** The main kernel as a run would launch it. There is none on the CPU. */
  kernel?: GpuKernel;
  forecast?: string;
}

/** Throws what the run would refuse. */
export async function planRun(operation: Operation, dataset: Dataset, given: FormValues): Promise<Plan> {
  const options = parseValues(runOptions, given);
  const parameters = parseValues(operation.parameters, given);
  const { gpu, settings, machine } = await place(operation, options);
  if (operation.slowToPrepare?.(dataset, parameters)) return {};
  const { request, forecast } = await operation.prepare(dataset, parameters, {}, machine);
  return {
    kernel: gpu && (await native.planGpu(operation.name, options.variant, request, settings)),
    forecast,
  };
}
