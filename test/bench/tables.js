// Sorting and filtering as the window asks for them: from the request to the first page of rows.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LocalEngine } from '../../out/main/engine.js';
import { writeRepeated } from './large-files.js';
import { medianOf } from './measure.js';

const rows = 1e7;
const firstPage = { firstRow: 0, rows: 200, firstColumn: 0, columns: 20 };

/** `open` gives the table. A view is not kept between samples, since each opens the table anew. */
function tableWorkload(name, { write, open = (_, data) => ({ data }), view, isRight }) {
  return {
    name: `CPU table of 1e7 rows, ${name}`,
    async measure(folder) {
      const engine = new LocalEngine();
      const path = await write(engine, folder);
      const ms = await medianOf(3, async () => {
        const { id } = await engine.open(path, {});
        const table = await open(engine, id);
        const start = performance.now();
        const page = await engine.page(table, view, firstPage);
        const tookMs = performance.now() - start;
        if (page.cells.length < firstPage.rows || !isRight(page.cells)) throw new Error('The view is wrong.');
        if ('result' in table) await engine.release(table.result);
        await engine.close(id);
        return tookMs;
      });
      rmSync(path);
      return { ms, peers: {}, target: '< 1 s', met: ms < 1000 };
    },
  };
}

const generated = (operation, sizes) => async (engine, folder) => {
  const path = join(folder, 'table.npy');
  await engine.release((await engine.generate(operation, sizes, 0, path)).result);
  return path;
};
const floats = generated('argmax', { rows: String(rows), columns: '4', dtype: 'float64' });
const rises = (column) => (cells) =>
  cells.every((row, at) => at === 0 || Number(cells[at - 1][column]) <= Number(row[column]));

/** Every label once, in a scattered order: 7,654,321 has no factor in common with the number of rows. */
function writeLabels(_, folder) {
  const path = join(folder, 'labels.csv');
  const lines = Array.from({ length: rows }, (_, row) => `sample ${(row * 7_654_321) % rows},1\n`);
  writeRepeated(path, Buffer.from('label,v\n'), Buffer.from(lines.join('')), 1);
  return path;
}

export const tableWorkloads = [
  tableWorkload('sorted by floats', {
    write: floats,
    view: { sort: { column: 1, descending: false } },
    isRight: rises(1),
  }),
  tableWorkload('filtered by two columns', {
    write: floats,
    view: { filter: '0 > 0.5 and 1 < 0.5' },
    isRight: (cells) => cells.every(([a, b]) => a > 0.5 && b < 0.5),
  }),
  tableWorkload('sorted by as many distinct labels', {
    write: writeLabels,
    view: { sort: { column: 0, descending: false } },
    isRight: (cells) => cells.every(([label], at) => label === `sample ${at}`),
  }),
  tableWorkload('filtered by text', {
    write: writeLabels,
    view: { filter: '"LE 77"' },
    isRight: (cells) => cells.every(([label]) => label.startsWith('sample 77')),
  }),
  tableWorkload('sorted by residuals that are first worked out', {
    write: generated('circle', { points: String(rows) }),
    async open(engine, data) {
      const { result } = await engine.run({ data, operation: 'circle', given: { backend: 'cpu' } }, false);
      return { result, table: 'residuals' };
    },
    view: { sort: { column: 2, descending: false } },
    isRight: rises(2),
  }),
];
