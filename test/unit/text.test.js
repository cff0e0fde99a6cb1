import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { datasetTable, openDataset } from '../../main/engine/datasets';
import { cancelDuring, failureOf, rowsOf } from '../support/engine';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const open = (content, options, name = 'data.csv') => openDataset(scratch.write(name, content), options);
const cellsOf = async (...args) => rowsOf(datasetTable(await open(...args)));

describe('the same table', () => {
  test.each([
    ['with commas', 'a,b\n1.5,-2\n3e2,4\n'],
    ['with tabs', 'a\tb\n1.5\t-2\n3e2\t4\n'],
    ['with semicolons', 'a;b\n1.5;-2\n3e2;4\n'],
    ['with no last line end', 'a,b\n1.5,-2\n3e2,4'],
    ['from Windows', '\ufeffa,b\r\n1.5,-2\r\n3e2,4\r\n'],
    ['with old Mac line ends', 'a,b\r1.5,-2\r3e2,4\r'],
    ['in quotes', '"a","b"\n"1.5","-2"\n"3e2","4"\n'],
    ['with spaces and blank lines', '\n a , b\n 1.5 , -2\n\n+300, 4\n\n'],
    ['with trailing delimiters', 'a,b,\n1.5,-2,\n3e2,4,\n'],
    ['with decimal commas', 'a;b\n1,5;-2\n3e2;4\n', { decimal: ',' }],
    ['under a title', 'Results "2026\n\na,b\n1.5,-2\n3e2,4\n', { skipRows: '2' }],
    ['in UTF-16', Buffer.from('\ufeffa,b\n1.5,-2\n3e2,4\n', 'utf16le'), { encoding: 'utf-16le' }],
    ['with a named delimiter', 'a b\n1.5 -2\n3e2 4\n', { delimiter: ' ' }],
  ])('%s', async (_, content, options) => {
    const dataset = await open(content, options);
    expect(dataset.names).toEqual(['a', 'b']);
    expect(rowsOf(datasetTable(dataset))).toEqual([
      [1.5, -2],
      [300, 4],
    ]);
  });
});

test('a first line of numbers is data, unless the header is set', async () => {
  expect(await cellsOf('7,8\n1,2\n')).toEqual([
    [7, 8],
    [1, 2],
  ]);
  expect(await cellsOf('nan,inf\n1,2\n')).toEqual([
    [NaN, Infinity],
    [1, 2],
  ]);
  expect((await open('7,8\n1,2\n', { header: 'yes' })).names).toEqual(['7', '8']);
  expect((await open('0,1\n5,6\n')).notices.join()).toMatch(/Line 1 was read as data/);
});

test('missing cells are NaN, and keep their row in a single column', async () => {
  expect(await cellsOf('1,,NA\nNaN,-Inf, \n')).toEqual([
    [1, NaN, NaN],
    [NaN, -Infinity, NaN],
  ]);
  expect(await cellsOf('x\n1\n\n3\n\n')).toEqual([[1], [NaN], [3]]);
});

test('missing cells are reported', async () => {
  expect((await open('a,b\n1,2\n,\n')).notices).toEqual([
    'Read 2 missing cells as NaN. The first is at line 3, column "a".',
  ]);
});

test('text and index columns stay out of the matrix', async () => {
  const dataset = await open(',name,x\n0,"Smith, J",5\n1,"two\nlines",6\n');
  expect(dataset.matrix.columns).toBe(1);
  expect(rowsOf(datasetTable(dataset))).toEqual([
    ['0', 'Smith, J', 5],
    ['1', 'two\nlines', 6],
  ]);
  expect(await cellsOf('id,x\n1,5\n2,6\nB,7\n', { textColumns: 'ID' })).toEqual([
    ['1', 5],
    ['2', 6],
    ['B', 7],
  ]);
});

test('integers beyond 2^53 stay exact, or their rounding is reported', async () => {
  expect(await cellsOf('9007199254740992,9007199254740993,-1\n')).toEqual([
    [9007199254740992n, 9007199254740993n, -1n],
  ]);
  expect(await cellsOf('18446744073709551615,2.0\n')).toEqual([[18446744073709551615n, 2n]]);
  expect((await open('9007199254740993,0.5\n')).notices.join()).toMatch(
    /rounded to float64.*line 1, column 0/,
  );
});

test.each([
  ['', /is empty/],
  ['\n \n', /only blank lines/],
  ['a,b\n', /no rows of data/],
  ['1,2,3\n4,5\n', /ragged: line 2 has 2 cells, but line 1 has 3/],
  ['1,2\n3,4\n5,6,7\n', /ragged: line 3 has 3 cells/],
  ['n,x\n"a\nb",1\nc,2\nd\n', /ragged: line 5 /],
  ['a,b\n1,2\n3,oops\n5,6\n', /line 3, column "b": "oops" is not a number/],
  ['a,b\n1,oops\n3,4\n5,6\n', /line 2, column "b": "oops"/],
  ['1,2\n3,4\n5,0x1F\n', /"0x1F" is not a number/],
  ['a;b\n1,5;2\n3,5;4\n', /line 2, column "a": "1,5".*decimal mark/],
  ['a,b\n"1,234.5",2\n"2,000.1",3\n', /"1,234.5" is not a number/],
  ['Results,,\n1,2,3\n', /looks like a title/],
  ['id,2020\n1,5\n', /Say whether it is a header/],
  ['a,b\n1,"2\n3,4\n', /line 2: a quote is not closed/],
  ['1 2\n3 4\n', /no column of numbers/],
  [Buffer.from('\xb5m,b\n1,2\n', 'latin1'), /not utf-8 text/],
])('refuses %j', async (content, message) => {
  expect(await failureOf(open(content))).toMatchObject({
    code: 'input',
    message: expect.stringMatching(message),
  });
});

test('any doubles read back exactly', async () => {
  const table = fc
    .integer({ min: 2, max: 6 })
    .chain((width) =>
      fc.array(fc.array(fc.double(), { minLength: width, maxLength: width }), { minLength: 1 }),
    );
  const property = fc.asyncProperty(
    table,
    fc.constantFrom(',', '\t', ';'),
    fc.constantFrom('\n', '\r\n'),
    async (rows, delimiter, end) => {
      const content = rows
        .map(
          (row) =>
            row.map((value) => (Object.is(value, -0) ? '-0' : value.toExponential())).join(delimiter) + end,
        )
        .join('');
      expect(await cellsOf(content)).toEqual(rows);
    },
  );
  await fc.assert(property);
});

test('rows that span the chunks of reading stay whole', async () => {
  const wide = [0, 1, 2].map((row) => Array.from({ length: 163_317 }, (_, column) => row + column / 8));
  const { matrix } = await open(wide.map((row) => `${row.join()}\r\n`).join(''));
  expect(
    Buffer.from(matrix.readBytes(0, matrix.bytes)).equals(Buffer.from(Float64Array.from(wide.flat()).buffer)),
  ).toBe(true);

  const tall = Array.from({ length: 100_000 }, (_, row) => [`é\n${row % 7}`, row]);
  const found = await cellsOf(`name,x\r\n${tall.map(([name, x]) => `"${name}",${x}\r\n`).join('')}`);
  expect(found.join()).toBe(tall.join());
});

test('reading can be cancelled', async () => {
  const path = scratch.write('long.csv', '1,2,3,4\n'.repeat(500_000));
  expect(await failureOf(openDataset(path, {}, cancelDuring('Reading')))).toMatchObject({
    code: 'cancelled',
  });
});
