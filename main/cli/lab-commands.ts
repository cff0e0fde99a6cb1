// `sweep`, `tune` and `compare`.
import type { Command } from 'commander';
import type { OperationSummary } from '../../common/api/catalogue';
import type { Control } from '../../common/api/control';
import type { Engine } from '../../common/api/engine';
import { inputError } from '../../common/errors';
import { choice, parseValues, text, type FormValues, type Schema } from '../../common/fields';
import { comparisonOf, rankingOf } from '../../common/lab/comparison';
import { bestOf, conclusionsOf, lineRowsOf } from '../../common/lab/study-view';
import { runOptions, unswept } from '../../common/options/run-options';
import { sizeSweepOptions, sweepOptions } from '../../common/options/sweep-options';
import { areProfiles } from '../../common/profile/comparison';
import type { RunRecord } from '../../common/records/run-record';
import type { Study } from '../../common/records/study';
import { formatExtent } from '../../common/units';
import { tableWriter } from '../formats/write/table-writer';
import { readRunRecord, writeRecord } from '../records/record-file';
import { writeReport } from '../records/report';
import { studyTable } from '../records/study-table';
import type { Context } from './context';
import { addOperationCommands, inputsOf, openAndSay } from './operation-commands';
import { addFields, without } from './options';
import { checkOutputs } from './output-paths';
import { printTable, say, terminalControl } from './terminal';

const fileOptions = {
  out: text({
    label: 'Out',
    help: 'Write the table to a .csv, .json, .npy, .parquet or .arrow file instead.',
    placeholder: 'FILE',
  }),
  record: text({
    label: 'Record',
    help: 'Write it as a record (JSON), which the window opens.',
    placeholder: 'FILE',
  }),
  report: text({ label: 'Report', help: 'Write a self-contained HTML report.', placeholder: 'FILE' }),
};

const tableOption = {
  table: choice(
    { label: 'Table', help: 'For profiles: by kernel, or by source line.', fallback: 'kernels' },
    ['kernels', 'lines'],
  ),
};

interface Outcome {
  study: Study;
  /** The run that a report is about. */
  subject?: () => Promise<RunRecord | undefined>;
}

/** Checks the outputs, does the work, and delivers it. */
async function conduct(
  given: FormValues,
  inputs: string[],
  work: (control: Control) => Promise<Outcome>,
): Promise<void> {
  const files = parseValues(fileOptions, given);
  const { table } = parseValues(tableOption, given);
  const writeTable = files.out === undefined ? printTable : tableWriter(files.out, 'of a study');
  await checkOutputs(files, inputs);
  const control = { ...terminalControl(), onForecast: undefined };
  const { study, subject } = await work(control);
  for (const line of [`${study.operation}: ${study.subject}`, ...conclusionsOf(study), ...study.notices])
    say(line);
  if (study.study === 'sweep' && study.points.some(({ verified }) => verified === 'failed'))
    process.exitCode = 1;
  if (study.study === 'sweep' && !study.points.some(({ timing }) => timing)) process.exitCode ??= 2;

  if (files.record !== undefined) await writeRecord(files.record, study);
  const lineRows = table === 'lines' ? lineRowsOf(study) : undefined;
  if (lineRows?.length === 0) throw inputError('That takes two profiles whose lines were counted.', 'table');
  await writeTable(studyTable(study, lineRows), control);
  if (files.report === undefined) return;
  const record = await subject?.();
  if (!record) throw inputError('There is no run to report on.', 'report');
  await writeReport(files.report, record, study);
}

function sweeping(engine: Engine, search: 'sweep' | 'autotune') {
  return (operation: OperationSummary, path: string, given: FormValues): Promise<void> =>
    conduct(given, inputsOf(operation, path, given), async (control) => {
      parseValues(sweepOptions, given);
      await engine.checkCall(operation.name, given);
      const data = await openAndSay(engine, path, given, control);
      const request = { data: data.id, operation: operation.name, given };
      const study = await engine[search](request, control);
      const best = bestOf(study);
      const subject = async (): Promise<RunRecord | undefined> => {
        if (!best) return undefined;
        const [blocks, threads] = [best.blocks, best.threads].map((sides) => sides && formatExtent(sides));
        const geometry = {
          variant: best.variant,
          blocks,
          threads,
          workers: best.workers?.toString(),
          repeat: '7',
        };
        const atBest = { ...given, ...unswept, ...geometry, verify: true };
        return (await engine.run({ ...request, given: atBest }, true, control)).record;
      };
      return { study, subject };
    });
}

function compared(records: RunRecord[], notices?: string[]): Outcome {
  const fastest = areProfiles(records) ? records.at(-1) : (rankingOf(records)[0]?.run ?? records[0]);
  return { study: comparisonOf(records, notices), subject: () => Promise.resolve(fastest) };
}

function compareVariants(
  engine: Engine,
  operation: OperationSummary,
  path: string,
  given: FormValues,
): Promise<void> {
  return conduct(given, inputsOf(operation, path, given), async (control) => {
    const records: RunRecord[] = [];
    const data = await openAndSay(engine, path, given, control);
    const notices = await engine.runEveryVariant(
      { data: data.id, operation: operation.name, given },
      {
        ...control,
        onRun: ({ record, result }) => {
          records.push(record);
          return engine.release(result);
        },
      },
    );
    return compared(records, notices);
  });
}

export function addLabCommands(program: Command, { engine, catalogue }: Context): void {
  const unsweptOptions = without(runOptions, 'variant', 'blocks', 'threads', 'workers', 'untuned');
  const timed = (own: Schema): Record<string, Schema> => ({
    Sweep: own,
    Output: fileOptions,
    Run: without(unsweptOptions, 'repeat', 'verify', 'verifySeconds'),
  });
  addOperationCommands(
    program
      .command('sweep')
      .description('Time a set of geometries and variants, and print one row for each.'),
    catalogue,
    () => timed(sweepOptions),
    sweeping(engine, 'sweep'),
  );
  addOperationCommands(
    program
      .command('tune')
      .description('Search for the best geometry, and remember it for data of this size.'),
    catalogue,
    () => timed({ variant: runOptions.variant, time: sweepOptions.time, timeLimit: sweepOptions.timeLimit }),
    sweeping(engine, 'autotune'),
  );

  const compare = program
    .command('compare')
    .description('Run every variant and the CPU, or set run records side by side.');
  addOperationCommands(
    compare,
    catalogue,
    () => ({ Output: fileOptions, Run: unsweptOptions }),
    (...call) => compareVariants(engine, ...call),
  );
  const records = compare
    .command('records')
    .description('Run records side by side. The first is the baseline.')
    .argument('<RECORD...>');
  addFields(records, 'Output', { ...tableOption, ...fileOptions });
  records.action((paths: string[], given: FormValues) =>
    conduct(given, paths, async () => compared(await Promise.all(paths.map(readRunRecord)))),
  );

  const sizes = compare
    .command('sizes')
    .usage('OPERATION [options]')
    .description('The CPU against the GPU, on generated data of growing size.');
  for (const operation of catalogue.operations) {
    const command = sizes
      .command(operation.name)
      .description(`Over a range of ${operation.example.ladder.sizeName}.`);
    addFields(command, 'Sizes', sizeSweepOptions);
    addFields(command, 'Output', without(fileOptions, 'report'));
    addFields(command, 'Run', { backend: runOptions.backend, device: runOptions.device });
    command.action((given: FormValues) =>
      conduct(given, [], async (control) => ({
        study: await engine.sweepSizes(operation.name, given, control),
      })),
    );
  }
}
