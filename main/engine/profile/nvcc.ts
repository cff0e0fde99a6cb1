// Builds a user's .cu file with their nvcc. The build keeps its PTX and lists its steps, so that it can be done
// again from rewritten PTX without compiling the device code a second time.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { ProfileControl } from '../../../common/api/profile';
import { inputError, quote, rethrowFileError, WarpbenchError } from '../../../common/errors';
import { splitWords } from '../../../common/shell-words';
import { describeEnding, runProcess, type Launch } from './process';
import { requireTool } from './toolkit';

/** What ptxas says of a function. */
export interface Resources {
  registers: number;
  sharedBytes: number;
  spillBytes: number;
}

export interface Build {
  /** The absolute path of the source. */
  source: string;
  /** What nvcc made. */
  output: string;
  /** The folder of the toolkit, whose headers are not the user's code. */
  toolkit: string;
  /** One for each source file and architecture. */
  modules: { path: string; ptx: string }[];
  /** By the kernel's symbol. */
  resources: Map<string, Resources>;
  /** Builds it again from this PTX for each module, and gives the new program's path. */
  rebuild(ptx: string[], control: ProfileControl): Promise<string>;
}

const stepMark = '#$ ';
const mostMessageLines = 30;
// A block of any size fits with these, however many registers the probes would like.
const countedRegisters = 64;
const mostRebuildMs = 300_000;

/** Gives all that it printed. */
export async function runTool(launch: Launch): Promise<{ lines: string[]; failure?: string }> {
  let printed = '';
  const ending = await runProcess({ ...launch, onOutput: (text) => (printed += text) });
  if (ending.how === 'cancelled') throw new WarpbenchError('cancelled', 'Cancelled.');
  return { lines: printed.split('\n'), failure: describeEnding(ending) };
}

function messagesIn(lines: string[]): string {
  const isNoise =
    /^(#\$ |# --error|(ptxas|nvlink) info|\s+\d+ bytes stack frame|nvcc warning : Cannot find valid GPU)/;
  const messages = lines
    .filter((line) => !isNoise.test(line))
    .join('\n')
    .trim()
    .split('\n');
  // Warnings may come first, and must not crowd out the error.
  const first =
    messages.length > mostMessageLines
      ? Math.max(
          0,
          messages.findIndex((line) => /\berror\b/.test(line)),
        )
      : 0;
  return messages.slice(first, first + mostMessageLines).join('\n');
}

function resourcesIn(lines: string[]): Map<string, Resources> {
  const resources = new Map<string, Resources>();
  for (const report of lines.join('\n').split("Compiling entry function '").slice(1)) {
    const amount = (pattern: RegExp): number => Number(pattern.exec(report)?.[1] ?? 0);
    resources.set(report.slice(0, report.indexOf("'")), {
      registers: amount(/Used (\d+) registers/),
      sharedBytes: amount(/Used .*?(\d+) bytes smem/),
      spillBytes: amount(/(\d+) bytes spill stores/),
    });
  }
  return resources;
}

/** What nvcc printed for the build in this folder, with its steps. */
export const logOf = (scratch: string): string => join(scratch, 'nvcc.log');

export const namesCard = (flags: string[]): boolean =>
  flags.some((flag) => /^--?(arch|gpu-architecture|gencode|generate-code)\b/.test(flag));

export async function checkSource(path: string): Promise<void> {
  // nvcc hands its file names to a shell, between double quotes.
  const [special] = /["$`\\\n]/.exec(path) ?? [];
  if (special)
    throw inputError(`nvcc cannot build a file whose path holds ${quote(special)}. Rename ${path}.`);
  const status = await stat(path).catch((error: unknown) => rethrowFileError(error, 'read', path));
  if (!status.isFile()) throw inputError(`${path} is not a file.`);
}

/** `flags` and a relative `path` are taken from `folder`. Unless they name one, it builds for this machine's GPUs.
 * A `scratch` that holds a finished build is taken as it is. */
export async function build(
  { path, folder }: { path: string; folder: string },
  flags: string[],
  scratch: string,
  { signal, onOutput }: ProfileControl,
): Promise<Build> {
  const source = resolve(folder, path);
  await checkSource(source);
  const nvcc = requireTool('nvcc');
  const kept = join(scratch, 'build');
  const [built, log] = [join(kept, 'program'), logOf(scratch)];
  const output = join(scratch, basename(source, '.cu') || 'program') + '.out';

  async function compile(): Promise<string[]> {
    await mkdir(kept);
    const own = ['--verbose', '--keep', '--keep-dir', kept, '-lineinfo', '-Xptxas', '-v', '-o', built];
    const { lines, failure } = await runTool({
      ...{ path: nvcc, folder, signal },
      arguments: [
        path.startsWith('-') ? source : path,
        ...(namesCard(flags) ? [] : ['-arch=native']),
        ...flags,
        ...own,
      ],
    });
    const messages = messagesIn(lines);
    if (failure) throw inputError(`${basename(source)} does not build:\n${messages || `nvcc ${failure}.`}`);
    if (messages) onOutput?.(`${messages}\n`);
    await rename(built, output).catch(() => {
      throw inputError('With these flags nvcc makes no program.', 'nvcc');
    });
    await writeFile(log, lines.join('\n'));
    return lines;
  }

  const lines = existsSync(log) ? (await readFile(log, 'utf8')).split('\n') : await compile();
  const listed = lines.filter((line) => line.startsWith(stepMark)).map((line) => line.slice(stepMark.length));
  const settings = new Map(
    listed.flatMap((step) => (/^\w+=/.test(step) ? [step.split(/=(.*)/, 2) as [string, string]] : [])),
  );
  const steps = listed.filter((step) => !/^\w+=/.test(step));
  const isAssembly = (step: string): boolean => step.startsWith('ptxas ');
  const paths = steps
    .filter(isAssembly)
    .flatMap((step) => splitWords(step, 'nvcc').filter((word) => word.endsWith('.ptx')));
  const modules = await Promise.all(
    [...new Set(paths)].map(async (each) => ({ path: each, ptx: await readFile(each, 'utf8') })),
  );

  async function rebuild(ptx: string[], control: ProfileControl): Promise<string> {
    // Beside the compiler's own PTX, which a later use of this build needs as it was.
    const rewritten = (path: string): string => `${path}.counted.ptx`;
    await Promise.all(modules.map((module, at) => writeFile(rewritten(module.path), ptx[at] ?? module.ptx)));
    const script = steps
      .map((step) => modules.reduce((text, { path }) => text.replaceAll(path, () => rewritten(path)), step))
      .filter((step) => !/^(cudafe\+\+|\S*cicc"?) | -E -x c/.test(step))
      .map((step) =>
        isAssembly(step)
          ? `${step} --maxrregcount=${String(countedRegisters)}`
          : step.replace(/^rm /, 'rm -f '),
      );
    const again = await runTool({
      ...{ path: '/bin/sh', arguments: ['-ec', script.join('\n')], folder, signal: control.signal },
      timeoutMs: mostRebuildMs,
      environment: { PATH: settings.get('PATH'), LD_LIBRARY_PATH: settings.get('LD_LIBRARY_PATH') },
    });
    if (again.failure)
      throw inputError(again.lines.find((line) => /error|fatal/.test(line)) ?? `it ${again.failure}`);
    return built;
  }

  return {
    source,
    output,
    toolkit: resolve(settings.get('TOP') ?? nvcc),
    modules,
    resources: resourcesIn(lines),
    rebuild,
  };
}
