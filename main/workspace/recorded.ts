// Where the runs lie that were recorded on a real GPU and ship with the app. scripts/record-*.js make them.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { operationIn, type Catalogue } from '../../common/api/catalogue';
import { inputError } from '../../common/errors';
import { inProject } from '../core/project-files';
import { ladderOf } from './starter-files';

const folder = inProject('assets/recorded');

/** Sweeps, a first attempt, and last the example with each variant. */
export async function recordedRuns(catalogue: Catalogue, operation: string): Promise<string[]> {
  const ofVariants = operationIn(catalogue, operation).variants.map(
    ({ name }) => `${operation}-${name}.json`,
  );
  const others = (await readdir(folder)).filter(
    (file) => file.startsWith(`${operation}-`) && !ofVariants.includes(file),
  );
  return [...others.sort().reverse(), ...ofVariants.reverse()].map((file) => join(folder, file));
}

export async function recordedProfiles(): Promise<string[]> {
  return (await readdir(join(folder, 'profiles'))).sort().map((name) => join(folder, 'profiles', name));
}

/** The time to beat, and then each step. */
export function recordedSteps(operation: string): string[] {
  const suffixes = ['tuned', ...ladderOf(operation).steps.map((_, at) => String(at + 1))];
  return suffixes.map((suffix) => join(folder, 'starters', `${operation}-${suffix}.json`));
}

/** A first attempt, or a run that its advice leads to. */
export function recordedTourStep(name: string): string {
  const path = [folder, join(folder, 'advised')]
    .map((each) => join(each, `${basename(name)}.json`))
    .find(existsSync);
  if (path === undefined) throw inputError('There is no such recorded run.');
  return path;
}
