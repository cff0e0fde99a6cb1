// Times one configuration: verified first, then repeated until the noise is low.
import { isSameResult } from '../../../common/lab/agreement';
import { totalMsOf } from '../../../common/lab/speed-of-light';
import { isSettled, timingOf, type Timing } from '../../../common/lab/statistics';
import { toFailure } from '../../../common/errors';
import { native, releaseAll, runTask, type Control } from '../../core/native';
import type { Bundle, NativeSettings, RunReport, Sample } from '../../core/native-types';
import { requireUnchanged } from '../input/datasets';
import { execute, verify, type PreparedRun } from '../run/steps';
import type { TunedGeometry } from '../run/tuned-geometries';
import type { Point } from '../../../common/records/study';
import type { SweepOptions } from '../../../common/options/sweep-options';

// A configuration is hopeless when it takes this many times the best of its variant, and long enough to notice.
const hopeless = { times: 20, leastMs: 1000 };
const verifySeconds = 0.5;
// A share that allows for sums in another order. The reference for circles allows 1e-8.
const rounding = 1e-12;

export class Timer {
  private bestWallMs = Infinity;
  /** The first result that the reference found right. */
  private standard: { output: Bundle; verified: Point['verified']; wasSlow: boolean } | undefined;

  constructor(
    private readonly prepared: PreparedRun,
    private readonly options: Pick<SweepOptions, 'time' | 'timeLimit'>,
    private readonly control: Control,
  ) {}

  /** A geometry that the kernel cannot take gives a point with a note, not an error. */
  async point(geometry: TunedGeometry): Promise<Point> {
    const { options, gpu } = this.prepared;
    const isDefault = Object.values<unknown>(geometry).every((side) => side === undefined);
    const settings = this.settingsFor(geometry);
    const asked = gpu ? geometry : { workers: settings.workers };
    const point: Point = {
      variant: options.variant,
      ...asked,
      isDefault,
      choseBlocks: !geometry.blocks,
      verified: 'no',
    };
    try {
      const first = await this.withDeadline({ ...settings, poisonBuffers: true });
      if (!first) return { ...point, note: `abandoned: over ${String(hopeless.times)} times the best` };
      const { verified, note } = await this.check(first.result);
      if (note) return { ...point, ...first.geometry, verified, note };
      return {
        ...point,
        ...first.geometry,
        verified,
        timing: await this.timing(geometry, first.samples[0]?.wallMs),
      };
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code !== 'input' && code !== 'out-of-memory') throw error;
      requireUnchanged(this.prepared.dataset);
      return { ...point, note: `refused: ${message}` };
    }
  }

  /** Each batch of repeats has a warm-up of its own. */
  async timing(geometry: TunedGeometry, expectedMs = 0): Promise<Timing> {
    const { operation, options, problem, gpu } = this.prepared;
    const settings = this.settingsFor(geometry);
    const main =
      gpu && (await native.planGpu(operation.name, options.variant, problem.request, settings)).name;
    const [began, limitMs] = [performance.now(), 1000 * this.options.timeLimit];
    const times: number[] = [];
    let wallMs = expectedMs;
    do {
      const affordable = Math.floor((limitMs - (performance.now() - began)) / wallMs);
      const repeat = Math.max(
        times.length > 0 || wallMs > limitMs * 4 ? 1 : 3,
        Math.min(affordable, Math.max(10, times.length)),
      );
      const { samples, result } = await execute(this.prepared, { ...settings, repeat }, this.quiet);
      await releaseAll(result);
      this.control.signal?.throwIfAborted();
      times.push(...samples.map((sample) => this.timeOf(sample, main)));
      wallMs = timingOf(samples.map((sample) => sample.wallMs)).medianMs;
    } while (!isSettled(timingOf(times), performance.now() - began, limitMs));
    this.bestWallMs = Math.min(this.bestWallMs, wallMs);
    return timingOf(times);
  }

  async release(): Promise<void> {
    await releaseAll(this.standard?.output ?? {});
    this.standard = undefined;
  }

  /**
   * Gives a note unless the result is right. One that is the standard bit for bit is spared the reference. So is one
   * that differs by rounding, if the reference cannot keep to its time, as with a single circle of millions of points.
   */
  private async check(output: Bundle): Promise<Pick<Point, 'verified' | 'note'>> {
    try {
      const difference = this.standard ? await this.differenceOf(this.standard.output, output) : 0;
      if (this.standard && difference <= (this.standard.wasSlow ? rounding : 0))
        return { verified: this.standard.verified };
      const began = performance.now();
      const { verified } = await verify(this.prepared, output, verifySeconds, this.quiet);
      if (verified === 'failed') return { verified, note: 'wrong result' };
      // The sample may have missed the very part that differs.
      if (verified === 'sampled' && !isSameResult(difference))
        return { verified: 'no', note: 'differs from the first result' };
      this.standard ??= { output, verified, wasSlow: performance.now() - began > 2000 * verifySeconds };
      return { verified };
    } finally {
      if (this.standard?.output !== output) await releaseAll(output);
    }
  }

  private async differenceOf(standard: Bundle, output: Bundle): Promise<number> {
    let greatest = 0;
    for (const [name, a] of Object.entries(standard)) {
      const b = output[name];
      if (typeof a !== 'object' || this.prepared.operation.incidental?.includes(name)) continue;
      if (typeof b !== 'object') return Infinity;
      const { difference } = await runTask('summary', 'difference', { a, b }, this.quiet);
      greatest = Math.max(greatest, Number(difference));
    }
    return greatest;
  }

  /** The caller reports the progress of all points together. */
  private get quiet(): Control {
    return { signal: this.control.signal };
  }

  private settingsFor({ blocks, threads, workers }: TunedGeometry): NativeSettings {
    const { settings, options } = this.prepared;
    return {
      ...settings,
      blocks,
      threads,
      workers: options.variant === 'reference' ? 1 : (workers ?? native.cpuThreads),
      // Data that is too large for the pool is streamed instead.
      resident: settings.resident || (this.options.time !== 'wall' && this.fitsPool()),
      repeat: 0,
    };
  }

  private fitsPool(): boolean {
    const { dataset, settings, gpu } = this.prepared;
    return dataset.matrix.bytes < (settings.memoryLimit || (gpu?.limits.memoryBytes ?? 0)) * 0.75;
  }

  private timeOf({ spans, wallMs }: Sample, main: string | undefined): number {
    if (this.options.time === 'wall') return wallMs;
    const kernels = spans.filter(({ kind }) => kind === 'kernel');
    if (this.options.time === 'main' && main !== undefined)
      return totalMsOf(kernels.filter(({ name }) => name === main));
    return (kernels.at(-1)?.endMs ?? 0) - (kernels[0]?.startMs ?? 0);
  }

  private async withDeadline(settings: NativeSettings): Promise<RunReport | undefined> {
    const signals = this.control.signal ? [this.control.signal] : [];
    if (Number.isFinite(this.bestWallMs))
      signals.push(
        AbortSignal.timeout(Math.ceil(Math.max(hopeless.leastMs, hopeless.times * this.bestWallMs))),
      );
    const report = await execute(this.prepared, settings, { signal: AbortSignal.any(signals) }).catch(
      (error: unknown) => {
        if (toFailure(error).code !== 'cancelled') throw error;
      },
    );
    if (report && !report.result.incomplete) return report;
    await releaseAll(report?.result ?? {});
    this.control.signal?.throwIfAborted();
    return undefined;
  }
}
