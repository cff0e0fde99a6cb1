// The starters, as far as they can be checked with no GPU. test/gpu/kernel.test.js runs them on one.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { adviceOn } from '../../common/lab/advice';
import { ladders, stepShowing } from '../../common/lab/ladders';
import { readRecord } from '../../main/records/record-file';
import { warpbench } from '../support/cli';
import { scratchFolder } from '../support/files';
import { hasNvcc, hasTracer, inRoot } from '../support/programs';
import { starterIn } from '../support/starters';

const scratch = scratchFolder();
const operations = Object.keys(ladders);

test.each(operations)('each step of %s but the last blames one line', (operation) => {
  const blamed = ladders[operation].steps.map(({ flaw }, step) => {
    const lines = readFileSync(inRoot(`assets/starters/${operation}-${step + 1}.cu`), 'utf8').split('\n');
    return flaw && lines.filter((line) => line.includes(flaw.line)).length;
  });
  expect(blamed).toEqual([1, 1, undefined]);
});

test.each(operations)(
  'a finding of the recorded first attempt at %s has a step that shows it',
  async (operation) => {
    const findings = adviceOn(await readRecord(inRoot(`assets/recorded/${operation}-first-attempt.json`)));
    expect(findings.some(({ rule }) => stepShowing(operation, rule))).toBe(true);
  },
);

test('a starter overwrites nothing', () => {
  const taken = scratch.write('run-3.sh', 'mine');
  expect(warpbench('kernel', '--starter', 'argmax', '--to', scratch.folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${taken} exists already`),
  });
});

describe.skipIf(!hasNvcc || !hasTracer)('with nvcc', () => {
  beforeAll(() => {
    execFileSync('nvcc', ['-c', inRoot('test/support/host_runtime.cpp'), '-o', scratch.path('runtime.o')]);
  });

  function launchOnHost(path, prefix = '') {
    const text = readFileSync(path, 'utf8');
    writeFileSync(
      path,
      prefix + text.replace(/(\w+)<<<(.*?)>>>(\(.*?\));/g, 'host::launch($2, [&] { $1$3; });'),
    );
  }

  test.each(operations)(
    'each step of %s compiles, and as host code gives the expected answer',
    (operation) => {
      for (const { source, script, run } of starterIn(scratch.path(operation), operation)) {
        execFileSync('nvcc', ['-ptx', '-Werror', 'all-warnings', source, '-o', `${source}.ptx`]);
        launchOnHost(source, `#include "${inRoot('test/support/host_threads.h')}"\n`);
        launchOnHost(script);
        const flags = `-O2 -cudart none -U_FORTIFY_SOURCE ${scratch.path('runtime.o')}`;
        const { status, stdout, stderr } = run('--nvcc', flags, '--repeat', '1', '--lines', 'no');
        expect([status, stdout], stderr).toEqual([0, expect.stringContaining(',full,')]);
      }
    },
    120_000,
  );
});
