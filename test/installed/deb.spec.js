// Installs the .deb on this machine, uses it as an ordinary user, and removes it. Needs root or sudo.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, lstatSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium, expect } from '@playwright/test';
import { test as base } from '../e2e/app.js';
import { expectEachLibrary, packed } from './packed.js';

const fuses = createRequire(import.meta.url).resolve('@electron/fuses/dist/bin.js');
const isRoot = process.getuid() === 0;
const asRoot = (...words) => execFileSync(isRoot ? 'env' : 'sudo', words, { stdio: 'pipe' });

/** A script that runs `program` without root's rights, and with no Node or compiler on its PATH. */
function wrapped(scratch, program) {
  chmodSync(scratch.folder, 0o777);
  if (process.env.XAUTHORITY) {
    copyFileSync(process.env.XAUTHORITY, scratch.path('.Xauthority'));
    chmodSync(scratch.path('.Xauthority'), 0o644);
  }
  const tools = scratch.path('tools');
  const script = scratch.write(
    `as-user-${program.split('/').at(-1)}`,
    `#!/bin/sh
mkdir -p ${tools} && ln -sf /usr/bin/dirname /usr/bin/readlink /usr/bin/warpbench ${tools}
cd ${scratch.folder}
exec ${isRoot ? 'setpriv --reuid=nobody --regid=nogroup --clear-groups' : ''} env -i DISPLAY="$DISPLAY" HOME="$PWD" PATH=${tools} ${program} "$@"
`,
  );
  chmodSync(script, 0o755);
  return script;
}

const desktopProgram = () =>
  /^Exec=(\S+) %F$/m.exec(readFileSync('/usr/share/applications/warpbench.desktop', 'utf8'))[1];

const test = base.extend({
  // Playwright drives the main process through Node's debugger, so this turns that one fuse on again. Its test comes last.
  program: async ({ scratch }, use) => {
    asRoot(process.execPath, fuses, 'write', '--app', desktopProgram(), 'EnableNodeCliInspectArguments=on');
    await use({ executablePath: wrapped(scratch, desktopProgram()), args: [], chromiumSandbox: true });
  },
  warpbench: ({ scratch }, use) =>
    use((...args) => spawnSync(wrapped(scratch, 'warpbench'), args, { encoding: 'utf8', timeout: 60_000 })),
});

let isOurs = false;
test.beforeAll(() => {
  expect(existsSync('/opt/warpbench'), 'Warpbench is installed already, and is left alone').toBe(false);
  isOurs = true;
  asRoot('dpkg', '--install', packed('.deb'));
});
test.afterAll(() => {
  if (!isOurs) return;
  const files = asRoot('dpkg', '--listfiles', 'warpbench').toString().split('\n');
  const own = files.filter((path) => path.includes('warpbench'));
  expect(own).toContain('/usr/share/icons/hicolor/512x512/apps/warpbench.png');
  asRoot('dpkg', '--remove', 'warpbench');
  expect(own.filter((path) => lstatSync(path, { throwIfNoEntry: false }))).toEqual([]);
});

test('the command line runs an operation, and writes a report', ({ warpbench, scratch }) => {
  scratch.write('my data.csv', '1,9,2\n7,3,5\n');
  const { status, stdout } = warpbench('run', 'argmax', 'my data.csv', '--verify', '--report', 'run.html');
  expect([status, stdout]).toEqual([0, 'row,index,value\n0,1,9\n1,0,7\n']);
  expect(readFileSync(scratch.path('run.html'), 'utf8')).toContain('my data.csv');
  expect(lstatSync(scratch.path('run.html')).uid).not.toBe(0);
  expect(warpbench('run', 'argmax', 'absent.csv').status).toBe(2);
});

test('the libraries that read files are installed too', ({ warpbench, scratch }) => {
  expectEachLibrary((...args) => warpbench(...args).stdout, scratch);
});

