// The bundled engine, with its types, for the scripts that record runs.
import { join } from 'node:path';
import { root } from './command.js';

/** @type {unknown} */
const loaded = await import(new URL('../out/main/engine.js', import.meta.url).href);
export const engine = /** @type {typeof import('../main/engine')} */ (loaded);
export const recordedFolder = join(root, 'assets/recorded');
