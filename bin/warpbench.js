#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fail } from '../scripts/command.js';
import { openWindow } from '../scripts/window.js';

const bundle = new URL('../out/main/cli.js', import.meta.url);
if (!existsSync(bundle) || !existsSync(new URL('../build/Release/warpbench.node', import.meta.url))) {
  fail('this copy is not built yet. Run `npm run build` in its folder.');
}
/** @type {unknown} */
const loaded = await import(bundle.href);
const { main } = /** @type {{main: (args: string[], open: typeof openWindow) => Promise<void>}} */ (loaded);
await main(process.argv.slice(2), openWindow);
