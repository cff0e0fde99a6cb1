// The native writers against plain JavaScript, and the binary formats against the programs that read them.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arrayTypes, dtypes } from '../../common/dtypes';
import { counterColumn, indexColumn, labelledColumn, readCells, tableOf } from '../../main/core/table';
import {
  closeDataset,
  datasetOfArray,
  datasetTable,
  generateDataset,
  openDataset,
} from '../../main/engine/input/datasets';
import { tableAsCsv } from '../../main/formats/write/csv';
import { tableAsJson } from '../../main/formats/write/json';
import { tableWriter } from '../../main/formats/write/table-writer';
import { operationNamed } from '../../main/operations';
import { cancelDuring, datasetOf, failureOf, objectsOf, rowsOf, run } from '../support/engine';
import { scratchFolder } from '../support/files';
import { plainCsv, plainJson } from '../support/plain-writers';
import { askPython, pythonHas } from '../support/python';
import { seededUniform } from '../support/random';

const scratch = scratchFolder();
const cpu = { backend: 'cpu' };

async function textOf(pieces) {
  const copies = [];
  for await (const piece of pieces) copies.push(Buffer.from(piece));
  return Buffer.concat(copies).toString();
}

/** Names the first line that differs, since a whole file's difference takes minutes to print. */
function expectSameText(found, expected) {
  const lines = found.split('\n');
  const wanted = expected.split('\n');
  const at = wanted.findIndex((line, index) => line !== lines[index]);
  expect([lines[at], lines.length]).toEqual([wanted[at], wanted.length]);
}

async function expectPlainText(table, rows) {
  const names = table.columns.map(({ name }) => name);
  expectSameText(await textOf(tableAsCsv(table)), plainCsv(names, rows));
  expectSameText(await textOf(tableAsJson(table)), plainJson(names, rows));
}

async function saved(table, name, control) {
  await tableWriter(scratch.path(name), table.name)(table, control);
  return scratch.path(name);
}

test('numbers have the digits that JavaScript gives them, and 17 where R would misread those', async () => {
  const uniform = seededUniform(1);
  const anyBits = new Float64Array(Uint32Array.from({ length: 40_000 }, () => uniform() * 2 ** 32).buffer);
  const scaled = Array.from({ length: 30_000 }, (_, at) => (uniform() - 0.5) * 10 ** ((at % 50) - 25));
  const powers = Array.from({ length: 2098 }, (_, at) => [
    2 ** (at - 1074),
    Number(`1e${(at % 632) - 323}`),
  ]).flat();
  const values = [
    ...[0, -0, NaN, Infinity, -Infinity, Number.MAX_VALUE, 2 ** 53 + 2, 1e21 - 1e5],
    ...anyBits,
    ...scaled,
    ...scaled.map(Math.fround),
    ...scaled.map((value, at) => Number(value.toPrecision(11 + (at % 7)))),
    ...powers.flatMap((power) => [power, power * (1 - 2 ** -53), power * (1 + 2 ** -52)]),
  ];
  const rows = values.map((value) => [value]);
  await expectPlainText(datasetTable(await datasetOf(scratch, rows)), rows);
});

test('text, blanks and names are quoted as Papa Parse and JSON.stringify do it', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...'ab1 =+-@,;"\'\\\t\r\n\b\f\0\x1f\x7f\ufeff\u2028é豪😀'),
    maxLength: 5,
  });
  const row = fc.tuple(
    fc.option(text),
    fc.option(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
    fc.option(fc.double()),
  );
  const property = fc.asyncProperty(text, fc.array(row), async (name, rows) => {
    const names = [`${name}t`, 'big', 'real'];
    const items = rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [names[at], cell])));
    const table = tableOf('any', items, { [names[0]]: 'text', big: 'int64', real: 'float64' });
    expect(rowsOf(table)).toEqual(rows);
    await expectPlainText(table, rows);
    expect(await textOf(tableAsCsv(table, {}, { delimiter: '\t' }))).toBe(plainCsv(names, rows, '\t'));
  });
  await fc.assert(property, { numRuns: 150 });
});

test.each(dtypes)('a matrix of %s is written alike from either order', async (dtype) => {
  const bits = Uint8Array.from({ length: 8 * 60 }, (_, at) => (at * 167 + 13) % 256);
  const values = [...new arrayTypes[dtype](bits.buffer)].slice(0, 60);
  const rows = Array.from({ length: 20 }, (_, row) => values.slice(3 * row, 3 * row + 3));
  for (const order of ['row', 'column']) {
    const table = datasetTable(await datasetOf(scratch, rows, dtype, order));
    await expectPlainText(table, rows);
    const records = readFileSync(await saved(table, 'records.npy'));
    expect([
      ...new arrayTypes[dtype](Uint8Array.from(records.subarray(10 + records.readUInt16LE(8))).buffer),
    ]).toEqual(values);
  }
});

