// The kernel of the window's editor: the file that it follows, and its runs.
import { unwatchFile, watchFile } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { Control } from '../../common/api/control';
import type { Engine, FinishedRun } from '../../common/api/engine';
import type { KernelBuffer, KernelOutputs } from '../../common/api/kernel';
import type { FileSummary } from '../../common/api/workspace';
import { inputError, rethrowFileError, toFailure } from '../../common/errors';
import {
  bufferArgument,
  dataKeyOf,
  mostKernelLength,
  type BufferRow,
  type KernelDraft,
  type KernelFile,
} from '../../common/records/kernel-draft';
import type { Program } from '../../common/records/profile';
import { formatBytes } from '../../common/units';
import { makeFolder, writeFile } from '../formats/write/write-file';
import { argumentsOf } from '../records/repeat-commands';
import { inHome } from '../storage/stored-file';
import type { OpenFiles } from './open-files';
import { unusedPath } from './unused-path';

const watchIntervalMs = 500;

async function readSource(path: string): Promise<KernelFile> {
  const fail = (error: unknown): never => rethrowFileError(error, 'read', path);
  const status = await stat(path).catch(fail);
  if (!path.endsWith('.cu') || !status.isFile()) throw inputError(`${basename(path)} is not a .cu file.`);
  if (status.size > mostKernelLength)
    throw inputError(
      `The editor takes up to ${formatBytes(mostKernelLength)}, and ${basename(path)} is larger.`,
    );
  return { path, text: (await readFile(path, 'utf8').catch(fail)).replace(/\r\n?/g, '\n') };
}

/** Those with which the command line repeats it. */
const flagsFor = ({ buffers, launch }: KernelDraft): string[] => [
  ...buffers.flatMap((buffer) => ['--buffer', bufferArgument(buffer)]),
  ...['--launch', launch],
  ...buffers.flatMap(({ name, expected }) => (expected ? ['--expect', `${name}=${expected}`] : [])),
];

export class UserKernel {
  /** As it was last seen on disk. Only a dialog sets its path. */
  file: KernelFile | undefined;

  constructor(
    private readonly workspace: { engine: Engine; files: OpenFiles },
    private readonly onChange: () => void,
  ) {}

  async follow(path: string): Promise<KernelFile> {
    const file = await readSource(path);
    if (this.file) unwatchFile(this.file.path, this.lookAtDisk);
    watchFile(path, { interval: watchIntervalMs, persistent: false }, this.lookAtDisk);
    this.file = file;
    this.onChange();
    return file;
  }

  /** What the user confirms. Pasted text has a file of ours. */
  programOf({ file }: KernelDraft): Program {
    if (file && file.path !== this.file?.path)
      throw inputError(`${file.path} is no longer open. Open it again, or save the source.`);
    const path = file?.path ?? inHome('kernel', 'kernel.cu');
    return { kind: 'source', path: basename(path), folder: dirname(path), arguments: [] };
  }

  /** It must have been confirmed. What is built is the editor's text, from a copy if the file holds another. */
  async run(draft: KernelDraft, program: Program, control: Control): Promise<FinishedRun> {
    const { text, file, launch, values } = draft;
    const buffers = draft.buffers.map((row) => this.bufferOf(row));
    const onDisk = file && (await readSource(file.path).catch(() => undefined));
    const copy = onDisk?.text === text ? undefined : join(await makeFolder(inHome('kernel')), program.path);
    if (copy) await writeFile(copy, [text]);
    // The copy must find the headers that lie beside the file.
    const flags = String(values.nvcc ?? '');
    const given = file && copy && !flags.includes('-I. ') ? { ...values, nvcc: `-I. ${flags}` } : values;
    const source = { path: file && copy ? copy : program.path, folder: program.folder };
    const { outputs, ...run } = await this.workspace.engine
      .runKernel({ source, buffers, launch, given }, control)
      .catch((error: unknown) => {
        const { code, message, field } = toFailure(error);
        if (code !== 'input') throw error;
        const built = copy ?? join(program.folder, program.path);
        const words = message
          .replaceAll(built, program.path)
          .replaceAll(relative(program.folder, built), program.path)
          .replace('NAME:float32=FILE converts a file', "A buffer's Type converts its data");
        throw inputError(words, field);
      });
    const notices = await this.openOutputs(outputs, control);
    run.record.notices.push(...notices);
    const { kernelRun } = run.record.profile ?? {};
    if (!kernelRun) return run;
    kernelRun.buffers = draft.buffers.map((row) => ({ ...row, isSaved: undefined }));
    const reading = this.readingFlags(draft);
    kernelRun.flags = [...flagsFor(draft), ...(reading ?? [])];
    if (!reading)
      run.record.notices.push(
        'Its files were read with different options. To repeat it on the command line, first save each as .npy.',
      );
    return run;
  }

  /** Undefined if the command line cannot read the files so. It has one way for all buffers, and none for answers. */
  private readingFlags({ buffers }: KernelDraft): string[] | undefined {
    const flagsOf = (key: string): string[] => argumentsOf(this.fileWith(key)?.options ?? {}).sort();
    const [first = [], ...others] = buffers.flatMap(({ data }) => (data ? [flagsOf(data)] : []));
    const areAlike = others.every((flags) => flags.join() === first.join());
    return areAlike && buffers.every(({ expected }) => flagsOf(expected).length === 0) ? first : undefined;
  }

  private fileWith(key: string): FileSummary | undefined {
    return this.workspace.files.summaries().find((file) => dataKeyOf(file) === key);
  }

  private bufferOf({ name, dtype, data, size, expected, isSaved }: BufferRow): KernelBuffer {
    const own = { name, dtype, isSaved, expected: expected ? this.dataId(expected, 'expect') : undefined };
    if (data) return { ...own, data: this.dataId(data, 'buffer') };
    const sides = size.split(',');
    if (size.trim() === '') throw inputError(`Choose data for ${name}, or give its size.`, 'buffer');
    if (sides.length > 2) throw inputError(`The size of ${name} is ROWS or ROWS, COLUMNS.`, 'buffer');
    return { ...own, sides };
  }

  private dataId(key: string, field: string): number {
    const { data } = this.fileWith(key) ?? {};
    if (!data) throw inputError(`${key} is not open. Open it, or choose other data.`, field);
    return data.id;
  }

  /** Each becomes a new file, so that it is kept like any other and can be a later run's expected data. */
  private async openOutputs(outputs: KernelOutputs, control: Control): Promise<string[]> {
    const { engine, files } = this.workspace;
    const notices: string[] = [];
    for (const [name, { id }] of Object.entries(outputs))
      try {
        const folder = await makeFolder(inHome('outputs'));
        const path = unusedPath((number) => join(folder, `${name} ${String(number)}.npy`));
        await engine.saveData(id, path, control);
        await files.read(path, {}, control);
        notices.push(`${name} is open as the data ${basename(path)}.`);
      } catch (error) {
        notices.push(`${name} was not kept. ${toFailure(error).message}`);
      } finally {
        await engine.close(id);
      }
    return notices;
  }

  /** While the file is gone, as in the midst of some editors' saving, its last text stands. */
  private readonly lookAtDisk = (): void => {
    if (!this.file) return;
    readSource(this.file.path).then(
      (file) => {
        if (file.path === this.file?.path) this.file = file;
        this.onChange();
      },
      () => undefined,
    );
  };
}
