// The program around a user's kernel: its text, and its build.
import { existsSync } from 'node:fs';
import { mkdtemp, readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { KernelRequest } from '../../../common/api/kernel';
import type { ProfileControl } from '../../../common/api/profile';
import type { StoredDtype } from '../../../common/dtypes';
import { inputError, rethrowFileError, toFailure } from '../../../common/errors';
import { inProject } from '../../core/project-files';
import { stampOf } from '../../formats/auxiliary-files';
import { writeFile } from '../../formats/write/write-file';
import { cacheFolderOf } from '../../storage/cache-folders';
import { build, checkSource, type Build } from '../profile/nvcc';
import { requireTool } from '../profile/toolkit';
import type { SizedBuffer } from './buffers';
import { keepBuild, restoreBuild } from './kept-builds';

export interface Wrapping extends Pick<KernelRequest, 'source' | 'launch'> {
  buffers: SizedBuffer[];
  flags: string[];
  /** Stands for the cards that `-arch=native` builds for. */
  cards: string;
}

const floatNames: Partial<Record<StoredDtype, string>> = {
  ...{ float32: 'float', float64: 'double' },
  ...{ float16: '__half', bfloat16: '__nv_bfloat16' },
};

/** `long long` and `int64_t` are different types on Linux, so a pointer takes the one that the file speaks of. */
function typeName(dtype: StoredDtype, code: string): string {
  if (floatNames[dtype]) return floatNames[dtype];
  const longLong = dtype === 'int64' ? 'long long' : 'unsigned long long';
  return dtype.endsWith('int64') && /long long( int)?( const)?\s*\*/.test(code) ? longLong : `${dtype}_t`;
}

/** Our header comes first, where the user's macros cannot reach it. */
function programText({ source, launch, buffers }: Wrapping, macros: string[], code: string): string {
  const variables = buffers.flatMap(({ name, dtype, rows, columns }, at) => {
    // An int is what most kernels take, and is enough while the product of the sides fits.
    const sideType = rows * columns < 2 ** 31 ? 'int' : 'long long';
    const [type, own] = [typeName(dtype, code), `warpbench_buffers[${String(at)}]`];
    return [
      `${type}* ${name} = (${type}*)warpbench_harness::pointerOf(${own});`,
      `const ${sideType} ${name}_rows = warpbench_harness::rowsOf(${own});`,
      `const ${sideType} ${name}_columns = warpbench_harness::columnsOf(${own});`,
    ];
  });
  return `#include "${inProject('assets/kernel/harness.h')}"
static void warpbench_launch(dim3, dim3, const warpbench_harness::Buffer*);
int main(int argc, char** argv) { return warpbench_harness::run(argc, argv, warpbench_launch); }
#line 1 "define"
${macros.map((macro) => `#define ${macro.replace('=', ' ')}\n`).join('')}#define main(...) warpbench_unused_main(__VA_ARGS__)
#pragma nv_diag_suppress 940
#pragma GCC diagnostic ignored "-Wreturn-type"
#include "${resolve(source.folder, source.path)}"
#line 1 "buffer"
static void warpbench_launch([[maybe_unused]] dim3 blocks, [[maybe_unused]] dim3 threads, const warpbench_harness::Buffer* warpbench_buffers) {
${variables.map((line) => `  [[maybe_unused]] ${line}\n`).join('')}#line 1 "launch"
${launch}
;}
`;
}

/** Says what the compiler cannot know of an error in the launch lines. */
function withHint(message: string, { buffers, source }: Wrapping, code: string): string {
  const types = buffers.map(({ name, dtype }) => `${name} is ${typeName(dtype, code)}*`).join(', ');
  const isOfType = /argument of type .*\*" is incompatible|no instance of .* matches the argument list/.test(
    message,
  );
  const hint = isOfType
    ? `\nOf the buffers, ${types}. NAME:float32=FILE converts a file to another type.`
    : '';
  return message.replaceAll(`${resolve(source.folder)}/`, '') + hint;
}

/** The build lies in `scratch`, and lasts as long as that does. */
export async function buildProgram(
  wrapping: Wrapping,
  macros: string[],
  scratch: string,
  control: ProfileControl,
): Promise<Build> {
  const { flags, cards } = wrapping;
  const from = resolve(wrapping.source.folder);
  const source = resolve(from, wrapping.source.path);
  await checkSource(source);
  const code = await readFile(source, 'utf8').catch((error: unknown) =>
    rethrowFileError(error, 'read', source),
  );
  const text = programText(wrapping, macros, code);
  const named = flags
    .map((flag) => resolve(from, flag))
    .filter(existsSync)
    .map(stampOf);
  const kept = cacheFolderOf('builds', [stampOf(requireTool('nvcc')), cards, from, flags, named, text, code]);
  const folder = await mkdtemp(join(scratch, 'build-'));
  // It has the user's file name, which is then the one in nvcc's messages.
  const path = join(folder, basename(source));
  // The headers of a plain C++ file among the flags are not known.
  const canBeKept = !flags.some((flag) => /\.(c|cc|cpp|cxx)$/.test(flag));
  const isRestored = canBeKept && (await restoreBuild(kept, folder, source));
  if (!isRestored) await writeFile(path, [text]);
  try {
    let said = '';
    const built = await build({ path, folder: from }, flags, folder, {
      ...control,
      onOutput: (more) => (said += more),
    });
    const overridden = macros
      .map((macro) => macro.split('=')[0] ?? '')
      .find((name) => new RegExp(`"${name}" redefined|redefinition of macro "${name}"`).test(said));
    if (overridden)
      throw inputError(
        `${basename(source)} defines ${overridden} itself, so this would change nothing. Put #ifndef ${overridden} and #endif around its line.`,
        'define',
      );
    if (said) control.onOutput?.(withHint(said, wrapping, code));
    if (canBeKept && !isRestored) await keepBuild(folder, kept, source, from);
    return { ...built, source };
  } catch (error) {
    const { code: kind, message, field } = toFailure(error);
    throw kind === 'input'
      ? inputError(withHint(message.replaceAll(`${folder}/`, ''), wrapping, code), field)
      : error;
  }
}
