// Everything that one window works with. It reaches data and results only through the engine's interface, and
// knows nothing of Electron.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Catalogue } from '../../common/api/catalogue';
import type { Control } from '../../common/api/control';
import type { Devices } from '../../common/api/devices';
import type { Engine, FinishedRun } from '../../common/api/engine';
import { isOnServer } from '../../common/api/server';
import type { TableRef } from '../../common/api/tables';
import type { Focus, Origin, ShownTable, WorkspaceState } from '../../common/api/workspace';
import { inputError, toFailure } from '../../common/errors';
import { filesAmong, type FormValues } from '../../common/fields';
import { JobClock } from '../../common/job-clock';
import { operationIn } from '../../common/api/catalogue';
import type { KernelDraft } from '../../common/records/kernel-draft';
import type { Program, Target } from '../../common/records/profile';
import type { Input, RunRecord } from '../../common/records/run-record';
import { maybeSameData } from '../../common/records/same-data';
import { isTrace } from '../formats/traces/pytorch';
import { isRecordPath, readRecord } from '../records/record-file';
import { storageEvents } from '../storage/stored-file';
import { Autosave } from './autosave';
import { historyLimits } from './history';
import { Lab } from './lab';
import { OpenFiles } from './open-files';
import { RunList } from './run-list';
import { ServerLink } from './server-link';
import { UserKernel } from './user-kernel';
import { WorkQueue } from './work-queue';

/** What to run, on data that is given apart. */
interface Call {
  operation: string;
  given: FormValues;
  followed?: RunRecord['followed'];
}

export interface Repetition extends Omit<Call, 'operation'> {
  /** Has the user choose the run's file. It gives nothing if they back out. */
  locate: (recordedPath: string | null) => Promise<string | undefined>;
  /** The data is first saved to this path, and the run takes that file. */
  savedAs?: string;
}

export class Workspace {
  readonly files: OpenFiles;
  readonly runs: RunList;
  readonly autosave: Autosave;
  readonly queue: WorkQueue;
  readonly lab: Lab;
  readonly server: ServerLink;
  readonly kernel = new UserKernel(this, () => this.onChange());
  /** Holds all open data and live results: the local engine, or a server's. */
  engine: Engine;
  private focus: Focus = { turn: 0 };
  private devices: Devices | undefined;
  private pool: WorkspaceState['pool'];
  /** Each is shown once, until it is dismissed. */
  private readonly notices = new Map<string, 'shown' | 'dismissed'>();

  constructor(
    readonly localEngine: Engine,
    readonly catalogue: Catalogue,
    private readonly onShow: () => void,
  ) {
    this.engine = localEngine;
    this.files = new OpenFiles(
      this,
      () => this.onChange(),
      (data) => this.runs.detachFrom(data),
    );
    this.runs = new RunList(localEngine, () => this.onChange());
    this.queue = new WorkQueue(
      () => this.onChange(),
      () => this.noticeLostGpu(),
    );
    this.lab = new Lab(this, (study) => (study === undefined ? this.onChange() : this.turnTo({ study })));
    this.server = new ServerLink(
      localEngine,
      (engine) => this.switchTo(engine),
      () => this.onChange(),
    );
    const { files, runs, server, kernel } = this;
    this.autosave = new Autosave({ files, runs, studies: this.lab.studies, server, kernel }, onShow);
    storageEvents.on('notice', (message) => {
      if (!this.notices.has(message)) this.notices.set(message, 'shown');
      onShow();
    });
  }

  /** Shows the state again, and saves it. */
  onChange(): void {
    this.autosave.noteChange();
    this.onShow();
  }

  /** Reads the files that were open last time. Each is a piece of work of its own, which Cancel skips. */
  async reopenFiles(): Promise<void> {
    const reads = this.files
      .summaries()
      .filter(({ path = '' }) => !isOnServer(path))
      .map(({ id, name }) => this.queue.enqueue(name, (control) => this.files.reload(id, control)));
    await Promise.allSettled(reads);
  }

  /** Stops all work, and saves what has changed. */
  async finish(): Promise<void> {
    await Promise.all([this.server.disconnect(), this.queue.finish()]);
    await this.autosave.flush();
  }

  dismissNotices(): void {
    for (const message of this.notices.keys()) this.notices.set(message, 'dismissed');
    this.onShow();
  }

  state(): WorkspaceState {
    const { focus, devices, pool } = this;
    const { bytes, mostBytes } = this.runs;
    return {
      files: this.files.summaries(),
      runs: this.runs.summaries((input) => this.files.namedIn(input)),
      studies: this.lab.studies.summaries(),
      recent: this.files.recent.map(({ path }) => path),
      usage: {
        memory: { used: bytes.memory, most: mostBytes.memory },
        results: { used: bytes.disk, most: mostBytes.disk },
        history: { used: this.autosave.history.bytes, most: historyLimits.bytes },
      },
      notices: [...this.notices].flatMap(([message, state]) => (state === 'shown' ? [message] : [])),
      focus,
      activity: this.queue.current,
      devices,
      pool,
      server: this.server.state,
      knownServers: this.server.known,
      kernelFile: this.kernel.file,
    };
  }

