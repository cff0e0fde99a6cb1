import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { agreementOf } from '../../common/lab/agreement';
import { areTied, isSettled, timingOf } from '../../common/lab/statistics';
import { chartsOf } from '../../common/lab/study-charts';
import { conclusionsOf, rowsOf } from '../../common/lab/study-view';
import { matrixOf, native } from '../../main/core/native';
import { generateDataset } from '../../main/engine/input/datasets';
import { LocalEngine } from '../../main/engine/local-engine';
import { commandsFor } from '../../main/records/repeat-commands';
import { runSweep } from '../../main/engine/lab/sweep';
import { prepare } from '../../main/engine/run/steps';
import { readRecord } from '../../main/records/record-file';
import { remember } from '../../main/engine/run/tuned-geometries';
import { operations } from '../../main/operations';
import { bin, warpbench } from '../support/cli';
import { failureOf, run } from '../support/engine';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const cpu = { backend: 'cpu' };
const [argmax, circle] = operations;
afterEach(() => vi.restoreAllMocks());

describe('statistics', () => {
  test('one slow sample moves neither the median nor the noise', () => {
    expect(timingOf([9, 10, 500, 11, 8])).toEqual({ medianMs: 10, noise: 0.1, samples: 5 });
  });

  test('repeating stops when it is quiet or out of time, and not before', () => {
    expect(isSettled({ samples: 10, noise: 0.01 }, 1, 500)).toBe(true);
    expect(isSettled({ samples: 3, noise: 0 }, 1, 500)).toBe(false);
    expect(isSettled({ samples: 90, noise: 0.2 }, 499, 500)).toBe(false);
    expect(isSettled({ samples: 1, noise: 0.2 }, 500, 500)).toBe(true);
  });

  test('a difference within the noise is a tie', () => {
    expect(areTied({ medianMs: 100, noise: 0.05 }, { medianMs: 109, noise: 0.05 })).toBe(true);
    expect(areTied({ medianMs: 100, noise: 0.01 }, { medianMs: 109, noise: 0.01 })).toBe(false);
  });
});

