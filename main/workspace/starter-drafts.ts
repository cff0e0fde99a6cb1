// The starters in the window: each step as a draft for the editor, and the data that it is bound to.
import type { Control } from '../../common/api/control';
import type { Engine } from '../../common/api/engine';
import { inputError } from '../../common/errors';
import { optionsOfStep, type StepPlace } from '../../common/lab/ladders';
import type { BufferRow, KernelDraft } from '../../common/records/kernel-draft';
import { makeFolder } from '../formats/write/write-file';
import { inHome } from '../storage/stored-file';
import type { OpenFiles } from './open-files';
import { ladderOf, sourceOfStep, writeStarterData } from './starter-files';

const pathsOf = (operation: string): { data: string; expected: string } => ({
  data: inHome('starters', `${operation}-data.npy`),
  expected: inHome('starters', `${operation}-expected.npy`),
});

export async function draftOfStep(place: StepPlace): Promise<KernelDraft> {
  const { dtype, answer, steps } = ladderOf(place.operation);
  const step = steps[place.step];
  if (!step) throw inputError('There is no such step.');
  const { data, expected } = pathsOf(place.operation);
  const buffers: BufferRow[] = [
    { name: 'data', dtype, data, size: '', expected: '' },
    ...(step.scratch ?? []).map((zeros) => ({ ...zeros, data: '', expected: '' })),
    { name: answer.name, dtype: answer.dtype, size: answer.size, data: '', expected },
  ];
  const text = await sourceOfStep(place);
  return { text, launch: step.launch, buffers, values: optionsOfStep(step), starter: { ...place, text } };
}

/** Gives the data's file. The files are made here, also when a server is to read them. */
export async function openStarterData(
  { localEngine, files }: { localEngine: Engine; files: OpenFiles },
  operation: string,
  control: Control,
): Promise<number> {
  const paths = pathsOf(operation);
  const [data, expected] = [paths.data, paths.expected].map((path) =>
    files.summaries().find((file) => file.path === path && file.data && !file.onDisk),
  );
  if (data && expected) return data.id;
  await makeFolder(inHome('starters'));
  await writeStarterData(localEngine, operation, paths, control);
  await files.read(paths.expected, {}, control);
  return files.read(paths.data, {}, control);
}