  async findDevices(): Promise<void> {
    const { engine } = this;
    const devices = await engine.devices();
    if (engine !== this.engine) return;
    this.devices = devices;
    this.onChange();
    await this.readPool(devices.gpus.find((gpu) => !gpu.problem)?.index);
  }

  /** Data files, run records and traces. One that fails is listed with its reason. A .cu file is only offered. */
  async open(paths: string[]): Promise<void> {
    for (const path of paths) {
      if (path.endsWith('.cu')) this.offerProgram(path);
      else if (isOnServer(path))
        await (/\.json(\.gz)?$/i.test(path) ? this.profile({ kind: 'trace', path }, {}) : this.read(path));
      else if (isRecordPath(path) || (await isTrace(path))) await this.openRecord(path);
      else await this.read(path);
    }
  }

  /** Puts it into the form. Nothing is built or run. */
  offerProgram(path: string): void {
    const kind = path.endsWith('.cu') ? 'source' : 'command';
    const file = kind === 'source' ? basename(path) : `./${basename(path)}`;
    const [command = file, ...rest] = path.endsWith('.py') ? ['python3', file] : [];
    this.turnTo({ program: { kind, path: command, arguments: rest, folder: dirname(path) } });
  }

  /** A program must have been confirmed by the user. */
  profile(target: Target, given: FormValues): Promise<void> {
    return this.queue.enqueue(basename(target.path), async (control) => {
      this.turnTo({ run: this.addRun(await this.engine.profile({ target, given }, control)) });
    });
  }

  /** The same holds for a kernel. */
  runKernel(draft: KernelDraft, program: Program): Promise<void> {
    return this.queue.enqueue(program.path, async (control) => {
      this.turnTo({ run: this.addRun(await this.kernel.run(draft, program, control)) });
    });
  }

  read(path: string, options?: FormValues): Promise<number> {
    return this.queue.enqueue(basename(path), async (control) => {
      const file = await this.files.read(path, options, control);
      this.turnTo({ file });
      await this.readPool();
      return file;
    });
  }

  /** From `path`, if the file has moved there. */
  reload(file: number, path?: string): Promise<void> {
    return this.queue.enqueue('data', async (control) => {
      this.turnTo({ file: await this.files.reload(file, control, path) });
      await this.readPool();
    });
  }

  close(file: number): Promise<void> {
    return this.queue.enqueue('data', async () => {
      await this.files.close(file);
      await this.readPool();
    });
  }

  /** Lists a run on that data, and has its tables saved once the present work is done. */
  addRun(run: FinishedRun, data?: number): number {
    this.queue.enqueueQuietly('Saving', 'the result', (control) => this.runs.saveResults(control));
    return this.runs.add(run, data, this.engine);
  }

  /** The engine that holds a table that the window shows, and what it calls that table. */
  async locateTable(shown: ShownTable): Promise<{ engine: Engine; table: TableRef }> {
    if ('file' in shown) return { engine: this.engine, table: { data: this.files.data(shown.file).id } };
    const { engine, result } = await this.runs.result(shown.run).holderOf(shown.table);
    return { engine, table: { result, table: shown.table } };
  }

  removeRun(run: number): Promise<void> {
    return this.queue.enqueue('run', () => this.runs.remove(run));
  }

  run(file: number, operation: string, given: FormValues): Promise<void> {
    const job = new JobClock();
    return this.queue.enqueue(operation, (control) => this.runNow(file, { operation, given }, job, control));
  }

  /** With the example's own parameters. */
  runExample(operation: string): Promise<void> {
    const given = operationIn(this.catalogue, operation).example.parameters;
    const job = new JobClock();
    return this.queue.enqueue(operation, async (control) => {
      const file = await job.measure('read', () => this.files.example(operation, control));
      await this.runNow(file, { operation, given }, job, control);
    });
  }

  /** Gives the ids of those runs and studies. */
  async openRecorded(paths: string[]): Promise<number[]> {
    const ids: number[] = [];
    for (const path of paths) ids.push(await this.addRecord(path, 'recorded'));
    return ids;
  }

