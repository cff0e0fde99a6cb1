// The rows of a profile's timeline: each thread's ranges and calls, and each stream of each GPU.
import type { Range } from '../records/profile';
import type { ProfileRecord, RunRecord, Span } from '../records/run-record';
import { within, type TimeRange } from '../time-split';

export type Track = { label: string } & ({ spans: Span[] } | { ranges: Range[] });

export const isOnHost = ({ kind }: Span): boolean => kind === 'host' || kind === 'alloc';

/** From the start of the GPU's first work to the end of its last. */
export function rangeOfWork(spans: Span[]): TimeRange | undefined {
  const work = spans.filter((span) => !isOnHost(span));
  const startMs = work.reduce((first, span) => Math.min(first, span.startMs), Infinity);
  const endMs = work.reduce((last, span) => Math.max(last, span.endMs), 0);
  return endMs > startMs ? { startMs, endMs } : undefined;
}

/** A profile from its first work on the GPU to its last, since starting CUDA takes long and varies. */
export function workOf<Run extends RunRecord>(run: Run): Run {
  const { profile, spans, totals } = run;
  const work = profile && rangeOfWork(spans);
  if (!work) return run;
  const ranges = profile.ranges.flatMap((range) => within(range, work) ?? []);
  return {
    ...run,
    spans: spans.flatMap((span) => within(span, work) ?? []),
    totals: { ...totals, wallMs: work.endMs - work.startMs },
    profile: { ...profile, ranges },
  };
}

function grouped<T>(items: T[], keyOf: (item: T) => (number | undefined)[]): [T, T[]][] {
  const groups = new Map<string, [T, T[]]>();
  for (const item of items) {
    const key = keyOf(item).join();
    if (!groups.get(key)?.[1].push(item)) groups.set(key, [item, [item]]);
  }
  const order = ([a]: [T, T[]], [b]: [T, T[]]): number =>
    keyOf(a)
      .map((part = 0, at) => part - (keyOf(b)[at] ?? 0))
      .find(Boolean) ?? 0;
  return [...groups.values()].sort(order);
}

const numbered = (noun: string, number?: number): string =>
  number === undefined ? '' : `${noun} ${String(number)}`;
const labelOf = (...parts: string[]): string => parts.filter(Boolean).join(', ');

export function tracksOf({ spans, profile }: ProfileRecord): Track[] {
  const ofThread = ({ process, thread }: Range | Span, what: string): string =>
    labelOf(numbered('process', process), numbered('thread', thread), what);
  const onGpu = spans.filter((span) => !isOnHost(span));
  return [
    ...grouped(profile.ranges, ({ process, thread, depth }) => [process, thread, depth]).map(
      ([first, ranges]) => ({
        label: ofThread(first, first.depth > 0 ? numbered('ranges, level', first.depth + 1) : 'ranges'),
        ranges,
      }),
    ),
    ...grouped(spans.filter(isOnHost), ({ process, thread }) => [process, thread]).map(([first, own]) => ({
      label: ofThread(first, 'CUDA calls'),
      spans: own,
    })),
    ...grouped(onGpu, ({ process, device, stream }) => [process, device, stream]).map(([first, own]) => ({
      label: labelOf(
        numbered('process', first.process),
        numbered('GPU', first.device),
        numbered('stream', first.stream),
      ),
      spans: own,
    })),
  ];
}
