// Small enough to run under compute-sanitizer: `npm run test:sanitizer`.
import { describe, expect, test } from 'vitest';
import { closeDataset } from '../../main/engine/datasets';
import { argmax } from '../../main/operations/argmax';
import { expectedExtrema, extremaOf, randomRows } from '../support/argmax-suite';
import { datasetOf, hasGpu, noGpuReason } from '../support/engine';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const geometries = [
  {},
  { blocks: '1', threads: '1' },
  { blocks: '3', threads: '50x3' },
  { blocks: '160x8', threads: '1024' },
];

describe.skipIf(!hasGpu)(`every variant at odd geometries ${noGpuReason ?? ''}`, () => {
  test.each([
    [8, 5003, 'float32', 'row'],
    [8, 5003, 'float32', 'column'],
    [1, 3001, 'float64', 'row'],
    [7, 1201, 'int64', 'column'],
    [132, 17, 'float64', 'row'],
    [300, 17, 'int8', 'column'],
    [3, 4099, 'uint8', 'row'],
    [33, 301, 'int16', 'row'],
  ])('argmax of %i × %i %s in %s order', async (rowCount, columns, dtype, order) => {
    const rows = randomRows(rowCount, columns, dtype, 7, 0.0002);
    const dataset = await datasetOf(scratch, rows, dtype, order);
    for (const { name: variant } of argmax.variants) {
      for (const geometry of geometries) {
        const options = { backend: 'cuda', variant, ...geometry };
        expect(await extremaOf(dataset, options), JSON.stringify(options)).toEqual(expectedExtrema(rows));
      }
    }
    await closeDataset(dataset);
  });
});
