// What `profile` and `kernel` say on standard error.
import { adviceFootnote, adviceOn, describeFinding } from '../../common/lab/advice';
import { describeCheck, describeTarget, describeWork } from '../../common/profile/words';
import type { ProfileRecord } from '../../common/records/run-record';
import { formatCount } from '../../common/units';

const mostFindingsSaid = 8;

export function profileSummary(record: ProfileRecord): string[] {
  const findings = adviceOn(record);
  const marked = (mark: string, code = ''): string[] =>
    code ? code.split('\n').map((line) => `    ${mark} ${line}`) : [];
  const advice = findings
    .slice(0, mostFindingsSaid)
    .flatMap(({ change, ...finding }) => [
      `${finding.isError ? 'Error' : 'Advice'}: ${describeFinding(finding)}.`,
      ...finding.evidence.map(([source, evidence]) => `  ${source}: ${evidence}`),
      change && `  try: ${change.advice}${change.isOwnCode ? '' : ' For example:'}`,
      ...marked('-', change?.before),
      ...marked('+', change?.after),
    ]);
  const more = findings.length - mostFindingsSaid;
  const ofWork = record.kernels.length + record.profile.copies.length > 0 && [
    describeTarget(record),
    describeWork(record),
  ];
  return [
    ...record.notices,
    (ofWork || record.profile.kernelRun) && record.answer?.sentence,
    ...(ofWork || []),
    describeCheck(record),
    ...advice,
    more > 0 && `--table advice lists ${formatCount(more)} more.`,
    ofWork && adviceFootnote(record),
    record.profile.failure && `warpbench: ${record.profile.failure}`,
  ].filter((line): line is string => Boolean(line));
}
