// Findings about how a program's host code feeds the GPU. They go by the timeline.
import type { Evidence, Finding } from '../lab/finding';
import { productOf } from '../lab/occupancy';
import { totalMsOf } from '../lab/speed-of-light';
import type { ProfileRecord, Span } from '../records/run-record';
import { coveredMs, type TimeRange } from '../time-split';
import { formatBytes, formatCount, formatDuration, formatRate } from '../units';
import { changes } from './changes';
import { launchPlace } from './kernel-rules';
import { onlyPlaceOf } from './source-lines';
import { isOnHost } from './tracks';
import { launchesOf } from './words';

// Under this size, a copy's time is mostly its fixed cost.
const smallCopyBytes = 64 << 10;
const shortLaunchMs = 0.01;
const leastRepeats = 10;
// Of the time that the GPU was busy.
const leastShare = 0.1;

interface Timeline {
  record: ProfileRecord;
  /** The GPU's work, in the order of its starts. */
  work: Span[];
  /** For each piece that began on an idle GPU, the idle time before it. */
  idleBefore: Map<Span, TimeRange>;
}
type HostRule = (timeline: Timeline) => Finding[];

const lengthOf = ({ startMs, endMs }: TimeRange): number => endMs - startMs;
const bytesOf = (spans: Span[]): number => spans.reduce((sum, { bytes }) => sum + bytes, 0);
const medianOf = (values: number[]): number => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

/** By the median, so that one long pause, such as loading a library, is not blamed on all of them. */
function usualIdleMs(spans: Span[], { idleBefore }: Timeline): number {
  return medianOf(spans.map((span) => lengthOf(idleBefore.get(span) ?? { startMs: 0, endMs: 0 })));
}

