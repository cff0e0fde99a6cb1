// What the record of a user's program holds beside its spans and kernels. docs/run-record.md describes it.
import * as z from 'zod';
import { bufferRowSchema } from './kernel-draft';

const count = z.int().nonnegative();
const ms = z.number().nonnegative();

/** `file` is relative to the folder of the profiled source. Line 0 is code that the compiler gave no line. */
export const placeSchema = z.object({ file: z.string(), line: count });

const invocation = { arguments: z.array(z.string()), folder: z.string() };
export const programSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('command'), path: z.string(), ...invocation }),
  z.object({ kind: z.literal('source'), path: z.string(), ...invocation }),
]);
const target = z.union([programSchema, z.object({ kind: z.literal('trace'), path: z.string() })]);

/** The host's side of a copy, or `device` if it has none. */
export const memoryKinds = ['pageable', 'pinned', 'device', 'managed', 'unknown'] as const;

const copies = z.object({
  direction: z.enum(['h2d', 'd2h', 'd2d']),
  memory: z.enum(memoryKinds),
  count,
  bytes: count,
  totalMs: ms,
});

/** An NVTX range, or an operator of PyTorch. `depth` counts the ranges around it. */
const range = z.object({
  name: z.string(),
  startMs: ms,
  endMs: ms,
  depth: count,
  process: count.optional(),
  thread: count.optional(),
});

/** One kind of access on one line, summed over a kernel's counted launches. */
const lineCounts = placeSchema.extend({
  kernel: z.string(),
  space: z.enum(['global', 'shared', 'local']),
  access: z.enum(['load', 'store', 'atomic']),
  requests: count,
  lanes: count,
  /** Sectors of global and local memory, or wavefronts of shared memory. */
  transactions: count,
  idealTransactions: count,
  /** Between the addresses of a request's first two neighbouring lanes, if that was always the same. See `strideOf`. */
  strideBytes: count.optional(),
});

/** What the compiler made of a line. `widening` is float64 arithmetic from a float32 to a float32. */
const note = placeSchema.extend({ kernel: z.string(), kind: z.enum(['heap', 'float64', 'widening']) });

/** Like reports of compute-sanitizer, with the details of the first. */
const memoryError = z.object({
  title: z.string(),
  details: z.string(),
  count,
  kernel: z.string().optional(),
  place: placeSchema.optional(),
});

export const profileSchema = z.object({
  target,
  /** Why the profile is not of a whole, successful run. */
  failure: z.string().optional(),
  /** The end of what the program printed. */
  output: z.string().optional(),
  copies: z.array(copies),
  ranges: z.array(range),
  sources: z.array(z.object({ file: z.string(), text: z.string() })),
  lines: z.array(lineCounts),
  notes: z.array(note),
  /** Absent unless compute-sanitizer checked the program. */
  errors: z.array(memoryError).optional(),
  /** For a kernel that ran in our own main(): its launch lines, what went wrong at any point, and the flags that repeat it. */
  kernelRun: z
    .object({
      launch: z.string(),
      faults: z.array(z.string()),
      flags: z.array(z.string()).optional(),
      /** The time of the fastest right point, if there is one. */
      best: z.object({ medianMs: ms, noise: z.number() }).optional(),
      /** For a run from the window. */
      buffers: z.array(bufferRowSchema).optional(),
    })
    .optional(),
});

export type Profile = z.infer<typeof profileSchema>;
export type Target = z.infer<typeof target>;
export type Program = z.infer<typeof programSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Copies = z.infer<typeof copies>;
export type Range = z.infer<typeof range>;
export type LineCounts = z.infer<typeof lineCounts>;
export type Note = z.infer<typeof note>;
export type MemoryError = z.infer<typeof memoryError>;
