// The advice on what an H100 really measured. The window ships some of these profiles, and the rest are fixtures.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { adviceOn } from '../../common/lab/advice';
import { ladders } from '../../common/lab/ladders';
import { readRecord } from '../../main/records/record-file';
import { recordedSteps } from '../../main/workspace/recorded';
import { examplePath, exampleRules, inRoot, lineWith } from '../support/programs';

const recorded = ['assets/recorded/profiles', 'test/fixtures/profiles'].flatMap((folder) =>
  readdirSync(inRoot(folder))
    .filter((file) => file.endsWith('-1-slow.json'))
    .map((file) => [file.replace('-1-slow.json', ''), inRoot(folder)]),
);

test.each(recorded)(
  '%s has its finding first and on its line, and none when mended',
  async (name, folder) => {
    const [slow, mended] = await Promise.all(
      ['1-slow', '2-mended'].map((which) => readRecord(`${folder}/${name}-${which}.json`)),
    );
    expect(slow.profile.sources[0].text).toBe(readFileSync(examplePath(name), 'utf8'));
    expect(adviceOn(slow)[0]).toMatchObject({
      rule: exampleRules[name],
      place: { line: lineWith(examplePath(name), '// Slow') },
    });
    expect(adviceOn(mended)).toEqual([]);
  },
);

test.each(Object.entries(ladders))(
  "each recorded step of %s is today's code, is right, gains, and has the finding that it claims",
  async (operation, { steps }) => {
    const [mark, ...runs] = await Promise.all(recordedSteps(operation).map(readRecord));
    expect(mark.points).toMatchObject([{ variant: 'tuned', verified: 'full' }]);
    const msOf = (at) => runs[at]?.profile.kernelRun.best.medianMs ?? Infinity;
    steps.forEach(({ flaw }, at) => {
      const source = readFileSync(inRoot(`assets/starters/${operation}-${at + 1}.cu`), 'utf8');
      expect([runs[at].verified, runs[at].profile.sources[0].text]).toEqual(['full', source]);
      expect(1.1 * msOf(at)).toBeLessThan(msOf(at - 1));
      if (flaw?.finding) expect(adviceOn(runs[at]).map(({ rule }) => rule)).toContain(flaw.finding);
    });
  },
);

test("the copies of a kernel's buffers are not counted among its own", async () => {
  const record = await readRecord(recordedSteps('circle')[2]);
  const [{ launches }] = record.kernels.filter(({ launches }) => launches > 1);
  const { evidence } = adviceOn(record).find(({ rule }) => rule === 'manySmall');
  // It reads one flag of four bytes after each launch.
  expect(evidence[0][1]).toMatch(new RegExp(`^${launches} copies of 4 B`));
});
