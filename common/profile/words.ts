// Sentences about a profile, the same in the window, on the command line and in a report.
import type { LineCounts, Place, Program } from '../records/profile';
import type { Kernel, ProfileRecord } from '../records/run-record';
import { joinWords } from '../shell-words';
import { describeSplit } from '../time-split';
import { countOf, formatCount, formatDuration, formatShare } from '../units';
import { rangeOfWork, workOf } from './tracks';

export const totalMsOfKernel = ({ times }: Kernel): number => times?.totalMs ?? 0;

export const launchesOf = (count: number): string => `${formatCount(count)} launch${count === 1 ? '' : 'es'}`;

export const describePlace = ({ file, line }: Place): string => (line > 0 ? `${file}:${String(line)}` : file);

export const commandLineOf = (program: Program): string => joinWords([program.path, ...program.arguments]);

/** A share in up to three digits, since 12.5% says "one in eight" where 13% does not. */
export const formatExactShare = (share: number): string => `${String(Number((100 * share).toPrecision(3)))}%`;

export const formatRatio = (ratio: number): string => String(Number(ratio.toPrecision(3)));

/** The kernels are in order, longest first. */
export function describeKernels(kernels: Kernel[]): string {
  const [longest] = kernels;
  if (!longest) return 'No kernel ran.';
  const launches = launchesOf(kernels.reduce((sum, kernel) => sum + kernel.launches, 0));
  const totalMs = kernels.reduce((sum, kernel) => sum + totalMsOfKernel(kernel), 0);
  if (kernels.length === 1) return `${longest.name} took ${formatDuration(totalMs)}, in ${launches}.`;
  const share = formatShare(totalMsOfKernel(longest) / totalMs);
  return `${countOf(kernels.length, 'kernel')} took ${formatDuration(totalMs)} in ${launches}, ${share} of it in ${longest.name}.`;
}

export function describeTarget({ profile: { target }, input, device }: ProfileRecord): string {
  const what = target.kind === 'trace' ? `Trace ${input.name}` : joinWords([input.name, ...target.arguments]);
  return [what, device.name].filter(Boolean).join(' · ');
}

/** What comes before the first work is said apart, or else it would be nearly all of a short program. */
export function describeWork(record: ProfileRecord): string {
  const [work, before] = [workOf(record), rangeOfWork(record.spans)?.startMs ?? 0];
  const isWorthSaying = before > work.totals.wallMs / 10;
  return describeSplit(work) + (isWorthSaying ? `, after ${formatDuration(before)} of start-up` : '');
}

export function describeCheck({ profile: { errors } }: ProfileRecord): string | undefined {
  if (!errors) return undefined;
  if (errors.length === 0) return 'compute-sanitizer found no memory error.';
  return `compute-sanitizer found ${countOf(errors.length, 'kind')} of error.`;
}

export function describeCounts(counts: LineCounts): string {
  const { space, access, requests, lanes, transactions, idealTransactions } = counts;
  const unit = space === 'shared' ? 'wavefront' : 'sector';
  return `${countOf(requests, `${space} ${access}`)} of ${formatRatio(lanes / requests)} lanes took ${countOf(transactions, unit)}, where ${formatCount(idealTransactions)} would do`;
}
