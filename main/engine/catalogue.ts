// The operations and options as plain data, from which the window makes its forms.
import type { Contents } from '../core/dataset';
import { describeFields, type NamedField } from '../core/fields';
import { optionsOfFormat } from '../formats/read';
import { operations } from '../operations';
import { cpuVariants, type Operation, type Variant } from '../operations/operation';
import { sweepOptions } from './lab/sweep-options';
import { runOptions } from './run-options';

export interface OperationSummary extends Pick<
  Operation,
  'name' | 'title' | 'help' | 'variants' | 'example'
> {
  parameters: NamedField[];
}

export interface Catalogue {
  operations: OperationSummary[];
  cpuVariants: Variant[];
  runOptions: NamedField[];
  sweepOptions: NamedField[];
  readOptions: Record<Contents['format'], NamedField[]>;
}

export const catalogue: Catalogue = {
  operations: operations.map(({ name, title, help, variants, example, parameters }) => ({
    name,
    title,
    help,
    variants,
    example,
    parameters: describeFields(parameters),
  })),
  cpuVariants,
  runOptions: describeFields(runOptions),
  sweepOptions: describeFields(sweepOptions),
  readOptions: {
    text: describeFields(optionsOfFormat.text),
    raw: describeFields(optionsOfFormat.raw),
    npy: describeFields(optionsOfFormat.npy),
  },
};
