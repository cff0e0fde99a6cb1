// Records each variant of each example on this machine's GPU, into assets/recorded/. Arguments name the
// operations, which by default are all.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './command.js';

/** @type {unknown} */
const loaded = await import(new URL('../out/main/engine.js', import.meta.url).href);
const engine = /** @type {typeof import('../main/engine')} */ (loaded);

const folder = join(root, 'assets/recorded');
mkdirSync(folder, { recursive: true });
const names = process.argv.slice(2);
for (const operation of names.length > 0 ? names.map(engine.operationNamed) : engine.operations) {
  const dataset = await engine.generateDataset(operation);
  for (const { name: variant } of operation.variants) {
    const options = { ...operation.example.parameters, backend: 'cuda', variant, repeat: '21', verify: true };
    const { record } = await engine.runOperation(operation, dataset, options);
    if (record.verified !== 'full') throw new Error(`${operation.name}, ${variant}, was not fully verified.`);
    await engine.writeRecord(join(folder, `${operation.name}-${variant}.json`), record);
  }
  await engine.closeDataset(dataset);
}
