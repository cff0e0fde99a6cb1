// For each operation, a short first attempt at it and the steps that make it faster. The kernels are in assets/starters.
import type { Dtype } from '../dtypes';

/** A buffer that starts as zeros. */
interface Zeros {
  name: string;
  dtype: Dtype;
  size: string;
}

export interface Step {
  /** What sets it apart from the step before. */
  title: string;
  launch: string;
  options: Record<string, string>;
  /** Buffers that the kernels need besides the data and the answer. */
  scratch?: Zeros[];
  /** What holds it back, which the next step mends. */
  flaw?: {
    /** Text that only the line to blame has. */
    line: string;
    why: string;
    /** The rule with which the step's own profile finds it. Some flaws are seen only by reading the code. */
    finding?: string;
    /** The rules of advice that find the same flaw in the operation's slow variants. */
    rules: string[];
  };
}

export interface Ladder {
  /** For the operation's generator, which makes the buffer `data`, and for the operation. */
  sizes: Record<string, string>;
  dtype: Dtype;
  parameters: Record<string, string>;
  /** The buffer that must end up equal to these columns of the operation's table. */
  answer: Zeros & { table: string; columns: string[] };
  steps: Step[];
}

const rowArgmax = 'rowArgmax<<<blocks, threads>>>(data, data_rows, data_columns, best);';
const circleArguments = '(double2*)data, fits_rows, data_rows / fits_rows, fits';
const fitAll = `fitAll(blocks, threads, ${circleArguments}, hasMoved);`;
const hasMoved: Zeros = { name: 'hasMoved', dtype: 'int32', size: '1' };
const fitCircles = `fitCircles<<<blocks, threads>>>(${circleArguments});`;
const leastOfEachSize = 'leastOfEachSize<<<predictors, 32>>>(rss, least);';
const fitSubsets = `fitSubsets<<<blocks, threads>>>(data, data_rows, rss);\n${leastOfEachSize}`;
const rss: Zeros = { name: 'rss', dtype: 'float64', size: '1024' };
const countNeighbours = 'countNeighbours<<<blocks, threads>>>(data, data_rows, 4, degrees);';
const countLeft = 'countLeft<<<blocks, threads>>>(data, data_rows, left);';

