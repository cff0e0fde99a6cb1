// One HTML file with everything about a run. Its text needs no script, and renderer/report.ts draws its charts.
import { readFile } from 'node:fs/promises';
import { describeEarlierRead, describeJob } from '../../common/job-split';
import { adviceFootnote, adviceOn, describeCost, describeWhere } from '../../common/lab/advice';
import type { Change } from '../../common/lab/finding';
import { describeFilling, describeOccupancyShares, fillingOf } from '../../common/lab/occupancy';
import { ceilingsSeenIn, describeCeilings, describeUse, kernelUses } from '../../common/lab/speed-of-light';
import {
  cellText,
  conclusionsOf,
  headingOf,
  lineRowsOf,
  rowsOf,
  studyTitles,
} from '../../common/lab/study-view';
import { textAt } from '../../common/profile/source-lines';
import {
  describeCheck,
  describeCounts,
  describePlace,
  describeTarget,
  describeWork,
} from '../../common/profile/words';
import {
  describeDevice,
  describeGeometry,
  describeRepeats,
  describeVerification,
} from '../../common/run-words';
import { describeSplit } from '../../common/time-split';
import { countOf, formatShape } from '../../common/units';
import { inProject } from '../core/project-files';
import { writeFile } from '../formats/write/write-file';
import {
  isProfile,
  type KeptTable,
  type ProfileRecord,
  type RunRecord,
} from '../../common/records/run-record';
import { commandsFor, profileCommandsFor } from './repeat-commands';
import type { Study } from '../../common/records/study';

const shownRows = 12;
const built = (name: string): Promise<string> => readFile(inProject(`out/report/${name}`), 'utf8');

const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (letter) => `&#${String(letter.charCodeAt(0))};`);
const text = (tag: string, content: string | undefined, kind = ''): string =>
  content ? `<${tag} class="${kind}">${escaped(content)}</${tag}>` : '';
const section = (title: string, ...parts: string[]): string =>
  `<section>${text('h2', title)}${parts.join('\n')}</section>`;
const charts = (name: string): string => `<div class="charts" id="${name}"></div>`;

