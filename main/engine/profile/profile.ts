// Profiles a trace, a command or a .cu file. What goes wrong once the program has started is said in the record,
// which keeps all that was gathered.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { ProfileControl, ProfileRequest } from '../../../common/api/profile';
import { inputError, rethrowFileError, toFailure } from '../../../common/errors';
import { flagOf, parseValues, type FormValues, type ValuesOf } from '../../../common/fields';
import { JobClock } from '../../../common/job-clock';
import { mostAutoCountedSeconds, profileOptions } from '../../../common/options/profile-options';
import { functionName } from '../../../common/profile/kernel-names';
import { launchesOf } from '../../../common/profile/words';
import type { MemoryError, Profile, Program } from '../../../common/records/profile';
import type { Kernel } from '../../../common/records/run-record';
import { splitWords } from '../../../common/shell-words';
import { formatCount, listSome } from '../../../common/units';
import { withScratchFolder } from '../../formats/scratch-folder';
import type { TracedActivity } from '../../formats/traces/tracer-log';
import { withWorker } from '../../formats/worker/worker';
import { listDevices } from '../devices/devices';
import { DeviceCode } from './compiled';
import type { Counts } from './counts';
import { build } from './nvcc';
import { describeEnding } from './process';
import { profiled, type Profiled } from './record';
import { checkRun, countRun, traceRun, type Runnable, type TracedRun } from './runs';
import { requireTool, requireTracer } from './toolkit';

type Options = ValuesOf<typeof profileOptions>;

function checkOptions({ target }: ProfileRequest, { nvcc, lines, check, timeout }: Options): void {
  const refuse = (isGiven: unknown, name: string, what: string): void => {
    if (isGiven) throw inputError(`${flagOf(name)} applies only to ${what}.`, name);
  };
  if (target.kind !== 'source') refuse(nvcc, 'nvcc', 'a .cu file');
  if (target.kind !== 'source') refuse(lines === 'yes', 'lines', 'a .cu file');
  if (target.kind === 'trace') refuse(check, 'check', 'a program that is run');
  if (target.kind === 'trace') refuse(timeout, 'timeout', 'a program that is run');
}

/** Why the first run gave no whole profile. */
async function failureOf({ ending }: TracedRun, activity: TracedActivity): Promise<string | undefined> {
  const ended = describeEnding(ending);
  const { problems, usedCuda, kernels, copies } = activity;
  if (kernels.length + copies.length > 0) return ended && `The program ${ended}. This is its profile so far.`;
  const start = ended ? `The program ${ended}, and no work of a GPU was seen.` : 'No work of a GPU was seen.';
  if (problems.length > 0) return [start, ...problems.splice(0)].join(' ');
  if (ending.how === 'cancelled' || (usedCuda && ended)) return start;
  if (usedCuda)
    return `${start} A program that uses CUPTI itself, as torch.profiler does, can take the events away.`;
  const { gpus, noGpuReason } = await listDevices();
  return `${start} ${(gpus.length === 0 && noGpuReason) || 'It did not start CUDA.'}`;
}

/** Its notices say why the counts are absent or partial. */
async function countLines(
  runnable: Runnable,
  code: DeviceCode,
  launched: string[],
  limitMs: number,
  { signal }: ProfileControl,
): Promise<{ counts?: Counts['kernels']; notices: string[] }> {
  try {
    const { kernels, problems, ending } = await countRun(
      { ...runnable, timeoutMs: runnable.timeoutMs ?? limitMs },
      code,
      launched,
      { signal },
    );
    const ended = describeEnding(ending);
    const causes = [...(ended ? [`the counting run ${ended}`] : []), ...problems];
    return {
      counts: kernels,
      notices: causes.length > 0 ? [`Some counts may be missing: ${causes.join('; ')}.`] : [],
    };
  } catch (error) {
    const { code: kind, message } = toFailure(error);
    return {
      notices: [
        kind === 'cancelled'
          ? 'Counting the lines was cancelled.'
          : `The lines were not counted, since the program did not build with counters: ${message}`,
      ],
    };
  }
}

/** The kernels with what their code and their counts show. */
function withLines(
  { kernels, symbols }: TracedActivity,
  code: DeviceCode,
  counts?: Counts['kernels'],
): Pick<Profile, 'lines' | 'notes'> & { kernels: Kernel[]; notices: string[] } {
  const each = kernels.map((kernel) => {
    const symbol = symbols[kernel.fullName ?? ''] ?? '';
    return { kernel, facts: code.factsOf(symbol), counted: counts?.get(symbol) };
  });
  const partial = each.flatMap(({ kernel: { name, launches }, facts, counted }) =>
    counts && facts && counted?.launches !== launches
      ? [`${formatCount(counted?.launches ?? 0)} of ${launchesOf(launches)} of ${name}`]
      : [],
  );
  const uncounted = each.flatMap(({ kernel, facts, counted }) =>
    counted && facts?.uncounted.length ? [`${listSome(facts.uncounted)} in ${kernel.name}`] : [],
  );
  return {
    kernels: each.map(({ kernel, facts, counted }) => ({
      ...kernel,
      ...{ place: facts?.place, spillBytes: facts?.spillBytes, countedLaunches: counted?.launches },
    })),
    lines: each
      .flatMap(
        ({ kernel, counted }) => counted?.lines.map((line) => ({ ...line, kernel: kernel.name })) ?? [],
      )
      .sort(
        (a, b) =>
          a.file.localeCompare(b.file) ||
          a.line - b.line ||
          a.space.localeCompare(b.space) ||
          a.access.localeCompare(b.access),
      ),
    notes: each.flatMap(
      ({ kernel, facts }) => facts?.notes.map((note) => ({ ...note, kernel: kernel.name })) ?? [],
    ),
    notices: [
      ...(partial.length > 0 ? [`The counts are of ${listSome(partial)}.`] : []),
      ...(uncounted.length > 0 ? [`The counts leave out these instructions: ${uncounted.join('; ')}.`] : []),
    ],
  };
}

