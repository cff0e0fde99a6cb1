// Packs electron-builder's folder with the system's tar and dpkg-deb. Its own packers are downloads from GitHub.
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { fail, outputOf, root, succeeds } from './command.js';

const { version, description } = z
  .object({ version: z.string(), description: z.string() })
  .parse(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')));

// Ubuntu 24.04 and Debian 13 provide these names through their "t64" packages.
const needs = ['libc6 (>= 2.36)', 'libstdc++6 (>= 12)', 'libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
function run(program, ...args) {
  if (!succeeds(program, ...args)) fail(`${program} failed.`);
}

/**
 * @param {string} unpacked
 * @returns {string} The archive's path.
 */
export function packTarball(unpacked) {
  const name = `warpbench-${version}-linux-${process.arch}`;
  const path = join(dirname(unpacked), `${name}.tar.gz`);
  const ownership = ['--owner=0', '--group=0', '--mode=u+rw,go=rX'];
  const folder = basename(unpacked);
  run(
    'tar',
    '-czf',
    path,
    ...ownership,
    `--transform=s/^${folder}/${name}/`,
    '-C',
    dirname(unpacked),
    folder,
  );
  return path;
}

/**
 * @param {string} unpacked
 * @returns {string} The package's path.
 */
export function packDeb(unpacked) {
  const tree = join(dirname(unpacked), 'deb');
  /** @type {(path: string) => string} */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  rmSync(tree, { recursive: true, force: true });
  cpSync(unpacked, place('opt/warpbench'), { recursive: true });
  cpSync(join(root, 'packaging/linux/warpbench.desktop'), place('usr/share/applications/warpbench.desktop'));
  cpSync(join(root, 'assets/icon.png'), place('usr/share/icons/hicolor/512x512/apps/warpbench.png'));
  cpSync(join(root, 'LICENSE'), place('usr/share/doc/warpbench/copyright'));
  symlinkSync('/opt/warpbench/warpbench', place('usr/bin/warpbench'));

  const architecture = (outputOf('dpkg', '--print-architecture') ?? '').trim();
  const control = {
    Package: 'warpbench',
    Version: version,
    Architecture: architecture,
    Maintainer: 'The Warpbench authors',
    'Installed-Size': String(parseInt(outputOf('du', '-sk', tree) ?? '0')),
    Depends: needs.join(', '),
    Section: 'science',
    Priority: 'optional',
    Description: `${description}\n GPU runs need NVIDIA's driver 580 or later. Without it, everything runs on the CPU.`,
  };
  const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(place('DEBIAN/control'), lines.join(''));
  run('chmod', '-R', 'u+rw,go=rX', tree);
  // Chromium's sandbox needs this where unprivileged user namespaces are off.
  chmodSync(place('opt/warpbench/chrome-sandbox'), 0o4755);

  const path = join(dirname(unpacked), `warpbench_${version}_${architecture}.deb`);
  run('dpkg-deb', '--root-owner-group', '-Zxz', '-z1', '--build', tree, path);
  rmSync(tree, { recursive: true });
  return path;
}
