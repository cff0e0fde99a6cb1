// The real compiler's output for the example programs. No GPU takes part: test/gpu/profile.test.js runs them.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { adviceOn } from '../../common/lab/advice';
import { ladders } from '../../common/lab/ladders';
import { DeviceCode } from '../../main/engine/profile/compiled';
import { readCounts } from '../../main/engine/profile/counts';
import { build } from '../../main/engine/profile/nvcc';
import { scratchFolder } from '../support/files';
import { madeUpProfile } from '../support/profiles';
import { examplePath, exampleRules, hasNvcc, inRoot, lineWith } from '../support/programs';
import { countersAt, countingMemory, logOf, runWarp } from '../support/warp';

const scratch = scratchFolder();
const run = promisify(execFile);
const accesses = inRoot('test/programs/accesses.cu');
const compiled = new Map();

function folderFor(name) {
  mkdirSync(scratch.path(name));
  return scratch.path(name);
}

async function built(path, card) {
  const folder = folderFor(`${basename(path)}-${card}`);
  return new DeviceCode(await build({ path, folder }, [`-arch=${card}`], folder, {}), folder);
}

/** The device code alone is much quicker than the whole build, which is needed only for its spills. */
async function compile(source) {
  if (source === examplePath('spills')) return built(source, 'sm_75');
  const folder = folderFor(basename(source));
  await run('nvcc', ['-ptx', '-lineinfo', '-arch=sm_75', source, '-o', `${folder}/plain.ptx`]);
  const ptx = readFileSync(`${folder}/plain.ptx`, 'utf8');
  const toolkit = /\.file\s+\d+ "(.*)\/bin\/\.\./.exec(ptx)?.[1] ?? '/none';
  return new DeviceCode({ source, toolkit, modules: [{ ptx }], resources: new Map() }, folder);
}

function codeOf(source) {
  if (!compiled.has(source)) compiled.set(source, compile(source));
  return compiled.get(source);
}

const symbolOf = (code, name) =>
  new RegExp(`\\.entry (_Z\\d+${name}\\w*|${name})\\(`).exec(code.build.modules[0].ptx)[1];

/** The counts of the first block, from its instrumented PTX. `scalars` are the parameters that are no pointers. */
async function firstBlock(code, name, [width, height = 1], scalars = {}) {
  const [{ ptx, sites }] = code.instrumented();
  const [symbol, memory] = [symbolOf(code, name), countingMemory()];
  const parameters = [0, 1, 2, 3].map((at) => [`${symbol}_param_${at}`, scalars[at] ?? 2 ** (33 + at)]);
  for (let first = 0; first < width * height; first += 32) {
    const values = {
      ...Object.fromEntries(parameters),
      ...{
        warpbench_counts_0: countersAt,
        '%smid': first / 32,
        '%ntid.x': width,
        '%ntid.y': height,
        '%ntid.z': 1,
        '%nctaid.x': 1,
      },
      ...{
        '%tid.x': (lane) => (first + lane) % width,
        '%tid.y': (lane) => Math.floor((first + lane) / width),
      },
    };
    runWarp(ptx, symbol, values, memory);
  }
  const folder = folderFor(`${basename(code.build.source)}-${name}`);
  writeFileSync(`${folder}/1.log`, logOf(memory, symbol));
  return (await readCounts(folder, [sites])).kernels.get(symbol).lines;
}

function findingsOf(code, name, lines = [], threads = [256, 1, 1]) {
  const { notes, place, spillBytes } = code.factsOf(symbolOf(code, name));
  // As if 1,000 blocks had done the same.
  const scaled = lines.map((line) => ({
    ...line,
    ...Object.fromEntries(
      ['requests', 'lanes', 'transactions', 'idealTransactions'].map((key) => [key, 1000 * line[key]]),
    ),
    kernel: 'work',
  }));
  return adviceOn(
    madeUpProfile([{}], {
      kernels: {
        work: { place, spillBytes, countedLaunches: 1, geometry: { blocks: [1000, 1, 1], threads } },
      },
      ...{
        lines: scaled,
        notes: notes.map((note) => ({ ...note, kernel: 'work' })),
        sources: code.sources.texts,
      },
    }),
  );
}