test('rows keep their order across threads and pieces, however long they are', async () => {
  const labels = ['', 'short', 'long '.repeat(2_000_000).trim()];
  const rows = 500_000;
  const columns = [counterColumn('row'), indexColumn('index', -2, rows), counterColumn('seventh', 7)];
  const lines = Array.from(
    { length: rows },
    (_, row) => `${row},${row < 2 ? `"'${row - 2}"` : row - 2},${Math.floor(row / 7)}\n`,
  );
  expectSameText(await textOf(tableAsCsv({ rows, columns })), `row,index,seventh\n${lines.join('')}`);
  const long = { rows: 7, columns: [labelledColumn('label', counterColumn('code', 2), labels)] };
  const expected = `label\n${[0, 0, 1, 1, 2, 2, 0].map((code) => labels[code]).join('\n')}\n`;
  expect((await textOf(tableAsCsv(long))) === expected).toBe(true);
});

test.each([
  ...['csv', 'json', 'npy', 'parquet'].map((format) => [format, 'Writing']),
  ['parquet', 'Encoding'],
])('a .%s that is cancelled during %s leaves no file', async (format, stage) => {
  const table = { name: 'long', rows: 2e7, columns: [counterColumn('row')] };
  const before = readdirSync(scratch.folder);
  expect((await failureOf(saved(table, `long.${format}`, cancelDuring(stage)))).code).toBe('cancelled');
  expect(readdirSync(scratch.folder)).toEqual(before);
});

describe('columns that are worked out natively', () => {
  test("residuals are those of JavaScript's arithmetic, to the last digit", async () => {
    const uniform = seededUniform(2);
    const points = Array.from({ length: 3000 }, (_, row) => [
      uniform(),
      uniform(),
      row % 11 === 0 ? NaN : row % 7,
    ]);
    const { result } = await run('circle', await datasetOf(scratch, points), { ...cpu, group: '2' });
    const circles = objectsOf(result.tables[0]);
    const expected = points.map(([x, y, group], row) => {
      if (Number.isNaN(group)) return [row, null, null];
      const { cx, cy, r } = circles[group];
      return [row, group, Math.hypot(x - cx, y - cy) - r];
    });
    await expectPlainText(result.tables[1], expected);
  });

  test('so are AIC and BIC', async () => {
    const dataset = await generateDataset(operationNamed('subsets'), { rows: '30', predictors: '12' });
    const { result } = await run('subsets', dataset, { ...cpu, target: 'y', best: '100' });
    const models = objectsOf(result.tables[0]);
    expect(models.length).toBeGreaterThan(700);
    for (const { rss, size, aic, bic } of models) {
      const deviance = 30 * (Math.log((2 * Math.PI * rss) / 30) + 1);
      expect([aic, bic]).toEqual([deviance + 2 * (size + 2), deviance + Math.log(30) * (size + 2)]);
    }
  });

  test.each(['adjacency', 'splits', 'subsets'])(
    'any page of %s is that part of the table, also once the data is closed',
    async (name) => {
      const operation = operationNamed(name);
      const dataset = await generateDataset(
        operation,
        name === 'splits' ? { rows: '2000', buckets: '7' } : undefined,
      );
      const { result } = await run(name, dataset, { ...cpu, ...operation.example.parameters });
      const wholes = result.tables.map(rowsOf);
      await closeDataset(dataset);
      result.tables.forEach((table, at) => {
        const property = fc.property(
          fc.nat(table.rows),
          fc.nat(40),
          fc.nat(table.columns.length - 1),
          (first, count, left) => {
            const page = readCells(
              { ...table, columns: table.columns.slice(left, left + 3) },
              first,
              count,
              (cell) => cell,
            );
            expect(page).toEqual(
              wholes[at].slice(first, first + count).map((row) => row.slice(left, left + 3)),
            );
          },
        );
        fc.assert(property, { numRuns: 30 });
      });
    },
  );
});

