// How long a user waits for their own kernel, through the engine that the window calls.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalEngine } from '../../out/main/engine.js';
import { inRoot } from '../support/programs.js';
import { medianOf, msOf } from './measure.js';

const side = 2048;

/** `measure` gets `edit`, which changes the source so that it must be built again, and `run`. */
function withStarter(measure) {
  return async (folder) => {
    const engine = new LocalEngine();
    const best = Int32Array.from({ length: side }, (_, row) => (7 * row) % side);
    const values = Float32Array.from({ length: side * side }, Math.random);
    best.forEach((column, row) => (values[row * side + column] = 2));
    const data = await engine.openArray(values, { shape: [side, side], order: 'row' });
    const expected = await engine.openArray(best, { shape: [side, 1], order: 'row' });
    const path = join(folder, 'argmax.cu');
    const edit = () =>
      writeFileSync(path, `${readFileSync(inRoot('assets/starters/argmax-1.cu'))}// ${Math.random()}\n`);
    async function run(given, control) {
      const { record, result } = await engine.runKernel(
        {
          source: { path, folder },
          buffers: [
            { name: 'data', data: data.id },
            { name: 'best', dtype: 'int32', sides: ['data_rows'], expected: expected.id },
          ],
          launch: 'rowArgmax<<<blocks, threads>>>(data, data_rows, data_columns, best);',
          given,
        },
        control,
      );
      await engine.release(result);
      if (record.verified !== 'full' || record.profile.lines.length === 0)
        throw new Error('It was not verified and counted.');
      return record;
    }
    return measure({ path, edit, run }).finally(() =>
      Promise.all([engine.close(data.id), engine.close(expected.id)]),
    );
  };
}

const describeStages = ({ stages }) =>
  stages
    .filter(({ startMs, endMs }) => endMs - startMs >= 50)
    .map(({ name, startMs, endMs }) => `${name} ${(endMs - startMs).toFixed(0)}`)
    .join(', ');

export const userKernelWorkloads = [
  {
    name: 'GPU kernel, from Run on an edited source to its time and verdict',
    measure: withStarter(async ({ path, edit, run }) => {
      let record;
      const ms = await medianOf(3, async () => {
        edit();
        const start = performance.now();
        let verdictMs;
        record = await run(
          { blocks: '16', threads: '128' },
          { onForecast: () => (verdictMs = performance.now() - start) },
        );
        return verdictMs;
      });
      const compile = () => execFileSync('nvcc', ['-arch=native', '-c', path, '-o', `${path}.o`]);
      const nvcc = await medianOf(3, () => msOf(compile));
      return {
        ms,
        ceiling: `with its profile ${record.totals.jobMs.toFixed(0)} ms (${describeStages(record)})`,
        peers: { 'nvcc -c': nvcc },
        target: '≤ 2 s more than the peer',
        met: ms <= nvcc + 2000,
        isJudgedByTarget: true,
      };
    }),
  },
  {
    name: 'GPU kernel, a sweep of 30 geometries',
    measure: withStarter(async ({ edit, run }) => {
      edit();
      let record;
      const given = { blocks: '64,96,128,192,256', threads: '32,64,128,256,512,1024' };
      const ms = await msOf(async () => (record = await run(given)));
      const builds = record.stages.filter(({ name }) => name === 'build').length;
      return { ms, ceiling: describeStages(record), peers: {}, target: 'one build', met: builds === 1 };
    }),
  },
];