describe('sweeps', () => {
  test('on the CPU it sweeps workers, verifies each, and reports as it goes', async () => {
    const sizes = [];
    const given = { ...cpu, variant: 'tuned,reference', workers: '1,3', blocks: '8', timeLimit: '0.01' };
    const sweep = await runSweep(circle, await generateDataset(circle), given, {
      onUpdate: ({ points }) => sizes.push(points.length),
    });
    expect(rowsOf(sweep).map(({ variant, workers, verified }) => [variant, workers, verified])).toEqual([
      ['tuned', 1, 'full'],
      ['tuned', 3, 'full'],
      ['reference', 1, 'full'],
    ]);
    expect(sizes).toEqual([1, 2, 3]);
    expect(sweep.notices.join()).toMatch(/ignores blocks/);
  });

  test.each([1, 2])(
    'a wrong result with %i workers is marked, is not timed, and cannot win',
    async (wrong) => {
      const { runCpu } = native;
      vi.spyOn(native, 'runCpu').mockImplementation((operation, variant, request, settings, job) =>
        runCpu(
          operation,
          variant,
          settings.workers === wrong ? minimum.problem.request : request,
          settings,
          job,
        ),
      );
      const dataset = await generateDataset(argmax, { columns: '5000' });
      const minimum = await prepare(argmax, dataset, { ...cpu, min: true }, {});
      const rows = rowsOf(await runSweep(argmax, dataset, { ...cpu, workers: '1,2', timeLimit: '0.01' }));
      expect(rows[wrong - 1]).toMatchObject({ verified: 'failed', outcome: 'wrong result', median_ms: null });
      expect(rows[2 - wrong]).toMatchObject({ verified: 'full', outcome: 'best' });
    },
  );

  test.each([
    { reference: 'slow', error: 1e-14, checks: 1, verified: 'full' },
    { reference: 'slow', error: 1e-11, checks: 2, verified: 'full' },
    { reference: 'slow', error: 1e-4, checks: 2, verified: 'failed' },
    { reference: 'quick', error: 1e-14, checks: 2, verified: 'full' },
  ])(
    'with a $reference reference, a second result that is off by $error makes $checks checks in all',
    async ({ reference, error, checks, verified }) => {
      const { runCpu, task: runTask } = native;
      let checked = 0;
      // The clock moves only while the reference works, and while a run is under way.
      let nowMs = 0;
      vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
      vi.spyOn(native, 'task').mockImplementation((operation, task, ...rest) => {
        if (task === 'verify') [checked, nowMs] = [checked + 1, nowMs + (reference === 'slow' ? 5000 : 1)];
        return runTask(operation, task, ...rest);
      });
      vi.spyOn(native, 'runCpu').mockImplementation(async (operation, variant, request, settings, job) => {
        const report = await runCpu(operation, variant, request, settings, job);
        const { fits } = report.result;
        const values = new Float64Array(fits.readBlock(0, fits.rows, 0, fits.columns));
        if (settings.workers === 2) values[2] *= 1 + error;
        nowMs += 100;
        return { ...report, result: { ...report.result, fits: matrixOf('float64', fits.columns, values) } };
      });
      const given = { ...cpu, workers: '1,2', timeLimit: '0.01' };
      const rows = rowsOf(await runSweep(circle, await generateDataset(circle), given));
      expect([checked, rows.map((row) => row.verified)]).toEqual([checks, ['full', verified]]);
    },
  );

  test.each(operations)('$name has the same result with any number of workers', async (operation) => {
    const given = { ...operation.example.parameters, ...cpu, workers: '1,2,5', timeLimit: '0.001' };
    const { points } = await runSweep(operation, await generateDataset(operation), given);
    expect(points.map(({ note, timing }) => note ?? typeof timing)).toEqual(['object', 'object', 'object']);
  });

  test("the form's dry runs and guides wait for a timed batch to end", async () => {
    const engine = new LocalEngine();
    const { id: data } = await engine.openExample('circle');
    const request = { data, operation: 'circle', given: { ...cpu, workers: '1', timeLimit: '0.05' } };
    let isTiming = false;
    const { runCpu } = native;
    const prepareCircle = circle.prepare;
    const overlaps = [];
    const dryRuns = [];
    vi.spyOn(circle, 'prepare').mockImplementation((...call) => {
      overlaps.push(isTiming);
      return prepareCircle(...call);
    });
    vi.spyOn(native, 'runCpu').mockImplementation(async (...call) => {
      isTiming = true;
      dryRuns.push(engine.dryRun(request, true));
      await sleep(5);
      return runCpu(...call).finally(() => (isTiming = false));
    });
    await engine.sweep(request);
    await Promise.all(dryRuns);
    expect(overlaps.length).toBeGreaterThan(2);
    expect(overlaps).not.toContain(true);
  });

  test('a wrong entry of a list is refused beside its field', async () => {
    const failure = await failureOf(
      runSweep(argmax, await generateDataset(argmax), { ...cpu, threads: '32,many' }),
    );
    expect(failure).toMatchObject({ code: 'input', field: 'threads' });
  });

  test('a recorded sweep gives a line for each variant, a map, and the plot of 1 / runtime', async () => {
    const sweep = await readRecord(
      new URL('../../assets/recorded/adjacency-sweep-418.json', import.meta.url).pathname,
    );
    const [times, map, speeds] = chartsOf(sweep);
    expect(times.series.map(({ name, x }) => [name, x.length])).toEqual([
      ['full', 12],
      ['triangular', 12],
    ]);
    expect(Math.max(...map.series[0].z.flat())).toBe(1);
    expect(speeds.series[0].x[0]).toBe(256 / 418 ** 2);
    expect(speeds.series[0].y[0]).toBe(1 / sweep.points[0].timing.medianMs);
  });

  test('the GPU wins from the size after which it always does', () => {
    const steps = [
      [1, 5, 9],
      [4, 3, 9],
      [6, 7, 9],
      [20, 8, 25],
      [90, 9, 30],
    ].map(([cpuMs, residentMs, withCopiesMs], at) => ({ size: 10 ** at, cpuMs, residentMs, withCopiesMs }));
    expect(conclusionsOf({ study: 'sizes', sizeName: 'rows', steps })[0]).toBe(
      'The GPU wins from 1,000 rows without transfers, and from 10,000 rows with them.',
    );
  });
});

