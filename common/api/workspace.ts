// What the window keeps on top of the engine: the lists of open files, runs and studies, and the form.
// Like the engine's interface, it is plain data and asks the user nothing.
import type { Chart, Link } from '../chart';
import type { Failure } from '../errors';
import type { FormValues } from '../fields';
import type { StepPlace } from '../lab/ladders';
import type { KernelDraft, KernelFile } from '../records/kernel-draft';
import type { Program } from '../records/profile';
import type { RunRecord } from '../records/run-record';
import type { Study } from '../records/study';
import type { Catalogue } from './catalogue';
import type { ColumnChoices, OpenData, Preview } from './data';
import type { Devices, PoolStatistics } from './devices';
import type { DryRun } from './engine';
import type { FolderListing, ServerAddress, ServerState } from './server';
import type { Block, ChartPoint, LinkedCells, Page, Search, View } from './tables';

export interface FileSummary {
  id: number;
  name: string;
  path?: string;
  example?: string;
  options: Record<string, string | boolean>;
  data?: OpenData;
  /** Why the latest reading failed. The data of an earlier one stays. */
  failure?: Failure;
  /** The reader guessed or failed in a way that an option would change, and the user has not seen that yet. */
  needsReview?: boolean;
  /** It has not yet been read in a way that the user accepted. */
  isNew?: boolean;
  onDisk?: 'changed' | 'gone';
}

/** `recorded` runs ship with the app, and `opened` ones come from the user's files. */
export type Origin = 'here' | 'opened' | 'recorded';

export interface RunSummary extends Pick<
  RunRecord,
  'operation' | 'variant' | 'backend' | 'totals' | 'verified' | 'options'
> {
  id: number;
  origin: Origin;
  /** The one that the user gave it. */
  name?: string;
  /** The tables that are whole, in memory or on disk. Of the others there is only the record's preview. */
  wholeTables: string[];
  /** The open file that it ran on. */
  file?: number;
  dataName: string;
  deviceName: string;
  /** For a run on a server. */
  machineName?: string;
  /** The tables whose rows have plots of their own. */
  plotted: string[];
  /** For a profile that is not of a trace, nor of a user's kernel. */
  program?: Program;
  isKernel: boolean;
  /** The time of that kernel's fastest right point. */
  bestMs?: number;
}

export interface StudySummary extends Pick<Study, 'study' | 'operation' | 'subject'> {
  id: number;
  origin: Origin;
  /** Rises each time that it changes. */
  revision: number;
}

/** The work that is under way. */
export interface Activity {
  subject: string;
  stage: string;
  fraction: number;
  forecast?: string;
}

/** What the window should turn to. `turn` rises each time, so that a repeated request is noticed. */
export interface Focus {
  turn: number;
  file?: number;
  run?: number;
  study?: number;
  /** A program that the user chose, for the form. */
  program?: Program;
}

export interface WorkspaceState {
  files: FileSummary[];
  runs: RunSummary[];
  studies: StudySummary[];
  /** The paths of the files opened last. */
  recent: string[];
  /** In bytes: the runs' results in memory, the same on disk, and their records on disk. */
  usage: Record<'memory' | 'results' | 'history', { used: number; most: number }>;
  /** About the stored files. */
  notices: string[];
  focus: Focus;
  activity?: Activity;
  devices?: Devices;
  /** Of the GPU that was used last. */
  pool?: PoolStatistics & { device: number };
  server?: ServerState;
  /** Those that were connected to before, the latest first. */
  knownServers: ServerAddress[];
  /** The .cu file that the editor follows, as it is on disk. */
  kernelFile?: KernelFile;
}

type SavedValues = Record<string, string | boolean>;

