// Checks and times a user's kernel at each point of a sweep, and then profiles it at the fastest right one.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { KernelRequest } from '../../../common/api/kernel';
import type { ProfileControl } from '../../../common/api/profile';
import { arrayTypes, isHalf } from '../../../common/dtypes';
import { toFailure } from '../../../common/errors';
import { pickValues } from '../../../common/fields';
import { JobClock } from '../../../common/job-clock';
import { kernelSweepCharts } from '../../../common/lab/study-charts';
import {
  bestOf,
  describePoint,
  sweepConclusion,
  sweepRows,
  type Timed,
} from '../../../common/lab/study-view';
import { kernelOptions } from '../../../common/options/kernel-options';
import { workOf } from '../../../common/profile/tracks';
import type { Program } from '../../../common/records/profile';
import type { Point } from '../../../common/records/study';
import { countOf, formatCount } from '../../../common/units';
import type { Dataset } from '../../core/dataset';
import { tableOf, type Table } from '../../core/table';
import { withScratchFolder } from '../../formats/scratch-folder';
import { datasetOfArray } from '../input/datasets';
import { DeviceCode } from '../profile/compiled';
import type { Build } from '../profile/nvcc';
import { profileBuilt } from '../profile/profile';
import type { Profiled } from '../profile/record';
import { findTool, requireTracer } from '../profile/toolkit';
import { previewOf } from '../tables/previews';
import { prepareCall, type KernelCall } from './call';
import { Harness, type Outcome } from './harness';
import { buildProgram } from './program';

const mostShownOutput = 16_000;

type Tried = Point & Pick<Outcome, 'fault'> & { built?: Build };

/** A kernel prints again at each repeat, and from each thread. */
function withLimitedOutput(control: ProfileControl): ProfileControl {
  let left = mostShownOutput;
  const onOutput = (text: string): void => {
    if (left < 0) return;
    control.onOutput?.(text.slice(0, left));
    left -= text.length;
    if (left < 0)
      control.onOutput?.(
        `\nOnly the first ${formatCount(mostShownOutput)} characters of its output are shown.\n`,
      );
  };
  return { ...control, onOutput };
}

async function sweep(
  call: KernelCall,
  harness: Harness,
  job: JobClock,
  control: ProfileControl,
  printing: ProfileControl,
): Promise<Tried[]> {
  const { wrapping, builds, geometries } = call;
  const isChecked = wrapping.buffers.some(({ expected }) => expected);
  const points: Tried[] = [];
  let firstError: unknown;
  for (const [at, macros] of builds.entries()) {
    const own = { variant: macros.join(' '), isDefault: false, choseBlocks: false };
    control.onProgress?.('Building', at / builds.length);
    const built = await job
      .measure('build', () => buildProgram(wrapping, macros, harness.folder, control))
      .catch((error: unknown) => {
        const { code, message, field } = toFailure(error);
        if (code !== 'input' || field !== undefined) throw error;
        firstError ??= error;
        points.push(
          ...geometries.map((geometry): Tried => ({ ...own, ...geometry, verified: 'no', note: message })),
        );
      });
    if (!built) continue;
    control.onProgress?.('Running', at / builds.length);
    const outcomes = await job.measure('run', () =>
      harness.time(built.output, resolve(wrapping.source.folder), geometries, printing),
    );
    for (const [place, { timing, fault }] of outcomes.entries()) {
      const isWrong = fault?.kind === 'answer' || fault?.kind === 'memory';
      const verified = isWrong ? 'failed' : timing && isChecked ? 'full' : 'no';
      points.push({ ...own, ...geometries[place], built, timing, fault, verified, note: fault?.words });
    }
  }
  if (!points.some(({ built }) => built)) throw firstError;
  return points;
}

function pointsTable(points: Tried[]): Table {
  const rows = sweepRows({ points }).map((row) => ({ ...row, defines: row.variant ?? null }));
  return tableOf<string>('points', rows, {
    ...{ blocks: 'text', threads: 'text', defines: 'text', median_ms: 'float64', noise: 'float64' },
    ...{ verified: 'text', samples: 'int64', outcome: 'text' },
  } as const);
}

/** Each once. Unless all points have it, it says which do. */
function faultsOf(points: Tried[]): string[] {
  return [...new Set(points.flatMap(({ note }) => note ?? []))].map((fault) => {
    const [first, ...rest] = points.filter(({ note }) => note === fault);
    if (!first || rest.length + 1 === points.length) return fault;
    const others = rest.length > 0 ? ` and ${countOf(rest.length, 'other point')}` : '';
    return `With ${describePoint(first)}${others}: ${fault}`;
  });
}

