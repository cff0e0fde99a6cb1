// Runs each step of each starter on this machine's GPU, and the time to beat, into assets/recorded/starters/.
// Arguments name the operations, which by default are all.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { engine, recordedFolder, withoutJob } from './built-engine.js';
import { fail, root } from './command.js';

const scratch = mkdtempSync(join(tmpdir(), 'warpbench-'));
const target = join(recordedFolder, 'starters');
mkdirSync(target, { recursive: true });
symlinkSync(join(root, 'bin/warpbench.js'), join(scratch, 'warpbench'));
process.env.PATH = [scratch, process.env.PATH].join(delimiter);

const names = process.argv.slice(2);
for (const { name } of names.length > 0 ? names.map(engine.operationNamed) : engine.operations) {
  const folder = join(scratch, name);
  execFileSync('warpbench', ['kernel', '--starter', name, '--to', folder]);
  /** @param {string} command @param {string} suffix */
  const record = async (command, suffix) => {
    const [made, path] = [join(folder, 'record.json'), join(target, `${name}-${suffix}.json`)];
    execFileSync('sh', ['-c', `${command} --record record.json`], { cwd: folder, stdio: 'inherit' });
    // The folder is gone by the time that anyone opens the record.
    const text = readFileSync(made, 'utf8').replaceAll(`${folder}/`, '').replaceAll(folder, '');
    const parsed = engine.parseRecord(text, made);
    await engine.writeRecord(path, 'study' in parsed ? parsed : withoutJob(parsed));
  };
  for (const [at, script] of ['run.sh', 'run-2.sh', 'run-3.sh'].entries())
    await record(`./${script}`, String(at + 1));
  const sweep = /warpbench sweep .*/.exec(readFileSync(join(folder, 'run.sh'), 'utf8'))?.[0];
  await record(sweep ?? fail('run.sh names no time to beat.'), 'tuned');
}
rmSync(scratch, { recursive: true });
