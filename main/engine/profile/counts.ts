// Adds up the counters that the tracer logged, by kernel and source line.
import type { LineCounts, Place } from '../../../common/records/profile';
import { problemIn, readLogs } from '../../formats/traces/log-lines';
import type { Site } from './ptx/instrument';
import { counterNames, strideLimit, wordsPerSite } from './ptx/probe';

export type PlacedSite = Pick<Site, 'space' | 'access'> & Place;
type Counters = Record<(typeof counterNames)[number], number>;

export interface Counts {
  /** By the kernel's symbol. */
  kernels: Map<string, { launches: number; lines: Line[] }>;
  problems: string[];
}

type CountedSite = [PlacedSite, Counters];
type Line = Omit<LineCounts, 'kernel'>;

const wasteOf = ({ transactions, idealTransactions }: Counters): number => transactions - idealTransactions;

/**
 * The accesses of a line may differ, as in `a[row * n + k] * b[k * n + column]`. Those that waste the most then
 * speak for it, since they are the ones to mend.
 */
function strideOf(sites: Counters[]): number | undefined {
  const mostWaste = Math.max(...sites.map(wasteOf));
  const telling = sites.filter((site) => wasteOf(site) >= mostWaste / 10);
  const most = Math.max(...telling.map(({ mostStride }) => mostStride));
  const least = strideLimit - Math.max(...telling.map(({ leastStride }) => leastStride));
  return most === least ? most : undefined;
}

function linesOf(sites: CountedSite[]): Line[] {
  const lines = new Map<string, [PlacedSite, Counters[]]>();
  for (const [site, counters] of sites) {
    const key = JSON.stringify([site.file, site.line, site.space, site.access]);
    if (!lines.get(key)?.[1].push(counters)) lines.set(key, [site, [counters]]);
  }
  return [...lines.values()].map(([site, own]) => {
    const sum = (name: keyof Counters): number => own.reduce((total, each) => total + each[name], 0);
    const strideBytes = strideOf(own);
    return {
      ...{ ...site, requests: sum('requests'), lanes: sum('lanes') },
      ...{ transactions: sum('transactions'), idealTransactions: sum('idealTransactions') },
      ...(strideBytes !== undefined && { strideBytes }),
    };
  });
}

/** `sites` has those of each module. */
export async function readCounts(folder: string, sites: PlacedSite[][]): Promise<Counts> {
  const sums = new Map<string, { launches: number; sites: Map<string, CountedSite> }>();
  const problems = new Set<string>();
  // The words of a launch come before the line that names its kernel.
  let pending: { process: number; words: number[][] } = { process: 0, words: [] };

  function addLaunch(symbol: string): void {
    const kernel = sums.get(symbol) ?? { launches: 0, sites: new Map<string, CountedSite>() };
    sums.set(symbol, kernel);
    kernel.launches++;
    for (const [module = 0, word = 0, value = 0] of pending.words.splice(0)) {
      const at = (Math.floor(word / wordsPerSite) - 1) % (sites[module]?.length ?? 0);
      const [site, name] = [sites[module]?.[at], counterNames[word % wordsPerSite]];
      if (!site || !name) {
        problems.add('the program wrote over the counters');
        continue;
      }
      const key = [module, at].join();
      const [, counters] = kernel.sites.get(key) ?? [
        site,
        Object.fromEntries(counterNames.map((each) => [each, 0])) as Counters,
      ];
      kernel.sites.set(key, [site, counters]);
      counters[name] = name.endsWith('Stride') ? Math.max(counters[name], value) : counters[name] + value;
    }
  }

  await readLogs(folder, (process, kind, fields) => {
    if (process !== pending.process) pending = { process, words: [] };
    if (kind === 'word') pending.words.push(fields.map(Number));
    else if (kind === 'counted') addLaunch(fields[0] ?? '');
    else problems.add(problemIn(kind, fields) ?? fields[0] ?? kind);
  });
  const kernels = [...sums].map(
    ([symbol, own]) => [symbol, { launches: own.launches, lines: linesOf([...own.sites.values()]) }] as const,
  );
  return { kernels: new Map(kernels), problems: [...problems] };
}
