// The rules of advice, on runs that were recorded on a GPU.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { adviceFootnote, adviceOn, describeGain, optionsAfter } from '../../common/lab/advice';
import { describeOccupancyShares, fillingOf } from '../../common/lab/occupancy';
import { ceilingsSeenIn, describeUse, kernelUses } from '../../common/lab/speed-of-light';
import { parseRecord } from '../../common/records/parse-record';

const folder = new URL('../../assets/recorded/', import.meta.url);
const recorded = (name) => parseRecord(readFileSync(new URL(`${name}.json`, folder), 'utf8'), name);
const fixture = (name) =>
  parseRecord(readFileSync(new URL(`../fixtures/advice/${name}.json`, import.meta.url), 'utf8'), name);
const rulesOf = (record) => adviceOn(record).map(({ rule }) => rule);

test.each([
  ['argmax', ['uncoalesced']],
  ['circle', ['manySmall']],
  ['subsets', ['deviceHeap']],
  ['adjacency', ['tooFewBlocks']],
  ['splits', ['tooFewBlocks', 'scatteredWrites']],
])('the top finding on the first attempt at %s names its cause, and has a fix', (operation, leading) => {
  const findings = adviceOn(recorded(`${operation}-first-attempt`));
  expect(findings.slice(0, leading.length).map(({ rule }) => rule)).toEqual(leading);
  expect(findings[0].fix).toBeDefined();
});

describe('runs that were made to show one finding', () => {
  test.each([
    'partialWarp',
    'lowOccupancy',
    'copiesDominate',
    'noOverlap',
    'rereading',
    'underCeiling',
    'tooSmall',
  ])('%s', (rule) => {
    expect(rulesOf(fixture(rule))).toContain(rule);
  });

  test('a large, tuned run is at the limit, and has no other finding', () => {
    expect(rulesOf(fixture('atLimit'))).toEqual(['atLimit']);
  });
});

test("findings are in order of cost, say where their evidence comes from, and ignore the variant's name", () => {
  const records = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .map((name) => recorded(name.replace('.json', '')));
  for (const record of records.filter(({ study }) => !study)) {
    const findings = adviceOn(record);
    const costs = findings.map(({ costMs }) => costMs);
    expect(costs).toEqual(costs.toSorted((a, b) => b - a));
    for (const { evidence } of findings) expect(evidence[0][0]).toBe('measured');
    const withoutFixes = (list) => list.map((finding) => ({ ...finding, fix: undefined }));
    const renamed = { ...record, variant: 'other', options: { ...record.options, variant: 'other' } };
    expect(withoutFixes(adviceOn(renamed))).toEqual(withoutFixes(findings));
  }
});

test('a fix keeps the other options, and clears those that it empties', () => {
  const record = recorded('circle-first-attempt');
  const options = optionsAfter(record, adviceOn(record)[0].fix);
  expect(options).toMatchObject({ variant: 'tuned', resident: true });
  expect(options).not.toHaveProperty('threads');
  expect(describeGain({ kernelMs: 8, wallMs: 9 }, { kernelMs: 2, wallMs: 18 })).toBe(
    'kernel 8 ms → 2 ms (4.00× faster), wall 9 ms → 18 ms (2.00× slower)',
  );
});

test('one block leaves all other multiprocessors idle', () => {
  const { kernels, device } = recorded('adjacency-first-attempt');
  expect(fillingOf(kernels[0], device.limits)).toMatchObject({
    blocks: 1,
    idleMultiprocessors: device.limits.multiprocessors - 1,
  });
});

test('the two measures of occupancy each have their name', () => {
  const { kernels, device } = recorded('adjacency-first-attempt');
  expect(describeOccupancyShares(fillingOf(kernels[0], device.limits))).toMatch(
    /^Occupancy: \d+% possible, <?1% with this grid\.$/,
  );
});

test('no copy is faster than the ceiling that is shown beside it', () => {
  const record = fixture('copiesDominate');
  record.device.ceilings.copyIn = 1e9;
  const { copyIn } = ceilingsSeenIn(record);
  for (const { bytes, startMs, endMs } of record.spans.filter(({ kind }) => kind === 'h2d'))
    expect((1000 * bytes) / (endMs - startMs)).toBeLessThanOrEqual(copyIn);
});