test('it depends on what its binaries use, under the names of older and newer systems', () => {
  const needs = execFileSync('dpkg-deb', ['--field', packed('.deb'), 'Depends'], { encoding: 'utf8' });
  const symbols = execFileSync(
    'sh',
    [
      '-c',
      "find /opt/warpbench -name '*.node' -o -name 'warpbench-*' ! -name '*.tar.gz' -type f | xargs objdump -T",
    ],
    {
      encoding: 'utf8',
      maxBuffer: 1 << 26,
    },
  );
  const newest = Math.max(...[...symbols.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor)));
  expect(needs).toContain(`libc6 (>= 2.${newest})`);
  // What is built on Debian 12, which has glibc 2.36, must install on Ubuntu 22.04, which has 2.35.
  if (process.report.getReport().header.glibcVersionRuntime === '2.36')
    expect(newest).toBeLessThanOrEqual(35);
  expect(needs).toMatch(/libasound2t64 (\(.*?\)) \| libasound2 \1,/);
});

test('the file manager offers it for each kind of data file', ({ scratch }) => {
  const gio = (...args) =>
    execFileSync('gio', args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  for (const extension of 'csv tsv xlsx npy npz parquet arrow feather safetensors h5 mat ply las laz'.split(
    ' ',
  )) {
    const described = gio(
      'info',
      '--attributes=standard::content-type',
      scratch.write(`data.${extension}`, '1,2\n'),
    );
    expect(gio('mime', /content-type: (\S+)/.exec(described)[1]), extension).toContain('warpbench.desktop');
  }
});

test('the window opens a file from the file manager, and takes neither a debugger nor NODE_OPTIONS', async ({
  scratch,
}) => {
  const data = scratch.write('my data.csv', '1,9,2\n7,3,5\n');
  const preload = scratch.write('preload.cjs', 'process.exit(9)');
  const flags = ['--inspect=0', '--remote-debugging-port=0'];
  const app = spawn(wrapped(scratch, `NODE_OPTIONS=--require=${preload} ${desktopProgram()}`), [
    ...flags,
    data,
  ]);
  const exited = once(app, 'exit');
  let said = '';
  app.stderr.on('data', (text) => (said += text));
  try {
    await expect.poll(() => said, { timeout: 30_000 }).toMatch(/DevTools listening/);
    const browser = await chromium.connectOverCDP(/DevTools listening on (\S+)/.exec(said)[1]);
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await expect(page.getByRole('heading', { name: 'my data.csv' })).toBeVisible();
    expect(said).not.toMatch(/Debugger listening/);
  } finally {
    app.kill();
    await exited;
  }
});

const jobs = [
  ['Argmax', 'a,b,c\n1,9,2\n7,3,5\n', {}, ['0', '1', '9']],
  ['Circle fit', 'x,y\n6,2\n1,7\n-4,2\n1,-3\n', {}, ['0', '1', '2', '5']],
  ['Subset regression', 'a,b,y\n1,5,2\n2,1,4.1\n3,4,6\n4,2,7.9\n5,3,10\n', { Target: 'y' }, ['0', '1', 'a']],
  ['Adjacency', 'x,y\n0,0\n3,4\n50,50\n', { Threshold: '6' }, ['0', '1', '5']],
  ['Split counts', 'size\n1\n2\n3\n', { Thresholds: '2.5' }, ['size', '2.5', '0', '2', '1']],
];

test('the window takes each operation from a file to an exported chart', async ({
  launch,
  scratch,
  warpbench,
}) => {
  const bench = await launch();
  expect(
    await bench.app.evaluate(({ app }) => [app.isPackaged, app.commandLine.hasSwitch('no-sandbox')]),
  ).toEqual([true, false]);
  for (const [at, [title, content, fields, firstRow]] of jobs.entries()) {
    scratch.write(`${at}.csv`, content);
    expect(warpbench(`${at}.csv`).status).toBe(0);
    await expect(bench.page.getByRole('heading', { name: `${at}.csv` })).toBeVisible();
    await bench.page.getByRole('combobox', { name: 'Operation' }).selectOption({ label: title });
    for (const [label, value] of Object.entries(fields)) await bench.field(label).fill(value);
    await bench.run();
    await bench.menu('show-result');
    await expect
      .poll(async () => (await bench.gridRow(0).allTextContents()).slice(0, firstRow.length))
      .toEqual(firstRow);
    const chart = await bench.save(/PNG/, `${at}.png`, bench.page.locator('main figure').first());
    expect(readFileSync(chart).subarray(1, 4).toString()).toBe('PNG');
    await bench.screenshot(`installed-${at}`);
  }
  await bench.menu('recorded-argmax');
  await expect(bench.runs.first()).toContainText('Recorded');
});