const directions = [
  { kind: 'h2d', words: 'to the GPU', call: /\bcudaMemcpy\w*\s*\([^;]*HostToDevice/ },
  { kind: 'd2h', words: 'from the GPU', call: /\bcudaMemcpy\w*\s*\([^;]*DeviceToHost/ },
  { kind: 'd2d', words: 'within the GPU', call: /\bcudaMemcpy\w*\s*\([^;]*DeviceToDevice/ },
] as const;

const manySmall: HostRule = (timeline) =>
  directions.flatMap(({ kind, words, call }): Finding[] => {
    const small = timeline.work.filter((span) => span.kind === kind && span.bytes < smallCopyBytes);
    if (small.length < leastRepeats) return [];
    const idleMs = usualIdleMs(small, timeline);
    return [
      {
        rule: 'manySmall',
        title: `Many small copies ${words}`,
        costMs: totalMsOf(small) + small.length * idleMs,
        place: onlyPlaceOf(timeline.record.profile, call, true),
        evidence: [
          [
            'measured',
            `${formatCount(small.length)} copies of ${formatBytes(bytesOf(small) / small.length)} on average took ${formatDuration(totalMsOf(small))}. The GPU was usually idle for ${formatDuration(idleMs)} before each.`,
          ],
          ['inferred', 'A copy costs some microseconds whatever its size.'],
        ],
        change: changes.oneCopy,
      },
    ];
  });

const pageableCopies: HostRule = ({ record, work }) =>
  directions.flatMap(({ kind, words, call }): Finding[] => {
    const large = work.filter(
      (span) => span.kind === kind && span.memory === 'pageable' && span.bytes >= smallCopyBytes,
    );
    const [bytes, ms] = [bytesOf(large), totalMsOf(large)];
    if (bytes < 1 << 20) return [];
    return [
      {
        rule: 'pageableCopies',
        title: `Copies ${words} use pageable memory`,
        costMs: ms,
        place: onlyPlaceOf(record.profile, call),
        evidence: [
          ['measured', `${formatBytes(bytes)} took ${formatDuration(ms)}, at ${formatRate(bytes, ms)}.`],
          [
            'inferred',
            'The driver passes such data through a buffer of its own while the host waits. Pinning takes time too, so it pays for a buffer that is used again.',
          ],
        ],
        change: changes.pinned,
      },
    ];
  });

const waitsInLoop: HostRule = ({ record, idleBefore }) => {
  const waits = record.spans.filter((span) => isOnHost(span) && span.name.includes('Synchronize'));
  const ends = waits.toSorted((a, b) => a.endMs - b.endMs);
  // The idle times in which a wait ended: the host had queued nothing behind it.
  const stalls: { wait: Span; ms: number }[] = [];
  let next = 0;
  for (const idle of idleBefore.values()) {
    while ((ends[next]?.endMs ?? Infinity) < idle.startMs) next++;
    const wait = ends[next];
    if (wait && wait.endMs <= idle.endMs) stalls.push({ wait, ms: lengthOf(idle) });
  }
  if (stalls.length < leastRepeats) return [];
  const calls = new Map<string, number>();
  for (const { wait } of stalls) calls.set(wait.name, (calls.get(wait.name) ?? 0) + 1);
  const [name] = [...calls].reduce((most, each) => (each[1] > most[1] ? each : most));
  const idleMs = medianOf(stalls.map(({ ms }) => ms));
  return [
    {
      rule: 'waitsInLoop',
      title: 'The host waits for the GPU in a loop',
      // A host that is slow between its waits can gain no more than the time that it waited.
      costMs: Math.min(stalls.length * idleMs, totalMsOf(stalls.map(({ wait }) => wait))),
      place: /^\w+$/.test(name)
        ? onlyPlaceOf(record.profile, new RegExp(`\\b${name}\\s*\\(`), true)
        : undefined,
      evidence: [
        [
          'measured',
          `The GPU ran out of work ${formatCount(stalls.length)} times at a wait such as ${name}, usually for ${formatDuration(idleMs)}.`,
        ],
        ['inferred', 'Without the wait, the host would queue the next step while the GPU works on this one.'],
      ],
      change: changes.waitOnce,
    },
  ];
};

const shortLaunches: HostRule = (timeline) => {
  const { record, work } = timeline;
  const short = work.filter((span) => span.kind === 'kernel' && lengthOf(span) < shortLaunchMs);
  const [kernel] = record.kernels.toSorted((a, b) => b.launches - a.launches);
  if (!kernel || short.length < 1000) return [];
  const idleMs = usualIdleMs(short, timeline);
  return [
    {
      rule: 'shortLaunches',
      title: 'Many short launches',
      costMs: short.length * idleMs,
      kernel: kernel.name,
      place: launchPlace(kernel, record),
      evidence: [
        [
          'measured',
          `${launchesOf(short.length)} took under ${formatDuration(shortLaunchMs)} each. The GPU was usually idle for ${formatDuration(idleMs)} before each.`,
        ],
        ['inferred', 'The host cannot launch them as fast as the GPU runs them. Tracing adds to that gap.'],
      ],
      change: changes.fewerLaunches,
    },
  ];
};

const tooSmall: HostRule = ({ record, work }) => {
  const { multiprocessors, maxThreadsPerMultiprocessor } = record.device.limits;
  const room = Number(multiprocessors) * Number(maxThreadsPerMultiprocessor);
  const [kernel] = record.kernels;
  const threads = record.kernels.reduce(
    (most, { geometry }) =>
      Math.max(most, geometry ? productOf([...geometry.blocks, ...geometry.threads]) : Infinity),
    0,
  );
  const longestMs = record.kernels.reduce(
    (most, { times }) => Math.max(most, times?.longestMs ?? Infinity),
    0,
  );
  if (!kernel || longestMs >= shortLaunchMs || !(threads < room / 10) || record.totals.kernelMs > 0.1)
    return [];
  return [
    {
      rule: 'tooSmall',
      title: 'The problem is too small for a GPU',
      costMs: coveredMs(work),
      kernel: kernel.name,
      place: launchPlace(kernel, record),
      evidence: [
        [
          'measured',
          `No launch took over ${formatDuration(longestMs)} or had over ${formatCount(threads)} threads. The card holds ${formatCount(room)} at once.`,
        ],
        ['inferred', 'Its time is the latency of launches and copies, which no better kernel would save.'],
      ],
      change: changes.batch,
    },
  ];
};

const foundByText: Evidence = ['inferred', 'The line is that of the one call in the source that fits.'];

/** Around a user's kernel we upload and download its buffers, through pinned memory. The user cannot change that. */
function withoutOurCopies(work: Span[]): Span[] {
  const isKernel = ({ kind }: Span): boolean => kind === 'kernel';
  const [first, last] = [work.findIndex(isKernel), work.findLastIndex(isKernel)];
  return work.filter(({ memory }, at) => memory !== 'pinned' || (at > first && at < last));
}

export function hostFindings(record: ProfileRecord): Finding[] {
  const all = record.spans.filter((span) => !isOnHost(span)).sort((a, b) => a.startMs - b.startMs);
  const work = record.profile.kernelRun ? withoutOurCopies(all) : all;
  const idleBefore = new Map<Span, TimeRange>();
  let reachedMs = work[0]?.startMs ?? 0;
  for (const span of work) {
    if (span.startMs > reachedMs) idleBefore.set(span, { startMs: reachedMs, endMs: span.startMs });
    reachedMs = Math.max(reachedMs, span.endMs);
  }
  const leastMs = leastShare * coveredMs(work);
  return [manySmall, pageableCopies, waitsInLoop, shortLaunches, tooSmall]
    .flatMap((rule) => rule({ record, work, idleBefore }))
    .filter(({ costMs }) => costMs > leastMs)
    .map((finding) =>
      finding.place && !finding.kernel
        ? { ...finding, evidence: [...finding.evidence, foundByText] }
        : finding,
    );
}