/** The sanitizer spells names in its own way, so it is taken to mean the one kernel of that function. */
function withKernelName(error: MemoryError, kernels: Kernel[]): MemoryError {
  const name = error.kernel && functionName(error.kernel);
  const [only, other] = kernels.filter((kernel) => functionName(kernel.name) === name);
  return { ...error, kernel: only && !other ? only.name : name };
}

interface Setting {
  options: Options;
  given: FormValues;
  sharesInput: boolean;
  scratch: string;
  job: JobClock;
  /** Of a user's kernel. The table of advice depends on it. */
  kernelRun?: Profile['kernelRun'];
}

/** `code` is the build of a .cu file. A command has none. */
export async function profileBuilt(
  program: Program,
  code: DeviceCode | undefined,
  { options, given, sharesInput, scratch, job, kernelRun }: Setting,
  control: ProfileControl,
): Promise<Profiled> {
  const begin = (stage: string): void => control.onProgress?.(stage, -1);
  const timeoutMs = options.timeout && 1000 * options.timeout;
  const runnable = { ...program, path: code?.build.output ?? program.path, timeoutMs, scratch, sharesInput };
  begin('Running');
  const run = await job.measure('run', () => traceRun(runnable, control));
  const activity = await job.measure('read', () => run.read());
  let failure = await failureOf(run, activity);
  const notices = [...activity.problems, ...activity.notices];

  let counts: Counts['kernels'] | undefined;
  if (code && options.lines !== 'no' && !failure && activity.kernels.length > 0) {
    if (code.obstacle) notices.push(`The lines were not counted, since ${code.obstacle}.`);
    else if (options.lines === 'auto' && run.ms > 1000 * mostAutoCountedSeconds)
      notices.push(
        `The lines were not counted, since the program took over ${String(mostAutoCountedSeconds)} s. --lines yes counts them.`,
      );
    else {
      begin('Counting the lines of');
      const limitMs = 20_000 + 2 * run.ms + 100 * activity.totals.kernelMs;
      const counted = await job.measure('count', () =>
        countLines(runnable, code, Object.values(activity.symbols), limitMs, control),
      );
      counts = counted.counts;
      notices.push(...counted.notices);
    }
  }

  let errors: MemoryError[] | undefined;
  // A program that crashed is the one most worth checking, but one that hung would hang again.
  if (options.check && !control.signal?.aborted && run.ending.how !== 'timeout') {
    begin('Checking');
    const checked = await job.measure('verify', () => checkRun(runnable, code?.sources, control));
    if (checked.errors.length > 0 || !checked.obstacle)
      errors = checked.errors.map((error) => withKernelName(error, activity.kernels));
    if (checked.obstacle)
      failure =
        `${failure ?? ''} compute-sanitizer did not check the whole program: ${checked.obstacle}.`.trim();
  }

  const startMs = job.nowMs();
  const {
    kernels = activity.kernels,
    notices: ofLines = [],
    ...lines
  } = code ? withLines(activity, code, counts) : {};
  const { record, tables } = profiled(
    { ...activity, kernels, notices: [...notices, ...ofLines] },
    {
      target: program,
      kernelRun,
      failure,
      output: run.output,
      errors,
      ...lines,
      sources: code?.sources.texts ?? [],
    },
    given,
  );
  job.note('summarise', startMs);
  const incomplete = control.signal?.aborted || undefined;
  return { record: { ...job.stamp(record), profile: record.profile, incomplete }, tables };
}

export async function profile(request: ProfileRequest, control: ProfileControl): Promise<Profiled> {
  const options = parseValues(profileOptions, request.given);
  checkOptions(request, options);
  const { target } = request;
  if (target.kind === 'trace') {
    const path = resolve(target.path);
    const { failure, ...activity } = await withWorker(control, (worker) =>
      worker.call('readPytorchTrace', path),
    );
    return profiled(activity, { target: { ...target, path }, failure }, {});
  }
  const folder = resolve(target.folder);
  const status = await stat(folder).catch((error: unknown) => rethrowFileError(error, 'read', folder));
  if (!status.isDirectory()) throw inputError(`${folder} is not a folder.`);
  requireTracer();
  if (options.check) requireTool('compute-sanitizer');
  const { given, sharesInput = false } = request;
  const [program, job] = [{ ...target, folder }, new JobClock()];
  return withScratchFolder(async (scratch) => {
    let code: DeviceCode | undefined;
    if (program.kind === 'source') {
      control.onProgress?.('Building', -1);
      const flags = splitWords(options.nvcc ?? '', 'nvcc');
      code = await job.measure(
        'build',
        async () => new DeviceCode(await build(program, flags, scratch, control), folder),
      );
    }
    return profileBuilt(program, code, { options, given, sharesInput, scratch, job }, control);
  });
}
