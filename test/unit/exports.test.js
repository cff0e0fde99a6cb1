import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { displayText, tableOf } from '../../main/core/table';
import { tableWriter } from '../../main/formats/write/table-writer';
import { chromeTrace, streamTracks } from '../../main/formats/write/chrome-trace';
import { writeFile } from '../../main/formats/write/write-file';
import { failureOf } from '../support/engine';
import { scratchFolder } from '../support/files';
import { askPython, pythonHas } from '../support/python';

const scratch = scratchFolder();
const table = tableOf(
  'awkward',
  [
    { big: 2n ** 63n - 1n, small: Math.fround(0.1), label: '=1+1' },
    { big: -(2n ** 63n), small: -0, label: 'a,"b"' },
    { big: 0n, small: NaN, label: 'π😀' },
    { big: 7n, small: -Infinity, label: '' },
  ],
  { big: 'int64', small: 'float32', label: 'text' },
);

async function written(name) {
  await tableWriter(scratch.path(name), 'any')(table);
  return scratch.path(name);
}

test('CSV is exact, and a formula stays text', async () => {
  expect(readFileSync(await written('t.csv'), 'utf8').split('\n')).toEqual([
    'big,small,label',
    `9223372036854775807,0.10000000149011612,"'=1+1"`,
    '-9223372036854775808,-0.0,"a,""b"""',
    '0,NaN,π😀',
    '7,-Infinity,',
    '',
  ]);
});

test.skipIf(!pythonHas('numpy'))(
  'NumPy and Python read back the same values from .npy and JSON',
  async () => {
    const script = `
import json, sys, numpy as np
from_json = [(row["big"], float(row["small"]), row["label"]) for row in json.load(open(sys.argv[2]))]
print(json.dumps([repr(np.load(sys.argv[1]).tolist()), repr(from_json), np.load(sys.argv[1]).dtype.names]))`;
    const values = `[(9223372036854775807, 0.10000000149011612, '=1+1'), (-9223372036854775808, -0.0, 'a,"b"'), (0, nan, 'π😀'), (7, -inf, '')]`;
    expect(askPython('-c', script, await written('t.npy'), await written('t.json'))).toEqual([
      values,
      values,
      ['big', 'small', 'label'],
    ]);
  },
);

test('the window shows a float32 in the fewest digits that identify it', () => {
  const shown = [0.1, 16_777_216, 1 / 3, 1e-45, Infinity].map((value) =>
    displayText(Math.fround(value), { dtype: 'float32' }),
  );
  expect(shown).toEqual(['0.1', '16777216', '0.33333334', '1e-45', 'Infinity']);
});

test('a write that fails leaves the earlier file, and no other', async () => {
  const path = scratch.write('kept.csv', 'earlier');
  const before = readdirSync(scratch.folder);
  function* failing() {
    yield 'later';
    throw new Error('stopped');
  }
  expect(await failureOf(writeFile(path, failing()))).toMatchObject({ message: 'stopped' });
  expect(readFileSync(path, 'utf8')).toBe('earlier');
  expect(readdirSync(scratch.folder)).toEqual(before);
  expect(await failureOf(writeFile(scratch.path('no/folder.csv'), ['x']))).toMatchObject({ code: 'output' });
});

test("a trace's slices are in the order of time, whatever their streams", () => {
  const spans = [0, 2, 1, 0].map((stream, at) => ({ name: `${at}`, stream, startMs: at, endMs: at + 1 }));
  const { traceEvents } = JSON.parse(chromeTrace('title', streamTracks(spans)));
  expect(traceEvents.filter(({ ph }) => ph === 'X').map(({ name }) => name)).toEqual(['0', '1', '2', '3']);
});

test('a trace has microseconds, named tracks, and no slices that cross', () => {
  const span = { kind: 'h2d', stream: 2, bytes: 64 };
  const spans = [
    { ...span, name: 'a', startMs: 1, endMs: 2.000002 },
    { ...span, name: 'b', startMs: 2, endMs: 3 },
  ];
  const { traceEvents } = JSON.parse(chromeTrace('title', streamTracks(spans)));
  expect(traceEvents).toContainEqual({
    name: 'thread_name',
    ph: 'M',
    pid: 1,
    tid: 3,
    args: { name: 'copy in' },
  });
  expect(traceEvents.filter(({ ph }) => ph === 'X')).toMatchObject([
    { name: 'a', ts: 1000, dur: 1000.002, tid: 3, args: { bytes: 64 } },
    { name: 'b', ts: 2000.002, dur: 999.998 },
  ]);
});