function table(head: string[], rows: string[][]): string {
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join('')}</tr>`;
  return `<div class="scroll"><table>${[line('th', head), ...rows.map((row) => line('td', row))].join('\n')}</table></div>`;
}

function preview({ name, rows, columns, head }: KeptTable): string {
  return (
    text('h3', `${name}: ${countOf(rows, 'row')}`) +
    table(
      columns.slice(0, shownRows).map((column) => column.name),
      head.slice(0, shownRows).map((row) => row.slice(0, shownRows)),
    )
  );
}

function changeHtml({ advice, before, after, isOwnCode }: Change): string {
  const lead = text('p', `To try: ${advice}${isOwnCode ? '' : ' For example:'}`);
  return `${lead}<div class="change">${text('del', before)}${text('ins', after)}</div>`;
}

function adviceSection(record: RunRecord): string {
  const findings = adviceOn(record).map(
    (finding) =>
      text('h3', [finding.title, describeCost(finding)].filter(Boolean).join(': ')) +
      text('p', describeWhere(finding), 'muted') +
      finding.evidence
        .map(([source, said]) => `<p>${text('span', source, 'source')} ${escaped(said)}</p>`)
        .join('') +
      text('p', finding.fix && `To try: ${finding.fix.label}.`) +
      (finding.change ? changeHtml(finding.change) : ''),
  );
  return section('Advice', ...findings, text('p', adviceFootnote(record)));
}

function deviceSection(record: RunRecord): string {
  const { driver, limits } = record.device;
  const name = describeDevice(record);
  const ceilings = ceilingsSeenIn(record);
  const kernels = kernelUses(record).map((use) => {
    const filling = fillingOf(use.kernel, limits);
    return text(
      'p',
      [
        ceilings ? `${describeUse(use)}.` : `${use.kernel.name}:`,
        filling && `${describeOccupancyShares(filling)} ${describeFilling(use.kernel, filling)}`,
      ].join(' '),
    );
  });
  const limit = ceilings ? [table(['ceiling', 'measured'], describeCeilings(ceilings))] : [];
  return section(
    'Device',
    text('p', [name, driver].filter(Boolean).join(', ')),
    ...limit,
    ...kernels,
    charts('roofline'),
  );
}

function timelineSection(record: RunRecord): string {
  return section(
    'Timeline',
    text('p', [describeJob(record), describeEarlierRead(record)].filter(Boolean).join('; ')),
    record.stages ? charts('job') : '',
    ...[
      isProfile(record) ? describeWork(record) : describeSplit(record),
      describeRepeats(record),
      describeVerification(record),
    ].map((line) => text('p', line)),
    charts('timeline'),
  );
}

/** All rows that the record keeps, without the kernels' full names. */
function profileTable({ columns, head }: KeptTable): string {
  const names = columns.map(({ name }) => name).filter((name) => name !== 'full_name');
  const cellOf = (name: string, cell = ''): string =>
    (name.endsWith('_ms') || name === 'noise') && cell ? cellText(name, Number(cell)) : cell;
  return table(
    names.map(headingOf),
    head.map((row) => names.map((name, at) => cellOf(name, row[at]))),
  );
}

function studySection(study: Study): string {
  const tables = [rowsOf(study), lineRowsOf(study)].flatMap((rows) => {
    const names = Object.keys(rows[0] ?? {});
    const cells = rows.map((row) => names.map((name) => cellText(name, row[name])));
    return rows.length > 0 ? table(names.map(headingOf), cells) : [];
  });
  return section(
    studyTitles[study.study],
    ...[...conclusionsOf(study), study.subject, ...study.notices].map((line) => text('p', line)),
    charts('study'),
    ...tables,
  );
}

function runSections(record: RunRecord, study?: Study): string[] {
  const { input, parameters, notices, tables } = record;
  const commands = [
    ...commandsFor('run', record),
    ...(study?.study === 'sweep' ? commandsFor('sweep', study).slice(-1) : []),
  ];
  const settings = [
    ['data', `${input.name}, ${formatShape(input.shape)} ${input.dtype}, ${input.order} order`],
    ['launch', describeGeometry(record)],
    ...Object.entries(parameters).map(([name, value]) => [name, String(value)]),
  ];
  return [
    timelineSection(record),
    adviceSection(record),
    section(
      'Result',
      record.answer ? text('p', record.answer.sentence) : '',
      ...notices.map((notice) => text('p', notice, 'notice')),
      charts('result'),
      ...tables.map(preview),
    ),
    study ? studySection(study) : '',
    deviceSection(record),
    section(
      'Parameters',
      table(['name', 'value'], settings),
      text('h3', 'To repeat it'),
      text('pre', commands.join('\n')),
    ),
  ];
}

function profileSections(record: ProfileRecord, study?: Study): string[] {
  const { profile, notices, tables, answer } = record;
  const tablesNamed = (...names: string[]): string[] =>
    tables.filter(({ name }) => names.includes(name)).map(profileTable);
  const counted = profile.lines.map((line) => [
    describePlace(line),
    textAt(profile, line)?.trim() ?? '',
    line.kernel,
    describeCounts(line),
  ]);
  return [
    section(
      'Summary',
      ...[answer?.sentence, describeCheck(record)].map((line) => text('p', line)),
      ...[profile.failure, ...(profile.kernelRun?.faults ?? [])].map((line) => text('p', line, 'failure')),
      ...notices.map((notice) => text('p', notice, 'notice')),
    ),
    profile.kernelRun ? section('Points', charts('result'), ...tablesNamed('points')) : '',
    study ? studySection(study) : '',
    adviceSection(record),
    timelineSection(record),
    counted.length > 0
      ? section('Lines', `<div class="wrapped">${table(['line', 'code', 'kernel', 'counts'], counted)}</div>`)
      : '',
    section('Kernels and copies', ...tablesNamed('kernels', 'copies')),
    section('To repeat it', text('pre', profileCommandsFor(record).join('\n'))),
  ];
}

export async function writeReport(path: string, record: RunRecord, study?: Study): Promise<void> {
  const { operation, variant, input, createdAt } = record;
  const title = isProfile(record) ? describeTarget(record) : `${operation}, ${variant}, on ${input.name}`;
  await writeFile(path, [
    '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">`,
    `<title>${escaped(title)}</title><style>${await built('report.css')}</style>\n<body class="report">`,
    text('h1', title) + text('p', `Warpbench, ${createdAt.slice(0, 10)}`, 'muted'),
    ...(isProfile(record) ? profileSections(record, study) : runSections(record, study)),
    `<script type="application/json" id="content">${JSON.stringify({ record, study }).replaceAll('<', '\\u003c')}</script>`,
    // Inside a script, these two would end it or change how it is parsed.
    `<script>${(await built('report.js')).replace(/<(?=\/script|!--)/gi, '\\x3c')}</script></body></html>\n`,
  ]);
}