describe.skipIf(!hasNvcc)('with nvcc', () => {
  test.concurrent.each(
    [...Object.keys(exampleRules).map(examplePath), accesses].map((path) => [basename(path), path]),
  )('the counted PTX of %s assembles for sm_75 and sm_90', async (name, path) => {
    const code = await codeOf(path);
    // Its two kernels have the same 192 accesses, and take seconds each.
    const [{ ptx, sites }] = code.instrumented(name === 'spills.cu' ? [symbolOf(code, 'tight')] : undefined);
    expect(sites.length).toBeGreaterThan(0);
    const file = scratch.write(`${name}.ptx`, ptx);
    for (const card of ['sm_75', 'sm_90'])
      expect((await run('ptxas', [`-arch=${card}`, '-O1', file, '-o', `${file}.cubin`])).stderr).toBe('');
  });

  test.each([
    ['uncoalesced', ['threadPerRow', [32], { 1: 64, 2: 64 }], ['warpPerRow', [32, 2], { 1: 64, 2: 1024 }]],
    ['scattered-writes', ['direct', [32, 8]], ['paddedTile', [32, 8]]],
    ['bank-conflicts', ['squareTile', [32, 8]], ['paddedTile', [32, 8]]],
    ['idle-lanes', ['everyOtherThread', [256]], ['firstThreads', [256]]],
    ['atomics', ['eachThread', [256]], ['eachWarp', [256]]],
    ['local-array', ['byVariable', [32], { 1: 16 }], ['byConstants', [32], { 1: 16 }]],
    ['device-heap', ['onHeap'], ['inRegisters']],
    ['spills', ['tight'], ['roomy']],
    ['float64', ['doubleConstants'], ['floatConstants']],
  ])('%s gets its finding on its line, and none when mended', async (name, slow, mended) => {
    const code = await codeOf(examplePath(name));
    const found = async ([kernel, ...launch]) =>
      findingsOf(code, kernel, launch.length > 0 ? await firstBlock(code, kernel, ...launch) : []);
    const place = { file: `${name}.cu`, line: lineWith(examplePath(name), '// Slow') };
    const findings = await found(slow);
    expect(findings).toMatchObject([{ rule: exampleRules[name], place }]);
    expect(await found(mended)).toEqual([]);
    const { change, evidence } = findings[0];
    if (name === 'uncoalesced')
      expect(evidence[0][1]).toBe(
        `Line ${place.line} uses 12.5% of each sector: neighbouring threads read 256 bytes apart.`,
      );
    if (name === 'bank-conflicts') expect(change.after).toBe('__shared__ float tile[32][32 + 1];');
    if (name === 'float64') expect(change.after).toBe('x = 0.9f * x + 0.3f;');
  });

  test.each([
    ['argmax', 0, 'rowArgmax', { 1: 2048, 2: 2048 }, '12.5%'],
    ['circle', 0, 'fitCircles', { 1: 1024, 2: 256 }, '50%'],
  ])(
    'the starter of %s reads sparsely on the line that it blames, until the next step',
    async (operation, step, kernel, scalars, used) => {
      const pathOf = (at) => inRoot(`assets/starters/${operation}-${at + 1}.cu`);
      async function sparseReads(at) {
        const code = await codeOf(pathOf(at));
        return findingsOf(code, kernel, await firstBlock(code, kernel, [32], scalars)).filter(
          ({ rule }) => rule === 'uncoalesced',
        );
      }
      const line = lineWith(pathOf(step), ladders[operation].steps[step].flaw.line);
      expect((await sparseReads(step)).map(({ evidence }) => evidence[0][1])).toContainEqual(
        expect.stringContaining(`Line ${line} uses ${used}`),
      );
      expect(await sparseReads(step + 1)).toEqual([]);
    },
  );

  test('a line with a strided and a shared read is told to swap x and y, which mends it', async () => {
    const path = inRoot('test/programs/product.cu');
    async function findingsIn(source) {
      const code = await codeOf(source);
      return findingsOf(code, 'multiply', await firstBlock(code, 'multiply', [32, 2], { 2: 32 }), [32, 2, 1]);
    }
    const [{ evidence, change }] = await findingsIn(path);
    expect(evidence[0][1]).toContain('neighbouring threads read 128 bytes apart');
    expect(change.after).toBe(
      'int row = blockIdx.y * blockDim.y + threadIdx.y;\nint column = blockIdx.x * blockDim.x + threadIdx.x;',
    );
    const mended = readFileSync(path, 'utf8').replace(/^ +/gm, '').replace(change.before, change.after);
    mkdirSync(scratch.path('edited'));
    expect(await findingsIn(scratch.write('edited/swapped.cu', mended))).toEqual([]);
  });

  test("puts an access on the innermost line of the user's own files", async () => {
    const code = await codeOf(accesses);
    const [{ sites }] = code.instrumented();
    const at = (text, space, access) => ({
      file: 'accesses.cu',
      line: lineWith(accesses, text),
      space,
      access,
    });
    expect(new Set(sites.map(({ file }) => file))).toEqual(new Set(['accesses.cu', 'gather.cuh']));
    expect(code.sources.texts.map(({ file }) => file)).toEqual(['accesses.cu', 'gather.cuh']);
    expect(sites).toEqual(
      expect.arrayContaining([
        at('// shared atomic', 'shared', 'atomic'),
        at('// global atomic', 'global', 'atomic'),
        ...['global', 'shared', 'local'].map((space) => at('// generic', space, 'load')),
      ]),
    );
    expect(await firstBlock(code, 'inlined', [32])).toContainEqual(
      expect.objectContaining({
        file: 'gather.cuh',
        line: 4,
        transactions: 12,
        idealTransactions: 4,
        strideBytes: 12,
      }),
    );
    expect(await firstBlock(code, 'predicated', [32])).toMatchObject([{ lanes: 21 }, { lanes: 7 }]);
  });

  test('names what it does not count, and builds the whole program again with the counters in it', async () => {
    const code = await built(accesses, 'sm_90');
    expect(code.factsOf('f').uncounted).toEqual(['cp.async']);
    // The float64 inside sinf is no mistake of the user's.
    expect(findingsOf(code, 'f')).toEqual([]);
    const counted = await code.build.rebuild(
      code.instrumented().map(({ ptx }) => ptx),
      {},
    );
    expect(
      [code.build.output, counted].map((path) => readFileSync(path).includes('warpbench_counts_0')),
    ).toEqual([false, true]);
  });
});
