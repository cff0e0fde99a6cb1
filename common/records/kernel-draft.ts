// A user's kernel as the window holds it, between the editor and a run.
import * as z from 'zod';
import { storedDtypes } from '../dtypes';

export const mostKernelLength = 500_000;

/** `data` and `expected` name open data by `dataKeyOf`. With no data it is zeros, of the sides in `size`. */
export const bufferRowSchema = z.object({
  name: z.string(),
  dtype: z.enum(storedDtypes),
  data: z.string(),
  size: z.string(),
  expected: z.string(),
  isSaved: z.boolean().optional(),
});

export const kernelDraftSchema = z.object({
  text: z.string(),
  /** The file that the text came from, and what that held then. */
  file: z.object({ path: z.string(), text: z.string() }).optional(),
  launch: z.string(),
  buffers: z.array(bufferRowSchema),
  values: z.record(z.string(), z.union([z.string(), z.boolean()])),
  /** The step of a starter that it began as, and that step's own text. */
  starter: z
    .object({ operation: z.string(), step: z.number().int().nonnegative(), text: z.string() })
    .optional(),
  /** It came from an opened record, and has not been confirmed since. */
  isForeign: z.boolean().optional(),
});

export type BufferRow = z.infer<typeof bufferRowSchema>;
export type KernelDraft = z.infer<typeof kernelDraftSchema>;
export type KernelFile = NonNullable<KernelDraft['file']>;

/** Unlike a file's id, it is the same after a restart. */
export const dataKeyOf = ({ path, name }: { path?: string; name: string }): string => path ?? name;

export const kernelNameOf = ({ file }: KernelDraft): string =>
  file?.path.split(/[\\/]/).at(-1) ?? 'kernel.cu';

/** As --buffer takes it. */
export const bufferArgument = ({
  name,
  dtype,
  size,
  data,
}: Pick<BufferRow, 'name' | 'dtype' | 'size'> & { data?: string }): string =>
  data ? `${name}:${dtype}=${data}` : `${name}=${dtype}[${size}]`;
