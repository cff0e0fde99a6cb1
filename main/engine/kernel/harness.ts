// Drives the program of assets/kernel/harness.h: writes its files and its plan, and reads its report.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Control } from '../../../common/api/control';
import type { Extent } from '../../../common/api/devices';
import type { ProfileControl } from '../../../common/api/profile';
import { storedDtypes, type StoredDtype } from '../../../common/dtypes';
import { inputError, WarpbenchError } from '../../../common/errors';
import { timingOf, type Timing } from '../../../common/lab/statistics';
import type { KernelOptions } from '../../../common/options/kernel-options';
import { countOf, formatCount, formatDuration, formatValue } from '../../../common/units';
import { storedBytes } from '../../formats/write/encode';
import { writeFile } from '../../formats/write/write-file';
import { listDevices } from '../devices/devices';
import { describeEnding, runProcess, type Ending } from '../profile/process';
import type { SizedBuffer } from './buffers';

/** Either is absent if the launch lines do not use it. */
export interface Geometry {
  blocks?: Extent;
  threads?: Extent;
}

export interface Outcome {
  timing?: Timing;
  /** What went wrong. A `memory` fault is one that compute-sanitizer can put on its line. */
  fault?: { kind: 'launch' | 'memory' | 'answer' | 'time'; words: string };
}

// Those of the halves allow one unit in the last place.
const defaultTolerance: Partial<Record<StoredDtype, number>> = {
  float16: 1e-3,
  bfloat16: 1e-2,
  float32: 1e-5,
  float64: 1e-9,
};
const typeNumber = (dtype?: StoredDtype): number =>
  dtype ? storedDtypes.indexOf(dtype) : storedDtypes.length;

function shown(printed: string): string {
  const value = Number(printed.replace(/^-?nan$/, 'NaN').replace('inf', 'Infinity'));
  return /^-?\d+$/.test(printed) ? printed : Number.isFinite(value) ? formatValue(value, 10) : String(value);
}

export class Harness {
  private runs = 0;

  /** With `holdsToFirst`, each point must give what the first one did. */
  constructor(
    readonly folder: string,
    private readonly buffers: SizedBuffer[],
    private readonly options: KernelOptions,
    private readonly holdsToFirst: boolean,
  ) {}

  async writeBuffers(control: Control): Promise<void> {
    for (const [at, { initial, expected }] of this.buffers.entries()) {
      if (initial) await writeFile(this.pathOf('input', at), storedBytes(initial), control.signal);
      if (expected) await writeFile(this.pathOf('expected', at), storedBytes(expected), control.signal);
    }
  }

  pathOf(name: 'input' | 'expected' | 'output' | 'plan' | 'report', number: number): string {
    return join(this.folder, `${name}-${String(number)}`);
  }

  /** Gives the program's arguments. An untimed run launches once, checks nothing, and writes the saved buffers. */
  async plan(geometries: Geometry[], isTimed: boolean): Promise<string[]> {
    const { cache, repeat = 0, timeLimit, timeout, tolerance } = this.options;
    const { holdsToFirst } = this;
    const lines = [
      [isTimed, isTimed && cache === 'cold', repeat, timeLimit, isTimed ? timeout : 0, this.buffers.length],
      ...this.buffers.map(({ rows, columns, dtype, order, initial, expected, isSaved }) => [
        ...[rows, columns, typeNumber(dtype), order === 'column', typeNumber(initial?.dtype)],
        ...[typeNumber(holdsToFirst ? dtype : expected?.dtype), (expected?.order ?? order) === 'column'],
        ...[dtype in defaultTolerance ? (tolerance ?? defaultTolerance[dtype]) : 0, holdsToFirst, isSaved],
      ]),
      ...geometries.map(({ blocks = [1, 1, 1], threads = [1, 1, 1] }) => [...blocks, ...threads]),
    ];
    await writeFile(this.pathOf('plan', ++this.runs), [
      lines.map((line) => `${line.map(Number).join(' ')}\n`).join(''),
    ]);
    return [this.folder, String(this.runs)];
  }