test('a kernel is held against the ceiling of its own precision', () => {
  const record = fixture('atLimit');
  const wordsFor = (float32) => {
    const kernels = record.kernels.map((kernel) => ({ ...kernel, declared: { float32 } }));
    return describeUse(kernelUses({ ...record, kernels })[0]);
  };
  expect(wordsFor(true)).toMatch(/float32 ceiling$/);
  expect(wordsFor(false)).toMatch(/float64 ceiling$/);
  expect(wordsFor(undefined)).toMatch(/memory ceiling$/);
});

test('a kernel that reads from the cache says so, apart from its share of arithmetic', () => {
  const kernel = { name: 'scan', declared: { float32: true } };
  expect(describeUse({ kernel, ms: 2, memoryShare: 1.5, arithmeticShare: 0.04, fitsCache: true })).toBe(
    'scan: 2 ms, faster than memory (its data fits in the cache) and at 4% of the float32 ceiling',
  );
});

test('on a card that is slow in float64, it says so, and whether the CPU would be faster', () => {
  const record = fixture('atLimit');
  const { ceilings } = record.device;
  const float64 = ceilings.float32 / 64;
  // The kernel at half of that ceiling and a tenth of the memory's.
  const seconds = kernelUses(record)[0].ms / 1000;
  const work = { operations: 0.5 * float64 * seconds, bytes: 0.1 * ceilings.memory * seconds };
  const findingWith = (changed, float32 = false) =>
    adviceOn({
      ...record,
      device: { ...record.device, ceilings: { ...ceilings, ...changed } },
      kernels: record.kernels.map((each) => ({ ...each, ...work, declared: { ...each.declared, float32 } })),
    }).find(({ rule }) => rule === 'slowFloat64');
  const verdictWith = (cpuFloat64) => {
    const { evidence, fix } = findingWith({ float64, cpuFloat64 });
    return [/probably be \w+|may be faster/.exec(evidence.at(-1)[1])[0], fix?.options.backend];
  };
  expect(verdictWith(2 * float64)).toEqual(['probably be faster', 'cpu']);
  expect(verdictWith(float64 / 2)).toEqual(['probably be slower', undefined]);
  expect(verdictWith(undefined)).toEqual(['may be faster', 'cpu']);
  expect(findingWith({ float64 }, true)).toBeUndefined();
  expect(findingWith({})).toBeUndefined();
});

test('a long copy in that the kernels hide is not blamed for the copy out', () => {
  const record = fixture('atLimit');
  const spans = [
    ['h2d', 'in', 0, 10],
    ['kernel', record.kernels[0].name, 3, 10],
    ['d2h', 'out', 10, 18],
  ].map(([kind, name, startMs, endMs]) => ({ kind, name, startMs, endMs, stream: 0, bytes: 1e8 }));
  const totals = { wallMs: 18, h2dMs: 10, kernelMs: 7, d2hMs: 8 };
  expect(adviceOn({ ...record, spans, totals }).find(({ rule }) => rule === 'copiesDominate')).toMatchObject({
    title: 'Copying the result out takes longer than the kernels',
    costMs: 8,
    fix: undefined,
  });
});

describe('a kernel of which only the name is known', () => {
  const bare = (record) =>
    parseRecord(
      JSON.stringify({
        ...record,
        kernels: record.kernels.map(({ name, launches }) => ({ name, launches })),
      }),
      'bare',
    );

  test.each(['atLimit', 'underCeiling', 'lowOccupancy', 'rereading', 'partialWarp', 'tooSmall'])(
    'is not given the finding %s, and is not called fine',
    (rule) => {
      const record = bare(fixture(rule));
      expect(rulesOf(record)).not.toContain(rule);
      expect(adviceFootnote(record)).toMatch(/^Not checked for .*whether its reads are coalesced/);
      expect(JSON.stringify(adviceOn(record))).not.toMatch(/NaN|undefined|null/);
    },
  );
});