/** The reader says of such a file that it reads it as float32. */
function noticesOfHalves({ wrapping }: KernelCall): string[] {
  return wrapping.buffers
    .filter(({ dtype, initial }) => isHalf(dtype) && initial?.storedDtype === dtype)
    .map(({ name, dtype }) => `${name} is uploaded in its file's own type, ${dtype}.`);
}

async function savedBuffers({ wrapping }: KernelCall, harness: Harness): Promise<Dataset[]> {
  const saved: Dataset[] = [];
  for (const [at, { name, dtype, shape, order }] of wrapping.buffers.entries()) {
    if (!existsSync(harness.pathOf('output', at))) continue;
    const values = new arrayTypes[isHalf(dtype) ? 'uint16' : dtype](
      new Uint8Array(await readFile(harness.pathOf('output', at))).buffer,
    );
    saved.push({ ...datasetOfArray(values, { shape, order }, dtype), name });
  }
  return saved;
}

export async function runKernel(
  request: KernelRequest,
  datasetOf: (id: number) => Dataset,
  control: ProfileControl,
): Promise<Profiled & { outputs: Dataset[] }> {
  const call = await prepareCall(request, datasetOf);
  const { options, wrapping, builds, geometries } = call;
  requireTracer();
  const holdsToFirst =
    builds.length * geometries.length > 1 && !wrapping.buffers.some(({ expected }) => expected);
  const printing = withLimitedOutput(control);
  return withScratchFolder(async (scratch) => {
    const job = new JobClock();
    const harness = new Harness(scratch, wrapping.buffers, options, holdsToFirst);
    await job.measure('prepare', () => harness.writeBuffers(control));
    const points = await sweep(call, harness, job, control, printing);

    // With no right point, the profile of a wrong one may show why. One that hung would hang again.
    const best: (Tried & Timed) | undefined = bestOf({ points });
    const subject =
      best ?? points.find(({ fault }) => fault && fault.kind !== 'time') ?? points.find(({ built }) => built);
    if (!subject?.built) throw new Error('No point was built.');
    const verified = points.some((point) => point.verified === 'failed') ? 'failed' : subject.verified;
    const [sentence, faults] = [sweepConclusion({ points }), faultsOf(points)];
    // Profiling takes two more runs and a build, and the user need not wait for those to know this.
    control.onForecast?.(
      [sentence, verified === 'full' ? 'The answer is right.' : faults[0]].join(' ').trim(),
    );
    const target: Program = {
      kind: 'source',
      ...request.source,
      folder: resolve(request.source.folder),
      arguments: [],
    };
    const check =
      options.check || (subject.fault?.kind === 'memory' && findTool('compute-sanitizer') !== undefined);
    const { record: whole, tables } = await profileBuilt(
      { ...target, arguments: await harness.plan(subject.fault?.kind === 'time' ? [] : [subject], false) },
      new DeviceCode(subject.built, target.folder),
      {
        options: { ...options, check, lines: best ? options.lines : 'no' },
        given: {},
        sharesInput: false,
        scratch,
        job,
        kernelRun: {
          launch: request.launch,
          faults,
          best: best && { medianMs: best.timing.medianMs, noise: best.timing.noise },
        },
      },
      printing,
    );

    // What comes before the first upload is our set-up, and no part of the user's kernel.
    const record = workOf(whole);
    const own = pointsTable(points);
    return {
      tables: [own, ...tables],
      outputs: await savedBuffers(call, harness),
      record: {
        ...record,
        variant: 'kernel',
        verified,
        options: pickValues(kernelOptions, request.given),
        answer: { sentence, table: 'points', row: points.indexOf(subject) },
        notices: [
          ...noticesOfHalves(call),
          ...(holdsToFirst
            ? ['With no expected answer, each point was held to the buffers of the first.']
            : []),
          // The points stand without their profile.
          ...(best && record.profile.failure ? [`The profile is not whole. ${record.profile.failure}`] : []),
          ...record.notices,
        ],
        charts: kernelSweepCharts({ points }),
        tables: [previewOf(own), ...record.tables],
        profile: { ...record.profile, target, failure: undefined },
      },
    };
  });
}
