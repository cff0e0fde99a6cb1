// What each method of the server answers with. Nothing from a server is used until it has passed one of these.
import * as z from 'zod';
import type { Catalogue } from '../../common/api/catalogue';
import type { Engine } from '../../common/api/engine';
import { dtypeOf, dtypes, orders, storedDtypes, type NumberArray } from '../../common/dtypes';
import { errorCodes } from '../../common/errors';
import { chartSchema } from '../../common/records/chart-schema';
import { ceilingsSchema } from '../../common/records/device-schemas';
import { count, extent, gpuKernelSchema, recordFields } from '../../common/records/run-record';
import { sizeSweepSchema, sweepSchema } from '../../common/records/study';
import type { ServerFiles } from './server/files';

const nothing = z.void();
const text = z.string();
const texts = z.array(text);
const dtype = z.enum(dtypes);
const order = z.enum(orders);
const shape = z.array(count);
const cells = z.array(texts);

export const failureSchema = z.object({ code: z.enum(errorCodes), message: text, field: text.optional() });

const openData = z.object({
  ...{ id: count, name: text, shape, rows: count, columns: count, textColumns: count, dtype, order },
  ...{ bytes: count, fileBytes: count, fingerprint: text, notices: texts, isGuessed: z.boolean() },
});

const inspection = z.object({
  ...{ rows: count, columns: texts, dtype, storedDtype: z.enum(storedDtypes), order, missing: count },
  ...{ columnCount: count, textColumns: texts, header: z.boolean(), shape, format: text, fingerprint: text },
  ...{ readAs: z.record(text, text), notices: texts },
});

const columnSummary = z.object({
  name: text,
  type: z.enum([...dtypes, 'text']),
  range: z.tuple([text, text]).optional(),
  missing: count,
});

const preview = z.object({
  format: text.optional(),
  failure: failureSchema.optional(),
  lines: texts.optional(),
  arrays: z
    .array(
      z.object({ name: text, shape: shape.optional(), type: text.optional(), unreadable: text.optional() }),
    )
    .optional(),
  suggestions: z.record(text, texts),
  table: z
    .object({
      ...{ notices: texts, readAs: z.record(text, text).optional(), isPartial: z.boolean().optional() },
      ...{ rows: count, columnCount: count, hasColumnTypes: z.boolean(), summarised: count },
      ...{ columns: z.array(columnSummary), cells },
    })
    .optional(),
});

const choices = z.array(z.object({ name: text, value: text, isText: z.boolean() }));

const gpu = z.object({
  ...{ index: count, name: text, driver: text, computeCapability: text },
  limits: z.object({
    ...{ memoryBytes: count, cacheBytes: count, sharedBytesPerBlock: count, multiprocessors: count },
    ...{ maxThreadsPerBlock: count, maxThreadsPerMultiprocessor: count, maxBlocksPerMultiprocessor: count },
    ...{ registersPerMultiprocessor: count, sharedBytesPerMultiprocessor: count },
    ...{ float64Slowdown: z.number(), maxThreads: extent, maxBlocks: extent },
  }),
  problem: text.optional(),
});

const devices = z.object({
  cpu: z.object({ name: text, threads: count, vectors: text, memoryBytes: count }),
  gpus: z.array(gpu),
  noGpuReason: text.optional(),
  lost: text.optional(),
});

const launch = z.object({
  kernel: gpuKernelSchema,
  filling: z.object({
    ...{ blocks: z.number(), threads: count, multiprocessors: count, idleMultiprocessors: count },
    limiter: z.enum(['threads', 'registers', 'shared memory', 'block slots']),
    ...{ waves: z.number(), theoretical: z.number(), reached: z.number() },
  }),
});

const finishedRun = z.object({
  record: recordFields,
  result: count,
  bytes: count,
  plotted: texts,
  device: count.optional(),
});

const page = z.object({
  ...{ firstRow: count, firstColumn: count, cells, sourceRows: z.array(count), viewRows: count },
  columns: z.array(z.object({ name: text, numeric: z.boolean() })),
});

const folderListing = z.object({
  path: text,
  entries: z.array(z.object({ name: text, bytes: count.optional() })),
  more: count,
});

/** The methods that a client answers by itself, or that concern its own disk. */
type OfClient = 'checkCall' | 'sendFiles' | 'keepResult' | 'openKeptResult' | 'openPreviews';
export type Methods = Omit<Engine, OfClient | 'tableText'> &
  Pick<ServerFiles, keyof ServerFiles> & {
    /** Gives the number of a stream. */
    tableText(...args: Parameters<Engine['tableText']>): number;
  };
export type Reply<Name extends keyof Methods> = Awaited<ReturnType<Methods[Name]>>;

export const replies: { [Name in keyof Methods]: z.ZodType<Reply<Name>> } = {
  // Our own client never asks: the catalogue says which options name files, so it uses its own.
  catalogue: z.custom<Catalogue>(() => false),
  devices,
  startDevice: nothing,
  stopDevices: nothing,
  ceilings: z.object({ device: text, ceilings: ceilingsSchema }),
  pool: recordFields.shape.pool,

  preview,
  open: openData,
  openUnlessGuessed: openData.optional(),
  openExample: openData,
  openArray: openData,
  generate: z.object({ shape, dtype, order, result: count }),
  inspect: inspection,
  identify: recordFields.shape.input,
  wasMisreadAs: z.boolean(),
  columnChoices: z.object({ matches: choices, more: count, chosen: choices.optional() }),
  saveData: nothing,
  close: nothing,

  dryRun: launch.partial().extend({
    bySize: z.array(launch).optional(),
    isTuned: z.boolean().optional(),
    forecast: text.optional(),
  }),
  guide: chartSchema.optional(),
  run: finishedRun,
  merge: z.object({ result: count, sentence: text, notices: texts }),
  profile: finishedRun,
  runKernel: finishedRun.extend({ outputs: z.record(text, openData) }),
  compile: z.object({
    card: text,
    kernels: z.array(
      z.object({
        ...{ name: text, defines: text, threads: text, limiter: text, occupancy: z.number() },
        ...{ registers: count, sharedBytes: count, spillBytes: count, blocksPerMultiprocessor: count },
      }),
    ),
  }),

  page,
  columnValues: z.union([z.custom<NumberArray>((values) => dtypeOf(values)), texts]),
  findRow: count.optional(),
  placeOf: count.optional(),
  cellsText: text,
  saveView: nothing,
  linkedCells: z.object({ x: text.optional(), y: text.optional() }).optional(),
  nearestRow: count.optional(),
  charts: z.array(chartSchema).optional(),
  saveTable: nothing,
  tableText: count,
  release: nothing,

  sweep: sweepSchema,
  autotune: sweepSchema,
  runEveryVariant: texts,
  sweepSizes: sizeSweepSchema,

  resolvePath: text.startsWith('/'),
  listFolder: folderListing.optional(),
  newFolder: text,
  receiveFiles: text,
  writeFiles: text,
  keepFiles: text,
  offerFile: z.object({ stream: count, bytes: count }),
};

export const isMethod = (name: string): name is keyof Methods => Object.hasOwn(replies, name);

/** One of these comes in each report on a call. */
export const eventSchema = z
  .object({
    progress: z.object({ stage: text, fraction: z.number() }),
    forecast: text,
    output: text,
    study: z.union([sweepSchema, sizeSweepSchema]),
    run: finishedRun,
  })
  .partial();
export type CallEvent = z.infer<typeof eventSchema>;

export const readySchema = z.object({ version: text, machine: text.max(255) });
