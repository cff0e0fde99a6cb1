// The run record: all that is needed to show a run again and to repeat it. docs/run-record.md describes it.
import { z } from 'zod';
import { chartSchema } from '../core/chart';
import { inputError } from '../core/errors';

export const formatVersion = 1;

const count = z.number().int().nonnegative();
const ms = z.number().nonnegative();
const extent = z.tuple([count, count, count]);
const formValues = z.record(z.string(), z.union([z.string(), z.boolean()]));
const spread = z.object({ median: ms, min: ms, max: ms });

const span = z.object({
  name: z.string(),
  kind: z.enum(['h2d', 'd2h', 'd2d', 'memset', 'kernel', 'alloc', 'host']),
  stream: count,
  startMs: ms,
  endMs: ms,
  bytes: count,
});

// What follows `operations` is there only for a GPU kernel.
const kernel = z.object({
  name: z.string(),
  launches: count,
  bytes: count,
  operations: count,
  geometry: z.object({ blocks: extent, threads: extent }).optional(),
  registers: count.optional(),
  sharedBytes: count.optional(),
  localBytes: count.optional(),
  blocksPerMultiprocessor: count.optional(),
  occupancy: z.number().optional(),
  declared: z
    .object({
      strideBytes: count,
      accessBytes: count,
      passes: z.number(),
      deviceHeap: z.boolean(),
      scatterBytes: count.optional(),
    })
    .optional(),
});

const keptTable = z.object({
  name: z.string(),
  rows: count,
  columns: z.array(z.object({ name: z.string(), dtype: z.string() })),
  /** How many columns the table has, if `columns` holds only the first. */
  width: count.optional(),
  head: z.array(z.array(z.string())),
});

const recordSchema = z.object({
  formatVersion: z.literal(formatVersion),
  operation: z.string(),
  parameters: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.number())])),
  variant: z.string(),
  input: z.object({
    name: z.string(),
    path: z.string().nullable(),
    example: z.string().optional(),
    shape: z.array(count),
    dtype: z.string(),
    order: z.enum(['row', 'column']),
    readOptions: formValues,
    fingerprint: z.string(),
    resident: z.boolean(),
  }),
  backend: z.enum(['cuda', 'cpu']),
  device: z.object({
    name: z.string(),
    driver: z.string().nullable(),
    computeCapability: z.string().optional(),
    vectors: z.string().optional(),
    limits: z.record(z.string(), z.union([z.number(), z.array(z.number())])),
  }),
  geometry: z.object({ blocks: extent.optional(), threads: extent.optional(), workers: count.optional() }),
  spans: z.array(span),
  kernels: z.array(kernel),
  verified: z.enum(['full', 'sampled', 'failed', 'no']),
  totals: z.object({ wallMs: ms, kernelMs: ms, h2dMs: ms, d2hMs: ms }),
  pool: z.object({
    reservedBytes: count,
    inUseBytes: count,
    peakBytes: count,
    limitBytes: count,
    grownBytes: count,
  }),
  createdAt: z.iso.datetime(),
  options: formValues,
  repeats: z.object({ count, wallMs: spread, kernelMs: spread }).optional(),
  verification: z.object({ checked: count, total: count, difference: z.string() }).optional(),
  incomplete: z.boolean().optional(),
  notices: z.array(z.string()),
  tables: z.array(keptTable),
  charts: z.array(chartSchema),
});

export type RunRecord = z.infer<typeof recordSchema>;
export type Span = z.infer<typeof span>;
export type KeptTable = z.infer<typeof keptTable>;

export function parseRecord(text: string, fileName: string): RunRecord {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw inputError(`${fileName} is not a run record: it is not whole JSON.`);
  }
  const version = z.object({ formatVersion: z.number() }).safeParse(json).data?.formatVersion;
  if (version === undefined)
    throw inputError(`${fileName} is not a run record. Data opens from CSV, TSV, .npy or raw binary files.`);
  if (version > formatVersion) {
    throw inputError(
      `${fileName} has format version ${String(version)}, from a newer Warpbench. This one reads version ${String(formatVersion)}.`,
    );
  }
  const { data, error } = recordSchema.safeParse(json);
  if (data) return data;
  throw inputError(
    `${fileName} is a damaged run record: ${error.issues[0]?.path.join('.') ?? ''} is missing or wrong.`,
  );
}