describe('binary formats', () => {
  const names = ["it's \\ é豪😀", '^.*$', 'big', 'small', 'single', 'real'];
  const types = ['text', 'text', 'uint64', 'int8', 'float32', 'float64'];
  const rows = [
    ['=1+1', 'a,"b"\n', 2n ** 64n - 1n, -128, Math.fround(0.1), -0],
    ['', ' π😀 ', 0n, 127, NaN, 5e-324],
    [null, 'NaN', null, null, null, -Infinity],
  ];
  const tableWith = (some) =>
    tableOf(
      'awkward',
      some.map((cells) => Object.fromEntries(cells.map((cell, at) => [names[at], cell]))),
      Object.fromEntries(names.map((name, at) => [name, types[at]])),
    );
  const readByArrow = `
import json, sys, pyarrow.ipc, pyarrow.parquet
tables = [pyarrow.parquet.read_table(path) if path.endswith("parquet") else pyarrow.ipc.open_file(path).read_all() for path in sys.argv[1:]]
text = lambda cell: cell if cell is None or isinstance(cell, str) else repr(cell)
print(json.dumps([[t.column_names, [str(c.type).replace("large_", "") for c in t.columns], [[text(cell) for cell in row.values()] for row in t.to_pylist()]] for t in tables]))`;
  const arrowTypes = { text: 'string', float32: 'float', float64: 'double' };

  test.skipIf(!pythonHas('pyarrow')).each(['parquet', 'arrow'])(
    'pyarrow reads the same cells and types from .%s',
    async (format) => {
      const points = [0, 1, 2, 3, 4].map((row) => [Math.cos(row), Math.sin(row), row < 4 ? 7 : 9]);
      const { result } = await run('circle', await datasetOf(scratch, points), { ...cpu, group: '2' });
      const onlyBlanks = tableOf('blanks', [{ a: null }, { a: '' }, { a: null }], { a: 'text' });
      const plain = datasetTable(
        await datasetOf(
          scratch,
          [
            [NaN, 1],
            [-0, Infinity],
          ],
          'float32',
        ),
      );
      const tables = [tableWith(rows), tableWith([]), onlyBlanks, plain, result.tables[0]];
      const paths = await Promise.all(tables.map((table, at) => saved(table, `${at}.${format}`)));
      askPython('-c', readByArrow, ...paths).forEach(([foundNames, foundTypes, cells], at) => {
        const { columns } = tables[at];
        expect(foundNames).toEqual(columns.map(({ name }) => name));
        expect(foundTypes).toEqual(columns.map(({ dtype }) => arrowTypes[dtype] ?? dtype));
        const parse = (cell, column) =>
          cell === null || columns[column].dtype === 'text'
            ? cell
            : columns[column].dtype === 'uint64'
              ? BigInt(cell)
              : Number(cell.replace('inf', 'Infinity'));
        expect(cells.map((row) => row.map(parse))).toEqual(rowsOf(tables[at]));
      });
    },
  );

  test.each(dtypes)('a table of %s that is wider than long keeps its type and every digit', async (dtype) => {
    const uniform = seededUniform(3);
    const values = new arrayTypes[dtype](3 * 3000);
    const bytes = new Uint8Array(values.buffer);
    // Any bits, but for those that would make a float's exponent all ones.
    bytes.forEach(
      (_, at) => (bytes[at] = Math.floor(256 * uniform()) & (dtype.startsWith('float') ? 0xbf : 0xff)),
    );
    const table = datasetTable(datasetOfArray(values, { shape: [3, 3000], order: 'row' }));
    const found = await openDataset(await saved(table, `wide-${dtype}.arrow`));
    expect(found.matrix.dtype).toBe(dtype);
    expect(readCells(datasetTable(found), 0, 3, String)).toEqual(readCells(table, 0, 3, String));
  });

  test.each(['parquet', 'arrow'])('a .%s of several pieces opens again', async (format) => {
    const length = 1_500_000;
    const labels = ['a', 'b', 'c'];
    const columns = [
      counterColumn('row'),
      labelledColumn('third', counterColumn('code', length / 3), labels),
      counterColumn('half', 2),
    ];
    const dataset = await openDataset(
      await saved({ name: 'long', rows: length, columns }, `pieces.${format}`),
    );
    expect(dataset.matrix.rows).toBe(length);
    for (let row = 0; row < length; row += 49_999)
      expect(readCells(datasetTable(dataset), row, 1, String)).toEqual([
        [row, labels[Math.floor((3 * row) / length)], row >> 1].map(String),
      ]);
  });

  test.skipIf(!pythonHas('numpy'))(
    "NumPy reads a user's names, and thousands of them, from a .npy",
    async () => {
      const wide = {
        name: 'wide',
        rows: 1,
        columns: Array.from({ length: 5000 }, (_, at) => counterColumn(`column ${at}`)),
      };
      const script = `
import json, sys, numpy as np
few, many = (np.load(path, max_header_size=10**6) for path in sys.argv[1:])
print(json.dumps([few.dtype.names, few[few.dtype.names[1]].tolist(), many.dtype.names[-1]]))`;
      const paths = [await saved(tableWith(rows), 'names.npy'), await saved(wide, 'wide.npy')];
      expect(askPython('-c', script, ...paths)).toEqual([names, rows.map((row) => row[1]), 'column 4999']);
      expect((await openDataset(paths[0])).labelColumns[0].name).toBe(names[0]);
    },
  );
});