export interface SavedForm {
  operation: string;
  /** For the chosen file and operation. */
  values: SavedValues;
  /** For other files and operations, each under a key of the window's own. */
  otherValues?: Record<string, SavedValues>;
  sweepValues: SavedValues;
  /** The place of the chosen file among the open ones. */
  file?: number;
  /** The form of a user's program, and whether it stands in place of the operation. */
  program?: { isChosen: boolean; values: SavedValues };
  /** The same for a user's kernel, with the drafts that others took the place of. */
  kernel?: { isChosen: boolean; draft: KernelDraft; earlier: KernelDraft[] };
}

export const tabs = ['result', 'timeline', 'advice', 'sweep', 'compare', 'data'] as const;
export type Tab = (typeof tabs)[number];

/** How the window's room is shared. The sizes are in percent. */
export interface SavedLayout {
  tab: Tab;
  sideSize: number;
  isSideFolded: boolean;
  settingsSize: number;
  tableSize: number;
  isLaunchOpen: boolean;
}

/** An open file's data, or a table of a run. */
export type ShownTable = { file: number } | { run: number; table: string };

export const experiments = ['sweep', 'autotune', 'sizes', 'variants'] as const;
export type Experiment = (typeof experiments)[number];

/** Files, runs and studies go by their ids in the state. No request names a path on this computer. */
export interface WorkspaceRequests {
  catalogue(): Catalogue;
  state(): WorkspaceState;
  savedForm(): SavedForm | undefined;
  saveForm(form: SavedForm): void;
  savedLayout(): SavedLayout | undefined;
  saveLayout(layout: SavedLayout): void;
  dismissNotices(): void;
  cancel(): void;

  /** Also gives up connecting, and clears a failure. */
  disconnect(): void;
  /** To what `ssh` asks. Nothing refuses. */
  answerPrompt(answer: string | undefined): void;
  /** Gives nothing for a file. */
  listServerFolder(path: string): FolderListing | undefined;
  openOnServer(path: string): void;

  reread(file: number, options: FormValues): void;
  preview(file: number, options: FormValues): Preview;
  dismissReview(file: number): void;
  reload(file: number): void;
  /** By its place in the list. */
  openRecent(place: number): void;
  closeFile(file: number): void;
  columnChoices(file: number, search: string, value: string, isList: boolean): ColumnChoices;

  page(table: ShownTable, view: View, block: Block): Page;
  findRow(table: ShownTable, view: View, search: Search): number | undefined;
  placeOf(table: ShownTable, view: View, row: number): number | undefined;
  cellsText(table: ShownTable, view: View, block: Block, withHeader: boolean): string;

  dryRun(file: number, operation: string, given: FormValues): DryRun;
  guide(file: number, operation: string, given: FormValues): Chart | undefined;
  run(file: number, operation: string, given: FormValues): void;
  runExample(operation: string): void;
  openRecorded(operation: string): void;
  /** The example programs that ship with the app. */
  examplePrograms(): Program[];
  openRecordedProfiles(): void;
  /** Opens a starter's recorded steps and time to beat, and gives the steps' runs. */
  openRecordedSteps(operation: string): number[];
  starterStep(place: StepPlace): KernelDraft;
  /** Opens the data and the expected answer of that operation's starter, and gives the data's file. */
  openStarterData(operation: string): number;
  /** Lists one recorded run or study, turns to it and gives its id. `name` is that of its file in assets/. */
  openTourStep(name: string): number;
  /** As JSON. Its spans may be many, and one text reaches the page much sooner than as many objects. */
  recordJson(run: number): string;
  charts(run: number, table: string, row: number): Chart[];
  linkedCells(run: number, link: Link, row: number): LinkedCells | undefined;
  nearestRow(run: number, link: Link, point: ChartPoint): number | undefined;
  renameRun(run: number, name: string): void;
  removeRun(run: number): void;

  experiment(experiment: Experiment, file: number | undefined, operation: string, given: FormValues): void;
  /** The first is the baseline. */
  compare(runs: number[]): void;
  study(study: number): Study;
  removeStudy(study: number): void;
}
