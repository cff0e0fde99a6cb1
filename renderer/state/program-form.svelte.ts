import type { SavedForm } from '../../common/api/workspace';
import type { FormValues } from '../../common/fields';
import { commandLineOf } from '../../common/profile/words';
import type { Program } from '../../common/records/profile';

type Values = NonNullable<SavedForm['program']>['values'];

/** The user's own program, which Run profiles while it is chosen in place of an operation. */
export class ProgramForm {
  values = $state.raw<Values>({});

  /** The flags of another program would not suit it, so they are kept only for the same one. */
  offer(program: Program): void {
    const isSame =
      this.values.folder === program.folder && String(this.values.command).startsWith(commandLineOf(program));
    if (!isSame) this.load(program, {});
  }

  load(program: Program, options: Values): void {
    this.values = { ...options, command: commandLineOf(program), folder: program.folder };
  }

  set(name: string, value: string | boolean): void {
    this.values = { ...this.values, [name]: value };
  }

  get isSource(): boolean {
    return /\.cu\b/.test(String(this.values.command));
  }

  /** What is on screen, and nothing left over from a .cu file. */
  get given(): FormValues {
    return this.isSource ? this.values : { ...this.values, nvcc: undefined, lines: undefined };
  }
}
