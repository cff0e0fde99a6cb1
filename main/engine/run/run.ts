// One run, from a dataset and options to a result and its record.
import type { Gpu } from '../../../common/api/devices';
import { describeFields, filesAmong, parseValues, pickValues, type FormValues } from '../../../common/fields';
import { JobClock } from '../../../common/job-clock';
import { runOptions } from '../../../common/options/run-options';
import type { Answer, RunRecord } from '../../../common/records/run-record';
import { formatVersion } from '../../../common/records/versions';
import type { Dataset } from '../../core/dataset';
import type { Control } from '../../core/native';
import type { RunReport } from '../../core/native-types';
import { MatrixOwner } from '../../core/ownership';
import { stampOf } from '../../formats/auxiliary-files';
import type { Operation, Result } from '../../operations/operation';
import { withRowLabels } from '../../operations/row-labels';
import { knownCeilings, measureCeilings } from '../devices/ceilings';
import { describeCpu } from '../devices/devices';
import { place } from '../devices/placement';
import { describeInput, identifyInput } from '../input/identity';
import { previewOf } from '../tables/previews';
import {
  defaultKernel,
  execute,
  prepare,
  verify,
  verifyResult,
  type PreparedRun,
  type Verification,
} from './steps';
import { medianBy, spreadOf, totalsOf } from './timing';
import { tunedSettings } from './tuned-geometries';

export interface Run {
  record: RunRecord;
  result: Result;
  /** The GPU's number, for a run on one. */
  device?: number;
  /** The host memory that the result takes. */
  bytes: number;
  /** Frees the result's memory. */
  release: () => Promise<void>;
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

/** What was asked for, as opposed to what happened. */
function describeCall(
  { operation, options, parameters }: PreparedRun,
  given: FormValues,
): Pick<RunRecord, 'operation' | 'parameters' | 'variant' | 'options' | 'parameterFiles'> {
  const files = filesAmong(describeFields(operation.parameters), given);
  return {
    operation: operation.name,
    parameters: Object.fromEntries(
      Object.entries(parameters).filter(([, value]) => value !== undefined),
    ) as RunRecord['parameters'],
    variant: options.variant,
    options: pickValues({ ...operation.parameters, ...runOptions }, given),
    ...(files.length > 0 && {
      parameterFiles: Object.fromEntries(files.map(({ name, path }) => [name, stampOf(path)])),
    }),
  };
}

/** The parts of a record that take time to make, and that matter only if it is kept. */
async function summarise(
  dataset: Dataset,
  result: Result,
  answer: Answer | undefined,
  control: Control,
): Promise<Pick<RunRecord, 'input' | 'tables' | 'charts'>> {
  control.onProgress?.('Summarising', 0);
  return {
    tables: result.tables.map(previewOf),
    charts: await result.charts(answer?.row ?? 0, answer?.table ?? result.tables[0]?.name ?? '', control),
    input: await identifyInput(dataset, control),
  };
}

async function runInStages(
  operation: Operation,
  dataset: Dataset,
  given: FormValues,
  control: Control,
  forKeeping: boolean,
  wantedTable: string | undefined,
): Promise<Omit<Run, 'release'>> {
  const job = new JobClock();
  const { ceilings, isNewDevice } = await job.measure('device', async () => {
    const { gpu } = await place(operation, parseValues(runOptions, given));
    const known = await knownCeilings(gpu);
    return { ceilings: known ?? (await measureCeilings(gpu, control)), isNewDevice: !known };
  });
  const prepared = await job.measure('prepare', () => prepare(operation, dataset, given, control));
  const { options, problem, gpu, notices } = prepared;
  const tuned = await job.measure('device', () => tunedSettings(prepared));
  const settings = { ...(tuned ?? prepared.settings), poisonBuffers: options.verify };
  if (tuned) notices.push('The geometry is the one that Autotune found.');
  if (problem.forecast !== undefined) control.onForecast?.(problem.forecast);

  const report = await job.measure(
    'run',
    () => execute(prepared, settings, control),
    () => dataset.matrix.bytes,
  );
  const incomplete = report.result.incomplete === true;
  let verdict: Verification =
    options.verify && !incomplete
      ? await job.measure('verify', () => verify(prepared, report.result, options.verifySeconds, control))
      : { verified: 'no' };

  // A search that was cancelled still gives its best so far.
  const finishing = incomplete ? {} : control;
  const isWanted = (table: string): boolean => forKeeping || options.verify || table === wantedTable;
  const read = await job.measure('summarise', () => problem.read(report.result, finishing, isWanted));
  if (read.verify && (verdict.verified === 'full' || verdict.verified === 'sampled')) {
    const ofRun = verdict;
    verdict = await job.measure('verify', () => verifyResult(ofRun, read, options.verifySeconds, control));
  }

  const summarisingMs = job.nowMs();
  const result = await withRowLabels(read, dataset, prepared.parameters.label, finishing);
  const answer = verdict.verified === 'failed' ? undefined : await result.answer(finishing);
  const { input, tables, charts } = forKeeping
    ? await summarise(dataset, result, answer, finishing)
    : { input: describeInput(dataset), tables: [], charts: [] };
  const record: RunRecord = {
    formatVersion,
    ...describeCall(prepared, given),
    input: { ...input, resident: gpu !== undefined && options.resident },
    backend: gpu ? 'cuda' : 'cpu',
    device: { ...describeDevice(gpu), ceilings },
    geometry: report.geometry ?? { workers: settings.workers },
    ...(gpu &&
      (options.blocks ?? options.threads) && { defaultGeometry: (await defaultKernel(prepared)).geometry }),
    ...describeTiming(report, settings.repeat > 0 && !incomplete),
    ...(incomplete && { incomplete }),
    ...(result.shard && { shard: result.shard() }),
    ...(isNewDevice && { measuredCeilings: true }),
    ...verdict,
    pool: report.pool,
    createdAt: new Date().toISOString(),
    answer,
    notices: [...notices, ...result.notices],
    tables,
    charts,
  };
  job.note('summarise', summarisingMs);
  const sizes = Object.values(report.result).map((entry) => (typeof entry === 'object' ? entry.bytes : 0));
  return {
    record: job.stamp(record),
    result,
    device: gpu?.index,
    bytes: sizes.reduce((sum, size) => sum + size, 0),
  };
}

/** The record's stages are on a clock that starts with this call. `forKeeping` is as in the engine's interface. */
export async function runOperation(
  operation: Operation,
  dataset: Dataset,
  given: FormValues = {},
  control: Control = {},
  forKeeping = true,
  wantedTable?: string,
): Promise<Run> {
  const owner = new MatrixOwner();
  try {
    const { result, ...run } = await owner.during(() =>
      runInStages(operation, dataset, given, control, forKeeping, wantedTable),
    );
    const charts: Result['charts'] = (...wanted) => owner.during(() => result.charts(...wanted));
    return { ...run, result: { ...result, charts }, release: () => owner.release() };
  } catch (error) {
    await owner.release();
    throw error;
  }
}
