// Everything that one window works with. It knows nothing of Electron.
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputError } from '../core/errors';
import type { FormValues } from '../core/fields';
import { native, type Control } from '../core/native';
import type { PoolStatistics } from '../core/native-types';
import { operationNamed } from '../operations';
import { Activities, type Activity } from './activities';
import { listDevices, type Devices } from './devices';
import { OpenFiles, type FileSummary } from './open-files';
import { isRecordPath, readRecord } from './record-file';
import { runOperation } from './run';
import { RunList, type RunSummary } from './run-list';

/** What the window should turn to. `turn` rises each time, so that a repeated request is noticed. */
export interface Focus {
  turn: number;
  file?: number;
  run?: number;
}

export interface WorkspaceState {
  files: FileSummary[];
  runs: RunSummary[];
  focus: Focus;
  activity?: Activity;
  devices?: Devices;
  /** Of the GPU that was used last. */
  pool?: PoolStatistics & { device: number };
}

// This file and its bundled form are both two folders below the project's root.
const recordedFolder = new URL('../../assets/recorded/', import.meta.url);

export class Workspace {
  readonly files = new OpenFiles();
  readonly runs = new RunList();
  readonly activities: Activities;
  private focus: Focus = { turn: 0 };
  private devices: Devices | undefined;
  private pool: WorkspaceState['pool'];

  constructor(private readonly onChange: () => void) {
    this.activities = new Activities(onChange);
  }

  state(): WorkspaceState {
    const { focus, devices, pool } = this;
    return {
      files: this.files.summaries(),
      runs: this.runs.summaries(),
      focus,
      activity: this.activities.current,
      devices,
      pool,
    };
  }

  async findDevices(): Promise<void> {
    this.devices = await listDevices();
    this.onChange();
    await this.readPool(this.devices.gpus.find((gpu) => !gpu.problem)?.index);
  }

  /** Data files and run records. One that fails is listed with its reason. */
  async open(paths: string[]): Promise<void> {
    for (const path of paths) await (isRecordPath(path) ? this.openRecord(path) : this.read(path));
  }

  read(path: string, options?: FormValues): Promise<number> {
    return this.activities.enqueue(basename(path), async (control) => {
      const file = await this.files.read(path, options, control);
      this.turnTo({ file });
      await this.readPool();
      return file;
    });
  }

  close(file: number): Promise<void> {
    return this.activities.enqueue('data', async () => {
      await this.files.close(file);
      await this.readPool();
    });
  }

  removeRun(run: number): Promise<void> {
    return this.activities.enqueue('run', () => this.runs.remove(run));
  }

  run(file: number, operation: string, given: FormValues): Promise<void> {
    return this.activities.enqueue(operation, (control) => this.runNow(file, operation, given, control));
  }

  /** By default with the example's own parameters. */
  runExample(name: string, given?: FormValues): Promise<void> {
    const operation = operationNamed(name);
    return this.activities.enqueue(name, async (control) => {
      await this.runNow(
        await this.files.example(operation, control),
        name,
        given ?? operation.example.parameters,
        control,
      );
    });
  }

  /** Opens the runs of the example that were recorded on a real GPU. */
  async openRecorded(name: string): Promise<void> {
    for (const variant of operationNamed(name).variants.toReversed()) {
      const record = await readRecord(fileURLToPath(new URL(`${name}-${variant.name}.json`, recordedFolder)));
      this.turnTo({ run: this.runs.addRecord(record, 'recorded') });
    }
  }

  /**
   * Repeats a run on the same data, with `options`. A record may come from anyone, so the path in it is never opened
   * unasked: `locate` has the user choose the file.
   */
  async repeat(
    run: number,
    options: FormValues,
    locate: (recordedPath: string | null) => Promise<string | undefined>,
  ): Promise<void> {
    const { operation, input } = this.runs.record(run);
    let file = this.files.find(({ fingerprint }) => fingerprint === input.fingerprint);
    if (file === undefined && input.example === operation) return this.runExample(operation, options);
    if (file === undefined) {
      const path = await locate(input.path);
      if (path === undefined) return;
      file = await this.read(path, input.readOptions);
      if (this.files.dataset(file).fingerprint !== input.fingerprint) {
        throw inputError(
          `That file's data differs from the ${input.name} of this run. It is open now, and Run will use it.`,
        );
      }
    }
    return this.run(file, operation, options);
  }

  private async runNow(file: number, operation: string, given: FormValues, control: Control): Promise<void> {
    try {
      const run = await runOperation(operationNamed(operation), this.files.dataset(file), given, control);
      if (run.device !== undefined) this.pool = { ...run.record.pool, device: run.device };
      this.turnTo({ file, run: this.runs.add(run) });
    } catch (error) {
      await this.readPool();
      throw error;
    }
  }

  private async openRecord(path: string): Promise<void> {
    try {
      this.turnTo({ run: this.runs.addRecord(await readRecord(path), 'opened') });
    } catch (error) {
      this.turnTo({ file: this.files.noteFailure(path, error) });
    }
  }

  private turnTo(target: Omit<Focus, 'turn'>): void {
    this.focus = { ...target, turn: this.focus.turn + 1 };
    this.onChange();
  }

  private async readPool(device = this.pool?.device): Promise<void> {
    if (device === undefined) return;
    // A GPU that fails here fails the next run too, which reports the cause.
    this.pool = await native.tidyPool(device).then(
      (pool) => ({ ...pool, device }),
      () => undefined,
    );
    this.onChange();
  }
}
