// Findings from a kernel's counts by source line. A line's cost is inferred from its share of the kernel's traffic.
import type { Change, Evidence, Finding } from '../lab/finding';
import { productOf, warpLanes } from '../lab/occupancy';
import type { LineCounts, Place, Profile } from '../records/profile';
import type { Kernel } from '../records/run-record';
import { countOf, formatCount, formatShare } from '../units';
import { changes, paddedRows, swappedAxes } from './changes';
import { codeOf, textAt } from './source-lines';
import { describeCounts, formatExactShare, formatRatio, totalMsOfKernel } from './words';

// A line that wastes less of its kernel's traffic than this is not what makes it slow.
const leastWastedShare = 0.1;
// Fewer atomics in a launch are over within microseconds, even in a queue.
const leastQueuedAtomics = 50_000;

interface CountedKernel {
  profile: Profile;
  kernel: Kernel;
  lines: LineCounts[];
}
type Found = Omit<Finding, 'costMs' | 'kernel' | 'place'> & { share: number };
type LineRule = (line: LineCounts, within: CountedKernel) => Found | undefined;

const sumOf = (lines: LineCounts[], name: 'requests' | 'transactions' | 'lanes'): number =>
  lines.reduce((sum, line) => sum + line[name], 0);
const wastedShare = (line: LineCounts, { lines }: CountedKernel): number =>
  (line.transactions - line.idealTransactions) / sumOf(lines, 'transactions');
const lanesPerLaunch = (line: LineCounts, kernel: Kernel): number =>
  line.lanes / (kernel.countedLaunches ?? 1);
const measured = (line: LineCounts): Evidence => ['measured', `${describeCounts(line)}.`];
const subject = ({ line }: Place): string =>
  line > 0 ? `Line ${String(line)}` : 'Code merged from several lines';

/** Many atomics whose addresses depend on the data, as in a histogram. */
const isHistogram = (line: LineCounts, { kernel }: CountedKernel): boolean =>
  line.space === 'global' &&
  line.access === 'atomic' &&
  line.strideBytes === undefined &&
  line.lanes >= 4 * line.requests &&
  lanesPerLaunch(line, kernel) >= leastQueuedAtomics;

/** Swapping would only move the fault if some access is contiguous now, as in a transpose. */
function swapIfItHelps(line: LineCounts, { profile, kernel, lines }: CountedKernel): Change | undefined {
  const isContiguous = ({ space, strideBytes = 0, transactions, idealTransactions }: LineCounts): boolean =>
    space === 'global' && strideBytes > 0 && transactions < 2 * idealTransactions;
  const isFlat = (kernel.geometry?.threads[1] ?? 1) === 1;
  if (isFlat || !kernel.place || lines.some(isContiguous)) return undefined;
  return swappedAxes(profile, kernel.place, line);
}

const sparseSectors: LineRule = (line, within) => {
  const used = line.idealTransactions / line.transactions;
  const share = wastedShare(line, within);
  if (line.space !== 'global' || used > 0.5 || share < leastWastedShare) return undefined;
  if (isHistogram(line, within)) return undefined;
  // Two rows of a 16 × 16 block that each share one value take two sectors, and no layout would do better.
  if (line.transactions - line.idealTransactions < 2 * line.requests) return undefined;
  const isRead = line.access === 'load';
  const { strideBytes } = line;
  // In a narrow block the first two lanes may be neighbours, and the warp's rows lie apart.
  const isStrided =
    strideBytes !== undefined &&
    strideBytes * warpLanes > 32 * (line.idealTransactions / line.requests) * 1.5;
  const why = isStrided
    ? `neighbouring threads ${isRead ? 'read' : 'write'} ${countOf(strideBytes, 'byte')} apart`
    : "a warp's addresses lie far apart";
  return {
    rule: isRead ? 'uncoalesced' : 'scatteredWrites',
    title: isRead ? 'Uncoalesced reads' : 'Scattered writes',
    share,
    evidence: [
      ['measured', `${subject(line)} uses ${formatExactShare(used)} of each sector: ${why}.`],
      measured(line),
    ],
    change:
      (isStrided && swapIfItHelps(line, within)) ||
      (isRead
        ? changes[strideBytes === undefined ? 'sortedGather' : 'contiguousReads']
        : changes.contiguousWrites),
  };
};

const bankConflicts: LineRule = (line, within) => {
  const ways = line.transactions / line.idealTransactions;
  const share = wastedShare(line, within);
  if (line.space !== 'shared' || ways < 1.5 || share < leastWastedShare) return undefined;
  const { strideBytes } = line;
  const apart = strideBytes ? `neighbouring threads are ${countOf(strideBytes, 'byte')} apart, so ` : '';
  return {
    rule: 'bankConflicts',
    title: 'Bank conflicts in shared memory',
    share,
    evidence: [
      [
        'measured',
        `${subject(line)} takes ${formatRatio(ways)} turns for one: ${apart}several threads need the same bank.`,
      ],
      measured(line),
    ],
    change: (strideBytes && paddedRows(within.profile, line)) || changes.neighbouringWords,
  };
};