test('a tuned geometry serves data of its size, unless the user sets one', async () => {
  const [tuned, near, far] = await Promise.all(
    ['5000', '6000', '90000'].map((columns) => generateDataset(argmax, { columns })),
  );
  await remember(await prepare(argmax, tuned, cpu, {}), { workers: 37 });
  const workersOf = async (dataset, more) =>
    (await run('argmax', dataset, { ...cpu, ...more })).record.geometry.workers;
  expect([await workersOf(near), await workersOf(near, { workers: '2' })]).toEqual([37, 2]);
  expect([await workersOf(far), await workersOf(near, { untuned: true })]).not.toContain(37);
});

test('results agree, differ, or come from other input', async () => {
  const dataset = await generateDataset(circle);
  const recordOf = async (more) => (await run('circle', dataset, { ...cpu, ...more })).record;
  const [tuned, reference] = [await recordOf({}), await recordOf({ variant: 'reference' })];
  expect(agreementOf(tuned, reference)).toBe('agrees');
  expect(agreementOf(tuned, await recordOf({ method: 'taubin' }))).toBe('other input');
  reference.tables[0].head[0][3] *= 1.001;
  expect(agreementOf(tuned, reference)).toBe('differs');
});

describe('the command line', () => {
  const data = scratch.write("it's <b>.csv", 'x,y,</script><img src=x>\n1,0,1\n0,1,1\n-1,0,1\n0,-1,1');
  const onCpu = ['circle', data, '--backend', 'cpu'];

  test('sweep prints its table, and its record and report hold it', async () => {
    const [record, report] = ['sweep.json', 'sweep.html'].map(scratch.path);
    const { stdout, status } = warpbench(
      'sweep',
      ...onCpu,
      '--workers',
      '1,2',
      '--time-limit',
      '0.01',
      '--record',
      record,
      '--report',
      report,
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^variant,blocks,threads,workers,median_ms,noise,verified,.*\ntuned,,,1,[\d.e-]+,[\d.e-]+,full,/,
    );
    expect((await readRecord(record)).points).toHaveLength(2);
    expect(readFileSync(report, 'utf8')).toMatch(/Fastest: tuned[^]*warpbench sweep circle/);
  });

  test("a report keeps the user's text as text, and its command repeats the run", async () => {
    const [record, report] = ['run.json', 'run.html'].map(scratch.path);
    const { stdout } = warpbench(
      'run',
      ...onCpu,
      '--group',
      '</script><img src=x>',
      '--initial=-1,0,2',
      '--record',
      record,
      '--report',
      report,
    );
    const html = readFileSync(report, 'utf8');
    expect(html).not.toMatch(/<img src=x>|it's <b>/);
    expect(html.match(/<\/script>/g)).toHaveLength(2);
    const [command] = commandsFor('run', await readRecord(record));
    expect(
      execFileSync('sh', ['-c', command.replace('warpbench', `'${process.execPath}' '${bin}'`)], {
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    ).toBe(stdout);
  });

  test('compare runs the variants, or reads records', () => {
    expect(warpbench('compare', ...onCpu).stdout).toMatch(
      /\n1,tuned,cpu,.*,1,1,baseline\n2,reference,cpu,.*,agrees\n$/,
    );
    const records = ['heap', 'tuned'].map(
      (variant) => new URL(`../../assets/recorded/subsets-${variant}.json`, import.meta.url).pathname,
    );
    const [, , tuned] = warpbench('compare', 'records', ...records)
      .stdout.trim()
      .split('\n');
    expect(tuned).toMatch(/^2,tuned,cuda,.*,\d{2,3}\.\d+,agrees$/);
  });

  test('tune says what it kept, and ceilings are measured once', () => {
    expect(warpbench('tune', ...onCpu, '--time-limit', '0.01').stderr).toMatch(/Tuned to|The default stays/);
    const { stdout } = warpbench('ceilings', '--backend', 'cpu');
    expect(stdout).toMatch(/^ceiling,value,unit\nmemory,\d+/);
    expect(warpbench('ceilings', '--backend', 'cpu').stdout).toBe(stdout);
    expect(warpbench('ceilings', '--backend', 'cpu', '--again').stdout).not.toBe(stdout);
  });
});
