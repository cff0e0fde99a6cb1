// What the window does for each item of the application's menu.
import { tick } from 'svelte';
import type { MenuCommand } from '../../common/api/shell';
import type { Bench } from './bench.svelte';
import { request } from './bridge';

export function obey(bench: Bench, command: MenuCommand): void {
  if (command.action === 'example') bench.attempt(request('runExample', command.operation));
  else if (command.action === 'recorded') {
    bench.show('timeline');
    bench.attempt(request('openRecorded', command.operation));
  } else if (command.action === 'tour') bench.tour = command.operation;
  else if (command.action === 'manual') bench.manualPage = 'tour.md';
  else if (command.action === 'profile') {
    bench.chooseProgram();
    void tick().then(() => document.querySelector<HTMLElement>('[data-code-form] input')?.focus());
  } else if (command.action === 'recent') bench.attempt(request('openRecent', command.place));
  else if (command.action === 'show') bench.show(command.tab);
  else if (command.action === 'export') bench.exporter.save(command.what);
  else if (command.action === 'open') bench.attempt(request('chooseFiles'));
  else if (command.action === 'find') document.querySelector<HTMLElement>('[data-find]')?.focus();
  else if (command.action === 'fold') bench.layout.isSideFolded = !bench.layout.isSideFolded;
  else if (command.action === 'connect') bench.serverDialog = 'connect';
  else if (command.action === 'browse')
    bench.serverDialog = bench.workspace.server?.status === 'connected' ? 'browse' : 'connect';
  else if (command.action === 'run') bench.start();
  else void request('cancel');
}
