#!/usr/bin/env node
import { fail, isBuilt } from '../scripts/command.js';
import { openWindow } from '../scripts/window.js';

if (!isBuilt()) fail('this copy is not built yet. Run `npm run build` in its folder.');
const bundle = new URL('../out/main/cli.js', import.meta.url);
/** @type {unknown} */
const loaded = await import(bundle.href);
const { main } = /** @type {{main: (args: string[], open: typeof openWindow) => Promise<void>}} */ (loaded);
await main(process.argv.slice(2), openWindow);
