// The one gate for messages from the renderer: it checks the sender and the arguments of each.
import { ipcMain, type IpcMainInvokeEvent, type WebContents } from 'electron';
import * as z from 'zod';
import { chartExports, keysOf, tableExports, timingExports } from '../../common/exports';
import { toFailure } from '../../common/errors';
import { experiments } from '../../common/api/workspace';
import { linkSchema } from '../../common/records/chart-schema';
import { kernelDraftSchema } from '../../common/records/kernel-draft';
import { addressSchema, formSchema, layoutSchema } from '../workspace/workspace-file';
import { channels, type Requests, type Reply } from '../../common/api/bridge';
import { pageUrl } from './security';

export type Handlers<Answered = Requests> = {
  [Name in keyof Answered]: Answered[Name] extends (...args: infer Args) => infer Answer
    ? (...args: Args) => Answer | Promise<Answer>
    : never;
};

const index = z.number().int().nonnegative();
const name = z.string().max(1000);
const path = z.string().max(4096);
const form = z.record(name, z.union([z.string().max(100_000), z.boolean(), z.undefined()]));
const block = z.object({ firstRow: index, rows: index, firstColumn: index, columns: index });
const pageBlock = block.extend({ rows: index.max(1000), columns: index.max(200) });
const table = z.union([z.object({ file: index }), z.object({ run: index, table: name })]);
const view = z.object({
  sort: z.object({ column: index, descending: z.boolean() }).optional(),
  filter: name.optional(),
});
const alongAxis = z.union([name, z.object({ value: z.number(), span: z.number() })]).optional();
const none = z.tuple([]);

const argumentsOf: { [Name in keyof Requests]: z.ZodType<Parameters<Requests[Name]>> } = {
  catalogue: none,
  state: none,
  savedForm: none,
  saveForm: z.tuple([formSchema]),
  savedLayout: none,
  saveLayout: z.tuple([layoutSchema]),
  dismissNotices: none,
  restart: none,
  connect: z.tuple([addressSchema]),
  disconnect: none,
  answerPrompt: z.tuple([z.union([name, z.undefined()])]),
  listServerFolder: z.tuple([path]),
  openOnServer: z.tuple([path]),
  chooseFiles: none,
  chooseParameterFile: z.tuple([name]),
  reread: z.tuple([index, form]),
  preview: z.tuple([index, form]),
  dismissReview: z.tuple([index]),
  reload: z.tuple([index]),
  locateFile: z.tuple([index]),
  openRecent: z.tuple([index]),
  paste: z.tuple([z.string()]),
  closeFile: z.tuple([index]),
  columnChoices: z.tuple([index, name, z.string().max(100_000), z.boolean()]),
  page: z.tuple([table, view, pageBlock]),
  findRow: z.tuple([table, view, z.object({ text: name, start: index, backwards: z.boolean() })]),
  placeOf: z.tuple([table, view, index]),
  cellsText: z.tuple([table, view, block, z.boolean()]),
  dryRun: z.tuple([index, name, form]),
  guide: z.tuple([index, name, form]),
  run: z.tuple([index, name, form]),
  runExample: z.tuple([name]),
  openRecorded: z.tuple([name]),
  examplePrograms: none,
  openRecordedProfiles: none,
  openRecordedSteps: z.tuple([name]),
  chooseProgram: none,
  profile: z.tuple([form]),
  chooseKernel: none,
  saveKernel: z.tuple([name, z.string()]),
  runKernel: z.tuple([kernelDraftSchema]),
  starterStep: z.tuple([z.object({ operation: name, step: index })]),
  openStarterData: z.tuple([name]),
  openTourStep: z.tuple([name.regex(/^[\w-]+$/)]),
  repeat: z.tuple([index, name.optional()]),
  experiment: z.tuple([z.enum(experiments), z.union([index, z.undefined()]), name, form]),
  compare: z.tuple([z.array(index).min(1).max(100)]),
  study: z.tuple([index]),
  removeStudy: z.tuple([index]),
  exportStudy: z.tuple([index, z.enum(['csv', 'json'])]),
  cancel: none,
  recordJson: z.tuple([index]),
  linkedCells: z.tuple([index, linkSchema, index]),
  nearestRow: z.tuple([index, linkSchema, z.object({ x: alongAxis, y: alongAxis })]),
  charts: z.tuple([index, name, index]),
  renameRun: z.tuple([index, name]),
  removeRun: z.tuple([index]),
  exportTable: z.tuple([table, view, z.enum(keysOf(tableExports))]),
  exportRun: z.tuple([index, z.enum(keysOf(timingExports))]),
  exportChart: z.tuple([
    name,
    z.enum(keysOf(chartExports)),
    z
      .string()
      .startsWith('data:image/')
      .max(100 << 20),
  ]),
};

const requestName = z.enum(keysOf(argumentsOf));

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { success, data } = schema.safeParse(value);
  if (!success) throw new Error('The message from the window is not valid.');
  return data;
}

function dispatch(handlers: Handlers, request: keyof Requests, args: unknown): unknown {
  const handler = handlers[request] as (...args: unknown[]) => unknown;
  return handler(...checked<unknown[]>(argumentsOf[request], args));
}

export function serve(
  contents: WebContents,
  handlers: Handlers,
  openDropped: (paths: string[]) => Promise<void>,
): void {
  const handle = (channel: string, work: (...args: unknown[]) => unknown): void => {
    ipcMain.handle(
      channel,
      async ({ sender, senderFrame }: IpcMainInvokeEvent, ...args: unknown[]): Promise<Reply<unknown>> => {
        try {
          if (sender !== contents || senderFrame?.url !== pageUrl || senderFrame.parent)
            throw new Error('The message is not from the window.');
          return { value: await work(...args) };
        } catch (error) {
          return { failure: toFailure(error) };
        }
      },
    );
  };
  handle(channels.request, (request, args) => dispatch(handlers, checked(requestName, request), args));
  handle(channels.drop, (paths) => openDropped(checked(z.array(z.string()).max(1000), paths)));
}
