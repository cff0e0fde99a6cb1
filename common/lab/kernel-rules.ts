// Why the longest kernel is slower than it could be.
import { countOf, formatBytes, formatCount, formatDuration, formatShare } from '../units';
import { betterKernel, defaultGeometry, type Evidence, type Facts, type Rule } from './finding';
import { warpLanes } from './occupancy';
import { describeUse } from './speed-of-light';

/** Memory is read and written in pieces of this size. */
const sectorBytes = 32;
const limitShare = 0.7;

const timed = ({ main }: Facts): Evidence => [
  'measured',
  main.memoryShare === undefined
    ? `${main.kernel.name}: ${formatDuration(main.ms)}.`
    : `${describeUse(main)}.`,
];
/** Data that fits in a cache can be read faster than the memory ceiling, which is then no limit. */
function shareOfLimit({ main, device }: Facts): number {
  const isCached = main.kernel.bytes < Number(device.limits.cacheBytes ?? 64 << 20);
  return Math.max(isCached ? 0 : (main.memoryShare ?? 0), main.arithmeticShare ?? 0);
}
/** A kernel that is little more than its launches, or near a ceiling, has nothing to gain. */
const hasRoom = (facts: Facts): boolean => facts.excessMs > facts.main.ms / 2;

const tooFewBlocks: Rule = (facts) => {
  const { filling, excessMs, isHandSet } = facts;
  if (!filling || filling.blocks > filling.multiprocessors / 2 || !hasRoom(facts)) return undefined;
  // A short kernel's own choice of few blocks means that it has no more work to share out.
  if (facts.main.ms < (isHandSet ? 10 : 100) * facts.launchMs * facts.main.kernel.launches) return undefined;
  const { blocks, multiprocessors, idleMultiprocessors } = filling;
  const spread = { blocks: String(4 * multiprocessors), threads: String(warpLanes) };
  return {
    title: 'Too few blocks for the card',
    costMs: (excessMs * idleMultiprocessors) / multiprocessors,
    evidence: [
      timed(facts),
      [
        'measured',
        `It was launched as ${countOf(blocks, 'block')}, on ${countOf(multiprocessors, 'multiprocessor')}.`,
      ],
      [
        'inferred',
        `A block runs on one multiprocessor, so ${formatCount(idleMultiprocessors)} had nothing to do.`,
      ],
    ],
    fix:
      facts.defaultBlocks > blocks
        ? defaultGeometry
        : isHandSet
          ? { label: 'Launch many small blocks', options: spread }
          : betterKernel,
  };
};

const partialWarp: Rule = ({ filling, main }) => {
  if (!filling || filling.threads % warpLanes === 0) return undefined;
  const whole = Math.ceil(filling.threads / warpLanes) * warpLanes;
  return {
    title: 'The block is no multiple of the warp',
    costMs: main.ms * (1 - filling.threads / whole),
    evidence: [
      ['measured', `A block has ${countOf(filling.threads, 'thread')}.`],
      [
        'inferred',
        `Threads run in warps of ${String(warpLanes)}, so it takes the place of ${formatCount(whole)}.`,
      ],
    ],
    fix: { label: `Use ${String(whole)} threads`, options: { threads: String(whole) } },
  };
};

const lowOccupancy: Rule = (facts) => {
  const { filling, isHandSet, excessMs, main, launchMs } = facts;
  // A kernel's own geometry may trade occupancy for registers on purpose.
  if (
    !filling ||
    filling.reached >= (isHandSet ? 0.3 : 0.1) ||
    filling.idleMultiprocessors > 0 ||
    !hasRoom(facts)
  )
    return undefined;
  if (main.ms < 10 * launchMs * main.kernel.launches || (main.kernel.declared?.irregular && !isHandSet))
    return undefined;
  const limiter = filling.waves < 1 ? 'the size of the grid' : filling.limiter;
  return {
    title: `Low occupancy, limited by ${limiter}`,
    costMs: excessMs * (0.5 - filling.reached),
    evidence: [
      timed(facts),
      [
        'measured',
        `It takes ${countOf(main.kernel.registers ?? 0, 'register')} and ${formatBytes(main.kernel.sharedBytes ?? 0)} of shared memory, and its grid fills ${formatShare(filling.reached)} of the card's threads.`,
      ],
      ['inferred', 'Too few warps are left to run while others wait for memory.'],
    ],
    fix: isHandSet ? defaultGeometry : betterKernel,
  };
};

