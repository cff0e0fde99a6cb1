// A parameter may name a file, but only one that the user chose in a dialog.
import { inputError } from '../core/errors';
import { filesAmong, type FormValues } from '../core/fields';
import type { Operation } from '../operations/operation';
import type { Dialogs } from './dialogs';

export class ChosenFiles {
  private readonly paths = new Set<string>();

  constructor(private readonly dialogs: Dialogs) {}

  async choose(label: string, suggested: string | null = null): Promise<string | undefined> {
    const path = await this.dialogs.locate(`Choose the file for ${label}`, suggested);
    if (path !== undefined) this.paths.add(path);
    return path;
  }

  check({ parameters }: Operation, given: FormValues): FormValues {
    const stray = filesAmong(parameters, given).find(({ path }) => !this.paths.has(path));
    if (stray) throw inputError('Choose this file again.', stray.name);
    return given;
  }

  /** The options of a run record, with the user asked for each file in them. Undefined if they back out. */
  async confirm({ parameters }: Operation, options: FormValues): Promise<FormValues | undefined> {
    const confirmed = { ...options };
    for (const { name, label, path } of filesAmong(parameters, options)) {
      confirmed[name] = this.paths.has(path) ? path : await this.choose(label, path);
      if (confirmed[name] === undefined) return undefined;
    }
    return confirmed;
  }
}
