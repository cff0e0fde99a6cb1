// `kernel --starter`: a first attempt at one of our operations and its next steps, with data, the right answer,
// and the scripts that run them.
import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import type { Control } from '../../common/api/control';
import type { Engine } from '../../common/api/engine';
import { inputError } from '../../common/errors';
import { filesOfStep, markToBeat, optionsOfStep, type Step } from '../../common/lab/ladders';
import { bufferArgument } from '../../common/records/kernel-draft';
import { joinWords, quoted } from '../../common/shell-words';
import { makeFolder, writeFile } from '../formats/write/write-file';
import { flagsOf } from '../records/repeat-commands';
import { ladderOf, sourceOfStep, writeStarterData } from '../workspace/starter-files';
import { print, say } from './terminal';

function scriptFor(operation: string, own: Step, step: number): string {
  const { title, launch, scratch = [], flaw } = own;
  const ladder = ladderOf(operation);
  const [{ source }, next] = [filesOfStep({ operation, step }), filesOfStep({ operation, step: step + 1 })];
  const zeros = [...scratch, ladder.answer].map(bufferArgument);
  const comments = [
    `Checks, times and profiles ${source}. Step ${String(step + 1)} of ${String(ladder.steps.length)}: ${title}.`,
    ...(flaw
      ? [
          flaw.why,
          `${next.script} runs the next step, which mends that:`,
          `  diff -u ${source} ${next.source}`,
        ]
      : []),
    "The time to beat is that of Warpbench's own kernels on the same data:",
    `  ${['warpbench sweep', operation, 'data.npy', ...flagsOf(markToBeat(ladder))].join(' ')}`,
  ];
  const command = [
    joinWords([
      'warpbench',
      'kernel',
      source,
      ...['data=data.npy', ...zeros].flatMap((buffer) => ['--buffer', buffer]),
    ]),
    `--launch ${quoted(launch.replaceAll('\n', ' '))}`,
    [...flagsOf({ ...optionsOfStep(own), expect: `${ladder.answer.name}=expected.npy` }), '"$@"'].join(' '),
  ];
  return `#!/bin/sh
# ${comments.join('\n# ')}
cd "$(dirname "$0")" || exit
${command.join(' \\\n  ')}
`;
}

export async function writeStarter(
  engine: Engine,
  operation: string,
  folder: string,
  control: Control,
): Promise<void> {
  const steps = ladderOf(operation).steps.map((each, step) => {
    const { source, script } = filesOfStep({ operation, step });
    return {
      step,
      source: join(folder, source),
      script: join(folder, script),
      text: scriptFor(operation, each, step),
    };
  });
  const paths = { data: join(folder, 'data.npy'), expected: join(folder, 'expected.npy') };
  const taken = [...steps.flatMap(({ source, script }) => [source, script]), ...Object.values(paths)].find(
    existsSync,
  );
  if (taken !== undefined) throw inputError(`${taken} exists already. Choose another folder.`, 'to');
  await makeFolder(folder);
  await writeStarterData(engine, operation, paths, control);
  for (const { step, source, script, text } of steps) {
    await writeFile(source, [await sourceOfStep({ operation, step })]);
    await writeFile(script, [text]);
    await chmod(script, 0o755);
  }
  // Printed last, since a reader that closes the pipe ends the command.
  for (const { source, script, text } of steps.slice(0, 1)) {
    say(`Wrote ${source}, its next steps, its data and the expected answer. Edit it, and run ${script}:`);
    await print([text], {});
  }
}
