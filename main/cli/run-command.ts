import type { Command } from 'commander';
import { describeGeometry, describeRepeats, describeVerification } from '../../common/run-words';
import { describeSplit } from '../../common/time-split';
import { listSome } from '../../common/units';
import { inputError } from '../core/errors';
import { choice, filesAmong, parseValues, text, type Field, type FormValues } from '../core/fields';
import { openDataset } from '../engine/datasets';
import { tableWriter, writeRecord, writeSpans, writeTrace } from '../engine/exports';
import { place } from '../engine/placement';
import type { RunRecord } from '../engine/record';
import { runOperation } from '../engine/run';
import { runOptions } from '../engine/run-options';
import { operations } from '../operations';
import { cpuVariants, type Operation, type Variant } from '../operations/operation';
import { addFields, addReadFields } from './options';
import { checkOutputs } from './output-paths';
import { printTable, say, terminalControl } from './terminal';

const fileOptions = {
  out: text({
    label: 'Out',
    help: 'Write the table to a .csv, .json or .npy file instead, or edges to a .mtx file.',
    placeholder: 'FILE',
  }),
  record: text({
    label: 'Record',
    help: 'Write the run record (JSON), which the window opens.',
    placeholder: 'FILE',
  }),
  trace: text({
    label: 'Trace',
    help: 'Write the timeline as a Chrome trace (JSON), which Perfetto opens.',
    placeholder: 'FILE',
  }),
  spans: text({ label: 'Spans', help: "Write the timeline's spans as CSV.", placeholder: 'FILE' }),
};

function tableOption({ tables }: Operation): { table: Field<string | undefined> } {
  return { table: choice({ label: 'Table', help: 'Which result table.', fallback: tables[0] }, tables) };
}

function report(record: RunRecord): void {
  for (const notice of record.notices) say(notice);
  say(
    `${record.operation}, ${record.variant}, on ${record.backend === 'cpu' ? 'the CPU: ' : ''}${record.device.name}, ${describeGeometry(record)}`,
  );
  say(describeSplit(record));
  for (const line of [describeRepeats(record), describeVerification(record)]) if (line) say(line);
}

async function run(operation: Operation, path: string, given: FormValues): Promise<void> {
  // A wrong call fails before a large file is read.
  const files = parseValues(fileOptions, given);
  const { table: wanted } = parseValues(tableOption(operation), given);
  const writeTable = files.out === undefined ? undefined : tableWriter(files.out);
  parseValues(operation.parameters, given);
  await checkOutputs(files, [path, ...filesAmong(operation.parameters, given).map((file) => file.path)]);
  await place(operation, parseValues(runOptions, given));

  const control = terminalControl();
  const dataset = await openDataset(path, given, control);
  for (const notice of dataset.notices) say(notice);
  const { record, result } = await runOperation(
    operation,
    dataset,
    { ...(wanted && operation.parametersFor?.(wanted)), ...given },
    control,
  );
  report(record);
  if (record.verified === 'failed') process.exitCode = 1;
  if (record.incomplete) process.exitCode = 130;

  if (files.record !== undefined) await writeRecord(files.record, record);
  if (files.trace !== undefined) await writeTrace(files.trace, record);
  if (files.spans !== undefined) await writeSpans(files.spans, record);
  const table = result.tables.find(({ name }) => name === (wanted ?? name));
  if (!table)
    throw inputError(
      `This run has no table ${wanted ?? ''}, only ${listSome(result.tables.map(({ name }) => name))}.`,
      'table',
    );
  await (writeTable ?? printTable)(table, record.incomplete ? {} : control);
}

function variantsHelp(operation: Operation): string {
  const list = (variants: Variant[]): string =>
    variants.map(({ name, help }) => `  ${name.padEnd(16)}${help}`).join('\n');
  return `\nGPU variants:\n${list(operation.variants)}\n\nCPU variants:\n${list(cpuVariants)}`;
}

export function addRunCommand(program: Command): void {
  const parent = program
    .command('run')
    .usage('OPERATION FILE [options]')
    .description('Run an operation once and print the result.')
    .commandsGroup('Operations:')
    .addHelpText(
      'after',
      '\n"warpbench run OPERATION --help" lists the options: back end, variant, launch geometry, output files\nand how to read the input.',
    );
  for (const operation of operations) {
    const command = parent
      .command(operation.name)
      .description(operation.help)
      .argument('<FILE>', 'A CSV, TSV, .npy or raw binary file.');
    addFields(command, operation.title, operation.parameters);
    addFields(command, 'Output', { ...tableOption(operation), ...fileOptions });
    addFields(command, 'Run', runOptions);
    addReadFields(command);
    command.addHelpText('after', variantsHelp(operation));
    command.action((path: string, given: FormValues) => run(operation, path, given));
  }
}