  /** One process times them all, unless a fault ends it. Another then takes the rest. */
  async time(
    program: string,
    folder: string,
    geometries: Geometry[],
    control: ProfileControl,
  ): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    while (outcomes.length < geometries.length) {
      const launch = {
        path: program,
        folder,
        arguments: await this.plan(geometries.slice(outcomes.length), true),
      };
      const ending = await runProcess({ ...launch, signal: control.signal, onOutput: control.onOutput });
      control.signal?.throwIfAborted();
      const report = await readFile(this.pathOf('report', this.runs), 'utf8').catch(() => '');
      const [setUp = '', ...points] = report.split(/^point\n/m);
      if (points.length === 0) throw await this.setUpFailure(setUp.trim(), ending);
      outcomes.push(...points.map((lines) => this.outcomeOf(lines, ending)));
    }
    return outcomes;
  }

  private async setUpFailure(line: string, ending: Ending): Promise<Error> {
    const [kind, ...words] = line.split(' ');
    const cause = words.join(' ');
    if (kind === 'unfit') {
      const { name, dtype } = this.bufferAt(words[0]);
      return inputError(
        `The file of ${name} holds ${shown(words[1] ?? '')}, which is no ${dtype}.`,
        'buffer',
      );
    }
    if (kind === 'device')
      return new WarpbenchError(
        'no-gpu',
        `It builds, but no GPU can be used. ${(await listDevices()).noGpuReason ?? `CUDA says: ${cause}.`} Run it on a server that has one, or see its registers and occupancy with "warpbench kernel --compile-only".`,
      );
    return new WarpbenchError(
      cause.includes('out of') ? 'out-of-memory' : 'cuda',
      `The buffers could not be set up: ${cause || `the program ${describeEnding(ending) ?? 'ended'}`}.`,
    );
  }

  private bufferAt(number: string | undefined): SizedBuffer {
    const buffer = this.buffers[Number(number)];
    if (!buffer) throw new Error('The report of the run names no buffer.');
    return buffer;
  }

  private outcomeOf(report: string, ending: Ending): Outcome {
    const lines = report.split('\n').map((line) => line.split(' '));
    const all = (kind: string): string[][] =>
      lines.flatMap(([first, ...rest]) => (first === kind ? [rest] : []));
    const failed = (kind: NonNullable<Outcome['fault']>['kind'], words: string): Outcome => ({
      fault: { kind, words },
    });
    const [[refusal], [fault], [outside], [differs]] = [
      all('refused'),
      [...all('fault'), ...all('setup')],
      all('outside'),
      all('differs'),
    ];
    if (fault) return failed('memory', `It failed on the GPU: ${fault.join(' ')}.`);
    if (refusal) return failed('launch', `The launch was refused: ${refusal.join(' ')}.`);
    if (outside) {
      const { name, rows, columns } = this.bufferAt(outside[0]);
      return failed(
        'memory',
        `It wrote to ${name}[${outside[1] ?? ''}], and ${name} has ${countOf(rows * columns, 'value')}.`,
      );
    }
    if (differs) {
      const { name, rows, columns } = this.bufferAt(differs[0]);
      const examples = all('value').map(([row = '', column = '', is = '', wanted = '']) => {
        const place = columns === 1 ? row : `${row}, ${column}`;
        return `${name}[${place}] is ${shown(is)}, not ${shown(wanted)}`;
      });
      const standard = this.holdsToFirst ? "the first point's" : 'the expected ones';
      const when = all('time').length > 0 ? 'Its first run was right, and a later one was not. ' : '';
      return failed(
        'answer',
        `${when}${formatCount(Number(differs[1]))} of the ${countOf(rows * columns, 'value')} of ${name} differ from ${standard}: ${examples.join('; ')}.`,
      );
    }
    if (all('done').length > 0) return { timing: timingOf(all('time').map(([ms]) => Number(ms))) };
    return ending.how === 'killed' && ending.signal === 'SIGALRM'
      ? failed('time', `It did not end within ${formatDuration(1000 * this.options.timeout)}.`)
      : failed('launch', `The program ${describeEnding(ending) ?? 'ended'} in the launch lines.`);
  }
}
