// What tracing costs a program, and how long a large trace takes to read.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalEngine } from '../../out/main/engine.js';
import { traceOfLaunches } from '../support/made-up-traces.js';
import { examplePath } from '../support/programs.js';
import { python } from '../support/python.js';
import { medianOf, msOf } from './measure.js';

async function profileOf(target, launches) {
  const { record } = await new LocalEngine().profile({ target, given: {} });
  if (record.profile.failure || record.kernels[0].launches !== launches)
    throw new Error(record.profile.failure ?? 'Some launches are missing.');
  return record;
}

export const profileWorkloads = [
  {
    name: 'GPU profile of a program of 100,000 short launches',
    async measure(folder) {
      const path = join(folder, 'short-launches');
      execFileSync('nvcc', ['-arch=native', examplePath('short-launches'), '-o', path]);
      const plain = await medianOf(5, () => msOf(() => execFileSync(path)));
      const ms = await medianOf(5, async () => {
        const { stages } = await profileOf({ kind: 'command', path, arguments: [], folder }, 100_000);
        const { startMs, endMs } = stages.find(({ name }) => name === 'run');
        return endMs - startMs;
      });
      return {
        ms,
        peers: { untraced: plain },
        target: '≤ 1.5× untraced',
        met: ms <= 1.5 * plain,
        isJudgedByTarget: true,
      };
    },
  },
  {
    name: 'CPU profile from a trace of 1e6 launches',
    async measure(folder) {
      const path = join(folder, 'trace.json');
      writeFileSync(path, traceOfLaunches(1e6));
      const ms = await medianOf(3, () => msOf(() => profileOf({ kind: 'trace', path }, 1e6)));
      const parse = () =>
        execFileSync(python, ['-c', 'import json, sys; json.load(open(sys.argv[1]))', path]);
      const peer = await msOf(parse);
      return { ms, peers: { "Python's json.load": peer }, target: '≤ the peer', met: ms <= peer };
    },
  },
];