/** It goes by the loads, since one lane that stores a warp's result is no fault. */
const idleLanes: LineRule = (line, { kernel, lines }) => {
  // The lanes that a block lacks are another rule's.
  const threads = productOf(kernel.geometry?.threads ?? [warpLanes]);
  const available = threads / Math.ceil(threads / warpLanes);
  const active = line.lanes / line.requests;
  if (line.access !== 'load' || active > available / 2) return undefined;
  const onLine = lines.filter((other) => other.file === line.file && other.line === line.line);
  const share = (sumOf(onLine, 'requests') - sumOf(onLine, 'lanes') / available) / sumOf(lines, 'requests');
  if (share < 0.4) return undefined;
  return {
    rule: 'idleLanes',
    title: 'Most lanes are idle',
    share,
    evidence: [
      [
        'measured',
        `${subject(line)} runs with ${formatRatio(active)} of a warp's ${String(warpLanes)} lanes, on average.`,
      ],
      [
        'inferred',
        `A warp takes as long for one lane as for all, so ${formatShare(share)} of the kernel's requests could be saved.`,
      ],
    ],
    change: changes.packedLanes,
  };
};

const contendedAtomics: LineRule = (line, { kernel, lines }) => {
  const perLaunch = lanesPerLaunch(line, kernel);
  if (line.access !== 'atomic' || line.strideBytes !== 0 || perLaunch < leastQueuedAtomics) return undefined;
  if (line.lanes < (line.requests * warpLanes) / 2) return undefined;
  const queued = line.lanes - line.requests;
  return {
    rule: 'contendedAtomics',
    title: 'Atomics queue at one address',
    share: queued / (queued + sumOf(lines, 'transactions')),
    evidence: [
      [
        'measured',
        `${subject(line)} makes ${formatCount(perLaunch)} atomics in a launch, and neighbouring threads use the same address.`,
      ],
      ['inferred', 'They take turns, unless the compiler has combined them, as it can for integers.'],
    ],
    change: changes.sumFirst,
  };
};

const globalAtomics: LineRule = (line, within) => {
  const { kernel, lines } = within;
  // The L2 cache carries out each lane's atomic by itself, also where lanes share a sector.
  const share = line.lanes / (line.lanes - line.transactions + sumOf(lines, 'transactions'));
  if (!isHistogram(line, within) || share < 0.25) return undefined;
  return {
    rule: 'globalAtomics',
    title: 'Counting in global memory',
    share,
    evidence: [
      [
        'measured',
        `${subject(line)} makes ${formatCount(lanesPerLaunch(line, kernel))} atomics in global memory in a launch, at addresses that vary.`,
      ],
      ['inferred', 'Each is a trip to the L2 cache, where those for the same counter take turns.'],
    ],
    change: changes.countInBlock,
  };
};

const localArray: LineRule = (line, { profile, lines }) => {
  const local = lines.filter(({ space }) => space === 'local');
  const share = sumOf(local, 'transactions') / sumOf(lines, 'transactions');
  const isBusiest = line.space === 'local' && local.every((other) => other.transactions <= line.transactions);
  if (!isBusiest || share < 0.5) return undefined;
  const traffic: Evidence = ['measured', `Local memory takes ${formatShare(share)} of the kernel's traffic.`];
  // The array is then the math library's, inlined on the user's line.
  if (/\b(sin|cos|tan|sincos)f?\s*\(/.test(codeOf(textAt(profile, line) ?? '')))
    return {
      rule: 'largeAngles',
      title: 'Sines of large angles',
      share,
      evidence: [
        traffic,
        [
          'inferred',
          'From about 100,000 radians on, sinf, cosf and tanf take a slow path through local memory.',
        ],
      ],
      change: changes.smallAngles,
    };
  return {
    rule: 'localArray',
    title: "A thread's array lies in memory",
    share,
    evidence: [
      traffic,
      measured(line),
      ['inferred', 'Registers cannot be indexed by a variable, so such an array is kept in device memory.'],
    ],
    change: changes.constantIndices,
  };
};

/** At most one finding of each rule for a line. */
export function lineFindings(profile: Profile, kernel: Kernel): Finding[] {
  const lines = profile.lines.filter((line) => line.kernel === kernel.name && line.requests > 0);
  const findings = new Map<string, Finding>();
  for (const rule of [sparseSectors, bankConflicts, idleLanes, contendedAtomics, globalAtomics, localArray])
    for (const line of lines) {
      const outcome = rule(line, { profile, kernel, lines });
      if (!outcome) continue;
      const { share, ...found } = outcome;
      const key = JSON.stringify([found.rule, line.file, line.line]);
      const costMs = share * totalMsOfKernel(kernel);
      if (costMs > (findings.get(key)?.costMs ?? -1))
        findings.set(key, {
          ...found,
          costMs,
          kernel: kernel.name,
          place: { file: line.file, line: line.line },
        });
    }
  return [...findings.values()];
}