export const ladders: Record<string, Ladder> = {
  argmax: {
    sizes: { rows: '2048', columns: '8192' },
    dtype: 'float32',
    parameters: {},
    answer: { name: 'best', dtype: 'int32', size: 'data_rows', table: 'extrema', columns: ['index'] },
    steps: [
      {
        title: 'One thread for each row',
        launch: rowArgmax,
        options: { blocks: '16', threads: '128' },
        flaw: {
          line: 'float value = data[',
          why: 'Neighbouring threads read a whole row apart, so a warp uses 4 bytes of each 32 that it fetches. And 2,048 threads cannot fill a GPU.',
          finding: 'uncoalesced',
          rules: ['uncoalesced', 'tooFewBlocks', 'lowOccupancy'],
        },
      },
      {
        title: 'One warp for each row',
        launch: rowArgmax,
        options: { blocks: '512', threads: '128' },
        flaw: {
          line: 'float value = data[',
          why: 'A thread asks for only 4 bytes at a time, so few bytes are on their way from memory at once.',
          rules: ['underCeiling'],
        },
      },
      { title: 'Four values in each read', launch: rowArgmax, options: { blocks: '512', threads: '128' } },
    ],
  },
  circle: {
    sizes: { circles: '1024', points: '256', arc: '150', noise: '0.1' },
    dtype: 'float64',
    parameters: {},
    answer: { name: 'fits', dtype: 'float64', size: '1024,3', table: 'circles', columns: ['cx', 'cy', 'r'] },
    steps: [
      {
        title: 'One thread for each circle',
        launch: fitAll,
        options: { blocks: '8', threads: '128', tolerance: '1e-7' },
        scratch: [hasMoved],
        flaw: {
          line: 'double2 at = points[',
          why: "Neighbouring threads read a whole circle apart. Each works through all of its circle's points alone, so there is work for only 8 blocks.",
          finding: 'tooFewBlocks',
          rules: ['uncoalesced', 'tooFewBlocks'],
        },
      },
      {
        title: 'One warp for each circle',
        launch: fitAll,
        options: { blocks: '256', threads: '128', tolerance: '1e-7' },
        scratch: [hasMoved],
        flaw: {
          line: 'cudaMemcpy(&goOn',
          why: 'After each iteration the host waits for a flag, and the GPU then waits for the next launch.',
          finding: 'manySmall',
          rules: ['manySmall'],
        },
      },
      {
        title: 'All iterations in one launch',
        launch: fitCircles,
        options: { blocks: '256', threads: '128', tolerance: '1e-7' },
      },
    ],
  },
  subsets: {
    sizes: { rows: '200', predictors: '10' },
    dtype: 'float64',
    parameters: { target: '10', search: 'exhaustive' },
    answer: { name: 'least', dtype: 'float64', size: '10', table: 'models', columns: ['rss'] },
    steps: [
      {
        title: 'Working memory from the heap',
        launch: fitSubsets,
        options: { blocks: '8', threads: '128' },
        scratch: [rss],
        flaw: {
          line: 'new double[',
          why: 'All threads queue for the one device heap.',
          finding: 'deviceHeap',
          rules: ['deviceHeap'],
        },
      },
      {
        title: 'An array of fixed size',
        launch: fitSubsets,
        options: { blocks: '8', threads: '128' },
        scratch: [rss],
        flaw: {
          line: 'for (int row = 0',
          why: 'Each of the 1,024 subsets reads all rows, to add up products that most of the others need too.',
          rules: ['rereading'],
        },
      },
      {
        title: 'The cross-products only once',
        launch: [
          'multiplyColumns<<<predictors + 2, predictors + 2>>>(data, data_rows, products);',
          'fitSubsets<<<blocks, threads>>>(products, rss);',
          leastOfEachSize,
        ].join('\n'),
        options: { blocks: '8', threads: '128' },
        scratch: [rss, { name: 'products', dtype: 'float64', size: '12,12' }],
      },
    ],
  },
  adjacency: {
    sizes: { kind: 'points', rows: '16384', vertices: '0' },
    dtype: 'float64',
    parameters: { threshold: '4', keep: 'nodes' },
    answer: { name: 'degrees', dtype: 'int32', size: 'data_rows', table: 'nodes', columns: ['degree'] },
    steps: [
      {
        title: 'One thread for each point',
        launch: countNeighbours,
        options: { blocks: '64', threads: '256' },
        flaw: {
          line: 'for (int j = 0',
          why: 'One thread goes through all other points, so there is work for only 64 blocks. A block runs on one multiprocessor, and the others stay idle.',
          finding: 'tooFewBlocks',
          rules: ['tooFewBlocks', 'lowOccupancy'],
        },
      },
      {
        title: 'Many threads for each point',
        launch: countNeighbours,
        options: { blocks: '64x16', threads: '256' },
        flaw: {
          line: 'sqrt(squared)',
          why: 'A square root in float64 takes more instructions than the rest of the distance, and the comparison does not need it.',
          rules: ['slowFloat64'],
        },
      },
      { title: 'No square root', launch: countNeighbours, options: { blocks: '64x16', threads: '256' } },
    ],
  },
  splits: {
    sizes: { rows: '400000', features: '16', buckets: '10', order: 'column' },
    dtype: 'float64',
    parameters: { bucket: '16', thresholds: Array.from({ length: 31 }, (_, at) => (at + 1) / 32).join() },
    answer: { name: 'left', dtype: 'int32', size: '16*31*10', table: 'counts', columns: ['left'] },
    steps: [
      {
        title: 'Counters in global memory',
        launch: countLeft,
        options: { blocks: '528', threads: '256' },
        flaw: {
          line: 'atomicAdd(&left',
          why: 'Every count is a trip to global memory, where all threads of the GPU queue at the same 4,960 counters.',
          finding: 'globalAtomics',
          rules: ['scatteredWrites'],
        },
      },
      {
        title: 'Counters in shared memory',
        launch: countLeft,
        options: { blocks: '528', threads: '256' },
        flaw: {
          line: 'atomicAdd(&inBlock',
          why: 'Each value is held against all 31 thresholds, and is counted for every one above it.',
          rules: ['rereading'],
        },
      },
      { title: 'One count for each value', launch: countLeft, options: { blocks: '528', threads: '256' } },
    ],
  },
};

/** A place on a ladder. Steps count from 0. */
export interface StepPlace {
  operation: string;
  step: number;
}

/** What `kernel --starter` calls its files. Those of the first attempt have no number. */
export function filesOfStep({ operation, step }: StepPlace): { source: string; script: string } {
  const number = step === 0 ? '' : `-${String(step + 1)}`;
  return { source: `${operation}${number}.cu`, script: `run${number}.sh` };
}

export const stepWithSource = (name: string): StepPlace | undefined =>
  Object.entries(ladders)
    .flatMap(([operation, { steps }]) => steps.map((_, step) => ({ operation, step })))
    .find((place) => filesOfStep(place).source === name);

/** The step whose code shows what that rule found in a run of the operation. */
export function stepShowing(operation: string, rule: string): StepPlace | undefined {
  const step = ladders[operation]?.steps.findIndex(({ flaw }) => flaw?.rules.includes(rule)) ?? -1;
  return step < 0 ? undefined : { operation, step };
}

/** The data is about as large as an L2 cache, so a warm one would favour whatever was timed right after it. */
const timing = { cache: 'cold' };

export const optionsOfStep = ({ options }: Step): Record<string, string> => ({ ...options, ...timing });

/** The options of a sweep that times the tuned kernel as a starter is timed: on resident data, by the median. */
export const markToBeat = ({ parameters }: Ladder): Record<string, string> => ({
  ...parameters,
  ...{ blocks: 'auto', threads: 'auto', ...timing },
});