const deviceHeap: Rule = (facts) =>
  facts.main.kernel.declared?.deviceHeap && hasRoom(facts)
    ? {
        title: 'The kernel allocates memory',
        costMs: facts.excessMs,
        evidence: [
          timed(facts),
          ['declared', 'Its threads call new and delete.'],
          ['inferred', 'They queue for the one device heap, which also limits how many can run.'],
        ],
        fix: betterKernel,
      }
    : undefined;

const uncoalesced: Rule = (facts) => {
  const { strideBytes = 0, accessBytes = 0 } = facts.main.kernel.declared ?? {};
  const used = accessBytes / Math.min(strideBytes, sectorBytes);
  if (!(used <= 0.5) || !hasRoom(facts)) return undefined;
  return {
    title: 'Uncoalesced reads',
    costMs: facts.excessMs * (1 - used),
    evidence: [
      timed(facts),
      [
        'declared',
        `Each thread reads ${formatBytes(accessBytes)}, and its neighbour reads ${formatBytes(strideBytes)} further on.`,
      ],
      [
        'inferred',
        `Memory comes in sectors of ${String(sectorBytes)} bytes, so a warp uses ${formatShare(used)} of what it fetches.`,
      ],
    ],
    fix: betterKernel,
  };
};

const scatteredWrites: Rule = (facts) => {
  const { scatterBytes = 0 } = facts.main.kernel.declared ?? {};
  if (scatterBytes < sectorBytes || !hasRoom(facts)) return undefined;
  return {
    title: 'Scattered writes',
    costMs: facts.excessMs * (1 - 1 / warpLanes),
    evidence: [
      timed(facts),
      ['declared', `Neighbouring threads write ${formatBytes(scatterBytes)} apart, in the main loop.`],
      ['inferred', `Each write of a warp takes ${String(warpLanes)} trips to memory instead of one.`],
    ],
    fix: betterKernel,
  };
};

const rereading: Rule = (facts) => {
  const { main, excessMs } = facts;
  const { passes = 1 } = main.kernel.declared ?? {};
  // An iteration takes a few passes by its nature.
  if (passes < 8 || main.memoryShare === undefined || !hasRoom(facts)) return undefined;
  const readingMs = passes * main.memoryShare * main.ms;
  return {
    title: 'The input is read many times over',
    costMs: Math.min(excessMs / 2, readingMs),
    evidence: [
      timed(facts),
      ['declared', `It reads its input ${formatCount(passes)} times.`],
      [
        'inferred',
        `Where the caches do not hold it, that takes ${formatDuration(readingMs)} at the memory ceiling.`,
      ],
    ],
    fix: betterKernel,
  };
};

export const kernelRules = {
  tooFewBlocks,
  partialWarp,
  lowOccupancy,
  deviceHeap,
  uncoalesced,
  scatteredWrites,
  rereading,
};

/** For a kernel that no other rule explains. */
export const underCeiling: Rule = (facts) => {
  const { main, launchMs, isHandSet } = facts;
  const { memoryShare = 1, arithmeticShare = 0, kernel } = main;
  if (
    memoryShare > 0.25 ||
    arithmeticShare > memoryShare ||
    kernel.declared?.irregular ||
    main.ms < 10 * launchMs * kernel.launches
  )
    return undefined;
  return {
    title: 'Bandwidth far under the ceiling',
    costMs: facts.excessMs,
    evidence: [
      timed(facts),
      ['inferred', 'It has more to read than to compute, so too few of its reads are in flight at once.'],
    ],
    fix: isHandSet ? defaultGeometry : betterKernel,
  };
};

export const atLimit: Rule = (facts) =>
  shareOfLimit(facts) >= limitShare
    ? {
        title: 'This kernel is at the limit',
        costMs: 0,
        evidence: [
          timed(facts),
          [
            'inferred',
            `No kernel for this job could be over ${Math.max(1, 1 / shareOfLimit(facts)).toFixed(2)} times as fast here.`,
          ],
        ],
      }
    : undefined;
