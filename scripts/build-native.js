// Builds the native module, with CUDA if nvcc is there. docs/development.md lists the settings.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fail, outputOf, root, succeeds } from './command.js';

// Machine code for each generation, and PTX for later ones.
const releaseArchitectures = '75-real;80-real;86-real;89-real;90-real;100-real;120';

const isWindows = process.platform === 'win32';

/** @returns {string[]} */
function cudaSettings() {
  if (process.env.WARPBENCH_CUDA === 'off') return ['WARPBENCH_CUDA=OFF'];
  const nvcc = [process.env.CUDACXX ?? 'nvcc', '/usr/local/cuda/bin/nvcc'].find((path) =>
    outputOf(path, '--version'),
  );
  const release = Number(nvcc && /release (\d+\.\d+)/.exec(outputOf(nvcc, '--version') ?? '')?.[1]);
  if (!(release >= 13)) {
    const found = nvcc ? `nvcc is version ${String(release)}` : 'No nvcc was found';
    console.error(`${found}, so this build is for the CPU only. GPU runs need CUDA toolkit 13.`);
    return ['WARPBENCH_CUDA=OFF'];
  }
  return [
    'WARPBENCH_CUDA=ON',
    `CMAKE_CUDA_COMPILER=${String(nvcc)}`,
    `CMAKE_CUDA_ARCHITECTURES=${architectures()}`,
  ];
}

/**
 * This machine's GPUs. With none, PTX alone: it builds quickly, and any GPU's driver can compile it.
 * @returns {string}
 */
function architectures() {
  const wanted = process.env.WARPBENCH_CUDA_ARCHITECTURES;
  if (wanted) return wanted === 'release' ? releaseArchitectures : wanted;
  const listed = outputOf('nvidia-smi', '--query-gpu=compute_cap', '--format=csv,noheader') ?? '';
  const generations = (listed.match(/\d+\.\d/g) ?? []).map((text) => Math.round(Number(text) * 10));
  return [...new Set(generations.filter((generation) => generation >= 75))].join(';') || '75-virtual';
}

/** @returns {void} */
function requireTools() {
  const missing = [
    { name: 'CMake', debian: 'cmake', programs: ['cmake'] },
    {
      name: 'a C++20 compiler',
      debian: 'g++',
      programs: [process.env.CXX ?? (isWindows ? 'clang-cl' : 'c++')],
    },
    { name: 'Make or Ninja', debian: 'make', programs: ['make', 'ninja'] },
  ].filter(({ programs }) => !programs.some((program) => outputOf(program, '--version')));
  if (missing.length === 0) return;
  fail(
    `the native module needs ${missing.map(({ name }) => name).join(' and ')}. On Debian or Ubuntu:\n` +
      `  sudo apt install ${missing.map(({ debian }) => debian).join(' ')}`,
  );
}

requireTools();
const settings = [...cudaSettings(), `WARPBENCH_WERROR=${process.env.CI ? 'ON' : 'OFF'}`];
if (process.env.WARPBENCH_SANITIZE) settings.push(`WARPBENCH_SANITIZE=${process.env.WARPBENCH_SANITIZE}`);
const build = join(root, 'build');
const stamp = join(build, 'settings.txt');
// CMake keeps its first choice of compilers, so other settings need a fresh folder.
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== settings.join('\n')) {
  rmSync(build, { recursive: true, force: true });
  mkdirSync(build);
  writeFileSync(stamp, settings.join('\n'));
}
const cmakeJs = join(root, 'node_modules/cmake-js/bin/cmake-js');
const options = ['--log-level=error', `--parallel=${String(availableParallelism())}`];
// The CPU code uses vector types that Microsoft's compiler lacks, and only Ninja lets nvcc keep that compiler.
if (isWindows) options.push('--generator=Ninja', '--CDCMAKE_CXX_COMPILER=clang-cl');
if (!succeeds(process.execPath, cmakeJs, 'build', ...options, ...settings.map((each) => `--CD${each}`))) {
  fail('the native module did not build. WARPBENCH_CUDA=off builds it without CUDA.');
}