  /**
   * Repeats a run on the same data. The user is asked for the file if it has moved. They are also asked for that of
   * an opened record, which may come from anyone, so that the path in one is never opened unasked.
   */
  async repeat(run: number, { locate, savedAs, ...call }: Repetition): Promise<void> {
    const { operation, input } = this.runs.record(run);
    const open = await this.queue.enqueue(operation, (control) => this.files.find(input, control));
    let path: string | undefined;
    if (open === undefined && input.example !== operation) {
      const isThere = input.path !== null && (isOnServer(input.path) || existsSync(input.path));
      const isOwn = this.runs.originOf(run) === 'here' && isThere;
      path = (isOwn ? input.path : undefined) ?? (await locate(input.path));
      if (path === undefined) return;
    }
    await this.queue.enqueue(operation, async (control) => {
      let job = new JobClock();
      let file =
        open ??
        (path === undefined
          ? await job.measure('read', () => this.files.example(operation, control))
          : await this.readAgain(path, input, job, control));
      if (savedAs !== undefined) {
        await this.engine.saveData(this.files.data(file).id, savedAs, control);
        // Saving is paid for once, so the job that is held against the last one starts after it.
        job = new JobClock();
        file = await this.readInJob(savedAs, {}, job, control);
      }
      await this.runNow(file, { ...call, operation }, job, control);
    });
  }

  private async readAgain(path: string, input: Input, job: JobClock, control: Control): Promise<number> {
    const file = await this.readInJob(path, input.readOptions, job, control);
    const found = await job.measure('summarise', () =>
      this.engine.identify(this.files.data(file).id, control),
    );
    if (maybeSameData(found, input)) return file;
    if (await this.engine.wasMisreadAs(this.files.data(file).id, input, control)) return file;
    this.turnTo({ file });
    throw inputError(
      `That file's data differs from the ${input.name} of this run. It is open now, and Run will use it.`,
    );
  }

  private async readInJob(
    path: string,
    options: FormValues,
    job: JobClock,
    control: Control,
  ): Promise<number> {
    await job.includeStages(() => this.engine.sendFiles([path], control));
    const startMs = job.nowMs();
    const file = await this.files.read(path, options, control);
    // Otherwise the window stays on its view, until the run is there.
    if (!this.files.summaries().some(({ id, failure }) => id === file && !failure)) this.turnTo({ file });
    job.note('read', startMs, this.files.data(file).fileBytes);
    return file;
  }

  private async runNow(
    file: number,
    { followed, ...call }: Call,
    job: JobClock,
    control: Control,
  ): Promise<void> {
    try {
      const data = this.files.data(file).id;
      const paths = filesAmong(operationIn(this.catalogue, call.operation).parameters, call.given).map(
        ({ path }) => path,
      );
      await job.includeStages(() => this.engine.sendFiles(paths, control));
      const run = await job.include(() => this.engine.run({ ...call, data }, true, control));
      if (run.device !== undefined) this.pool = { ...run.record.pool, device: run.device };
      const stamped = job.stamp(run.record);
      const earlierRead = stamped.stages?.some(({ name }) => name === 'read')
        ? undefined
        : this.files.readingOf(file);
      this.turnTo({
        file,
        run: this.addRun({ ...run, record: { ...stamped, earlierRead, followed } }, data),
      });
    } catch (error) {
      await this.readPool();
      throw error;
    }
  }

  private async openRecord(path: string): Promise<void> {
    try {
      await ((await isTrace(path))
        ? this.profile({ kind: 'trace', path }, {})
        : this.addRecord(path, 'opened'));
    } catch (error) {
      if (toFailure(error).code === 'cancelled') throw error;
      this.turnTo({ file: this.files.noteFailure(path, error) });
    }
  }

  async addRecord(path: string, origin: Origin): Promise<number> {
    const record = await readRecord(path);
    const id = 'study' in record ? this.lab.studies.put(record, origin) : this.runs.addRecord(record, origin);
    this.turnTo('study' in record ? { study: id } : { run: id });
    return id;
  }

  /** Data stays listed, and is read again when it is next wanted. */
  private async switchTo(engine: Engine): Promise<void> {
    await this.queue.enqueueUncancellably(async () => {
      await this.files.unloadAll();
      await this.runs.detachFrom(undefined);
      [this.engine, this.devices, this.pool] = [engine, undefined, undefined];
    });
    await this.findDevices();
  }

  private async noticeLostGpu(): Promise<void> {
    if (!this.devices?.gpus.length) return;
    // A server that has gone is reported by its link.
    this.devices = await this.engine.devices().catch(() => this.devices);
    if (this.devices?.lost !== undefined) this.pool = undefined;
  }

  private turnTo(target: Omit<Focus, 'turn'>): void {
    this.focus = { ...target, turn: this.focus.turn + 1 };
    this.onChange();
  }

  private async readPool(device = this.pool?.device): Promise<void> {
    if (device === undefined) return;
    // A GPU that fails here fails the next run too, which reports the cause.
    this.pool = await this.engine.pool(device).then(
      (pool) => ({ ...pool, device }),
      () => undefined,
    );
    this.onChange();
  }
}
