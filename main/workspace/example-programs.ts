// The example programs that ship with the app.
import { readdir } from 'node:fs/promises';
import type { Origin } from '../../common/api/workspace';
import type { Program } from '../../common/records/profile';
import type { RunRecord } from '../../common/records/run-record';
import { inProject } from '../core/project-files';

const programsFolder = inProject('assets/programs');

export async function examplePrograms(): Promise<Program[]> {
  const names = (await readdir(programsFolder)).filter((name) => name.endsWith('.cu')).sort();
  return names.map((path) => ({ kind: 'source', path, arguments: [], folder: programsFolder }));
}

/** What Run again would start, unless that is the editor's kernel. A recorded example lies wherever the app was installed. */
export function programOf({ profile }: RunRecord, origin: Origin): Program | undefined {
  const target = profile?.target;
  if (!target || target.kind === 'trace' || profile.kernelRun) return undefined;
  return origin === 'recorded' ? { ...target, folder: programsFolder } : target;
}
