// Where a run's time went.
import type { RunRecord, Span } from './records/run-record';
import { formatDuration, formatShare } from './units';

export const lanes = ['host', 'copyIn', 'kernel', 'copyOut'] as const;
export type Lane = (typeof lanes)[number];

const laneOfKind: Record<Span['kind'], Lane> = {
  host: 'host',
  alloc: 'host',
  h2d: 'copyIn',
  kernel: 'kernel',
  memset: 'kernel',
  d2d: 'kernel',
  d2h: 'copyOut',
};

export function laneOf(span: Span): Lane {
  return laneOfKind[span.kind];
}

/** The kinds of work that time is shared among. Where they overlap, an earlier one here takes the time. */
export const uses = ['kernel', 'copyIn', 'copyOut', 'device', 'host'] as const;
export type TimeUse = (typeof uses)[number] | 'gaps';

export function useOf(span: Span): (typeof uses)[number] {
  return laneOf(span) === 'kernel' && span.kind !== 'kernel' ? 'device' : laneOf(span);
}

export function labelOf(use: TimeUse, backend: RunRecord['backend']): string {
  const kernel = backend === 'cpu' ? 'compute' : 'kernel';
  return {
    host: 'host',
    copyIn: 'copy in',
    kernel,
    device: 'device fill',
    copyOut: 'copy out',
    gaps: 'gaps',
  }[use];
}

export type TimeRange = Pick<Span, 'startMs' | 'endMs'>;

export function coveredMs(spans: TimeRange[]): number {
  let covered = 0;
  let reached = 0;
  for (const span of spans.toSorted((a, b) => a.startMs - b.startMs)) {
    covered += Math.max(0, span.endMs - Math.max(reached, span.startMs));
    reached = Math.max(reached, span.endMs);
  }
  return covered;
}

/** The time in each group of ranges. Where groups overlap, the earlier one in the list takes the time. */
export function exclusiveMs(groups: TimeRange[][]): number[] {
  const covered = groups.map((_, rank) => coveredMs(groups.slice(0, rank + 1).flat()));
  return covered.map((ms, rank) => ms - (covered[rank - 1] ?? 0));
}

export interface TimeShare {
  use: TimeUse;
  ms: number;
  share: number;
}

type Timed = Pick<RunRecord, 'spans' | 'totals' | 'backend'>;

/** Gives every moment of the wall time to one use, so the shares add up to 1. */
export function splitTime({ spans, totals }: Timed): TimeShare[] {
  const own = exclusiveMs(uses.map((use) => spans.filter((span) => useOf(span) === use)));
  const times = new Map<TimeUse, number>(uses.map((use, rank) => [use, own[rank] ?? 0]));
  times.set('gaps', totals.wallMs - coveredMs(spans));
  return (['host', 'copyIn', 'device', 'kernel', 'copyOut', 'gaps'] as const)
    .map((use) => ({ use, ms: times.get(use) ?? 0, share: (times.get(use) ?? 0) / totals.wallMs }))
    .filter(({ ms }) => ms > 0);
}

/** "GPU 1.9 ms: copy in 71%, kernel 9%, copy out 20%" */
export function describeSplit(run: Timed): string {
  const parts = splitTime(run).map(({ use, share }) => `${labelOf(use, run.backend)} ${formatShare(share)}`);
  return `${run.backend === 'cpu' ? 'CPU' : 'GPU'} ${formatDuration(run.totals.wallMs)}: ${parts.join(', ')}`;
}

/** The part of it that lies in the range, on a clock that starts with the range. */
export function within<T extends TimeRange>(timed: T, range: TimeRange): T | undefined {
  const [startMs, endMs] = [Math.max(timed.startMs, range.startMs), Math.min(timed.endMs, range.endMs)];
  return endMs < startMs
    ? undefined
    : { ...timed, startMs: startMs - range.startMs, endMs: endMs - range.startMs };
}

/** The same for each span, whose bytes are shared out by time. */
export function spansWithin<T extends TimeRange & { bytes: number }>(spans: T[], range: TimeRange): T[] {
  return spans.flatMap((span) => {
    const part = within(span, range);
    if (!part) return [];
    const [whole, own] = [span.endMs - span.startMs, part.endMs - part.startMs];
    return { ...part, bytes: whole > 0 ? (span.bytes * own) / whole : span.bytes };
  });
}

/** "120 µs: copy in 80 µs, kernel 30 µs, gaps 10 µs", for the part of the range that the run covers. */
export function describeRange(run: Timed, range: TimeRange): string {
  const covered = { startMs: Math.max(0, range.startMs), endMs: Math.min(run.totals.wallMs, range.endMs) };
  const wallMs = covered.endMs - covered.startMs;
  if (wallMs <= 0) return 'nothing';
  const parts = splitTime({
    ...run,
    spans: spansWithin(run.spans, covered),
    totals: { ...run.totals, wallMs },
  })
    .filter(({ share }) => share > 1e-9)
    .map(({ use, ms }) => `${labelOf(use, run.backend)} ${formatDuration(ms)}`);
  return `${formatDuration(wallMs)}: ${parts.join(', ')}`;
}
