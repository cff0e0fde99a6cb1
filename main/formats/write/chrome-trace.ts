// Spans in the Trace Event format, which Perfetto and chrome://tracing open.
import type { Span } from '../../../common/records/run-record';

export interface TraceTrack {
  /** From 0. */
  number: number;
  name: string;
  /** In the order of their starts. */
  slices: (Pick<Span, 'name' | 'startMs' | 'endMs'> & Partial<Pick<Span, 'kind' | 'bytes'>>)[];
}

const streamNames = ['host', 'kernels', 'copy in', 'copy out'];

/** Of one of our own runs. */
export function streamTracks(spans: Span[]): TraceTrack[] {
  return [...new Set(spans.map(({ stream }) => stream))].map((number) => ({
    number,
    name: streamNames[number] ?? `stream ${String(number)}`,
    slices: spans.filter(({ stream }) => stream === number),
  }));
}

export function chromeTrace(title: string, tracks: TraceTrack[]): string {
  // Perfetto takes thread 0 for the idle thread.
  const placeOf = (number: number): { pid: number; tid: number } => ({ pid: 1, tid: number + 1 });
  const names = tracks.map(({ number, name }) => ({
    name: 'thread_name',
    ph: 'M',
    ...placeOf(number),
    args: { name },
  }));
  const events = tracks.flatMap(({ number, slices }) => {
    // A viewer drops a slice that starts before the previous one on its track ends, which rounding can cause.
    let reachedNs = 0;
    return slices.map(({ name, kind = 'range', startMs, endMs, bytes }) => {
      const startNs = Math.max(Math.round(startMs * 1e6), reachedNs);
      reachedNs = Math.max(startNs, Math.round(endMs * 1e6));
      const times = { ts: startNs / 1000, dur: (reachedNs - startNs) / 1000 };
      return { name, cat: kind, ph: 'X', ...times, ...placeOf(number), args: { bytes } };
    });
  });
  events.sort((a, b) => a.ts - b.ts);
  const process = { name: 'process_name', ph: 'M', ...placeOf(0), args: { name: title } };
  return `${JSON.stringify({ displayTimeUnit: 'ms', traceEvents: [process, ...names, ...events] })}\n`;
}
