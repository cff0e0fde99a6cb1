// The window's state: a copy of the workspace, what is selected, and the actions that change them.
import type { Catalogue } from '../../common/api/catalogue';
import { isOnServer, type ServerAddress } from '../../common/api/server';
import type {
  Experiment,
  FileSummary,
  RunSummary,
  SavedForm,
  SavedLayout,
  StudySummary,
  Tab,
  WorkspaceState,
} from '../../common/api/workspace';
import type { Failure } from '../../common/errors';
import type { FormValues } from '../../common/fields';
import { stepWithSource, type StepPlace } from '../../common/lab/ladders';
import type { Place, Program } from '../../common/records/profile';
import { isProfile } from '../../common/records/run-record';
import { TableStates } from '../table/table-state.svelte';
import { failureOf, request, requestRecord, unwrap } from './bridge';
import { Exporter } from './exporter.svelte';
import { RunForm } from './form.svelte';
import { KernelForm } from './kernel-form.svelte';
import { ProgramForm } from './program-form.svelte';

const tabOf = ({ study }: StudySummary): Tab => (study === 'sweep' ? 'sweep' : 'compare');

const unused = { used: 0, most: 0 };
const emptyWorkspace: WorkspaceState = {
  ...{ files: [], runs: [], studies: [], recent: [], notices: [], knownServers: [] },
  usage: { memory: unused, results: unused, history: unused },
  focus: { turn: 0 },
};

export class Bench {
  workspace = $state.raw(emptyWorkspace);
  /** Undefined while a run is selected whose file is not open. */
  fileId = $state<number>();
  runId = $state<number>();
  studyId = $state<number>();
  /** The run that the timeline shows under the selected one. */
  secondRunId = $state<number>();
  /** The file whose import dialog is open. */
  importing = $state<number>();
  /** The dialog that connects to a server, or the one that lists its files. */
  serverDialog = $state<'connect' | 'browse'>();
  /** The page of the manual that is open, and the operation whose tour is under way. */
  manualPage = $state<string>();
  tour = $state<string>();
  layout = $state<SavedLayout>({
    tab: 'data',
    sideSize: Math.min(25, 29_000 / innerWidth),
    isSideFolded: false,
    settingsSize: 66,
    tableSize: 54,
    isLaunchOpen: false,
  });
  /** Of the latest run from the form, which shows it. */
  runFailure = $state.raw<Failure>();
  /** Of any other action. It goes as soon as the user does something else. */
  failure = $state.raw<Failure>();
  status = $state('');
  /** A line that the Source view should scroll to, until it has. */
  revealing = $state.raw<Place>();
  /** What Run starts, and so which form is on show. */
  subject = $state<'operation' | 'program' | 'kernel'>('operation');
  readonly form: RunForm;
  readonly program = new ProgramForm();
  readonly kernel = new KernelForm(() => this.file);
  readonly tables = new TableStates();
  readonly exporter = new Exporter(
    (saving) => this.attempt(saving),
    (reason) => (this.status = reason),
  );
  /** Those whose dialog has been shown since they were last read. */
  private reviewed: number[] = [];
  /** From pressing Run until that run is listed, or has failed. */
  private awaitsRun = $state(false);
  private readonly filePlace = $derived(this.workspace.files.findIndex(({ id }) => id === this.fileId));

  constructor(readonly catalogue: Catalogue) {
    // Every message brings a new object, and only the reason matters to the form.
    const noGpuReason = $derived(this.workspace.devices?.noGpuReason);
    this.form = new RunForm(
      catalogue,
      () => noGpuReason === undefined,
      () => this.file,
    );
    window.warpbench.onState((state) => this.receive(state));
  }

  get file(): FileSummary | undefined {
    return this.workspace.files.find(({ id }) => id === this.fileId);
  }

  get run(): RunSummary | undefined {
    return this.workspace.runs.find(({ id }) => id === this.runId);
  }

  get tab(): Tab {
    return this.layout.tab;
  }

  /** The chosen one if it belongs on this tab, and else the latest that does. */
  get study(): StudySummary | undefined {
    const here = this.workspace.studies.filter((study) => tabOf(study) === this.tab);
    return here.find(({ id }) => id === this.studyId) ?? here.at(-1);
  }

  /** Whether Run starts a user's kernel or program, and not an operation. */
  get isOwnCode(): boolean {
    return this.subject !== 'operation';
  }

  get showsEditor(): boolean {
    return this.subject === 'kernel' && this.kernel.isInFront;
  }

  get showsRun(): boolean {
    return !this.showsEditor && ['result', 'timeline', 'advice'].includes(this.tab);
  }

  get isBusy(): boolean {
    return this.awaitsRun || this.kernel.isRunning || this.workspace.activity !== undefined;
  }

  get canRun(): boolean {
    return this.file?.data !== undefined && !this.isBusy;
  }

  /** Whether Run has something to start. */
  get hasSubject(): boolean {
    if (this.subject === 'kernel') return this.kernel.draft.text.trim() !== '';
    return this.subject === 'program' ? Boolean(this.program.values.command) : this.file?.data !== undefined;
  }

  get savedForm(): SavedForm {
    return {
      ...this.form.saved,
      program: { isChosen: this.subject === 'program', values: this.program.values },
      kernel: this.kernel.saved(this.subject === 'kernel'),
      file: this.filePlace < 0 ? undefined : this.filePlace,
    };
  }

  /** Files that came with the launch are turned to afterwards. */
  restore(state: WorkspaceState, form?: SavedForm, layout?: SavedLayout): void {
    const latest = this.workspace === emptyWorkspace ? state : this.workspace;
    this.workspace = { ...latest, focus: emptyWorkspace.focus };
    this.layout = layout ?? this.layout;
    this.fileId = latest.files[form?.file ?? -1]?.id;
    if (form) this.form.restore(form);
    this.subject = form?.kernel?.isChosen ? 'kernel' : form?.program?.isChosen ? 'program' : 'operation';
    this.program.values = form?.program?.values ?? {};
    this.kernel.restore(form?.kernel);
    // A file that has gone leaves its text behind.
    if (this.kernel.draft.file && this.kernel.draft.file.path !== latest.kernelFile?.path)
      this.kernel.change({ file: undefined });
    this.fileId ??= latest.files.at(-1)?.id;
    this.receive(latest);
  }

  receive(state: WorkspaceState): void {
    const { turn, file, run, study, program } = state.focus;
    const isNew = turn > this.workspace.focus.turn;
    this.workspace = state;
    this.kernel.noteDisk(state.kernelFile);
    if (isNew && program) this.chooseProgram(program);
    else if (isNew) this.turnTo(file, run, study);
    if (this.fileId !== undefined && !this.file) this.fileId = state.files.at(-1)?.id;
    // A question from ssh must be seen, also by a user who has gone on working while it connects.
    if (state.server?.prompt) this.serverDialog = 'connect';
    if (!this.run) this.runId = state.runs.at(-1)?.id;
    this.importing ??= state.files.find(
      ({ id, needsReview }) => needsReview && !this.reviewed.includes(id),
    )?.id;
  }

  private turnTo(file?: number, run?: number, study?: number): void {
    this.reviewed = this.reviewed.filter((id) => id !== file);
    if (study !== undefined) this.showStudy(study);
    else if (run === undefined) this.turnToData(file ?? this.fileId);
    else if (
      this.showsEditor &&
      this.workspace.runs.some(({ id, isKernel, origin }) => id === run && isKernel && origin === 'here')
    )
      this.runId = run;
    // The form may have been changed for the next run while this one was under way.
    else this.showRun(run, !this.awaitsRun);
    this.awaitsRun = false;
  }

  /** A program takes no data, but a kernel does. */
  private turnToData(file: number | undefined): void {
    [this.fileId, this.layout.tab] = [file, 'data'];
    if (this.subject === 'program') this.subject = 'operation';
  }

  import(file: number, options: FormValues): void {
    this.closeDialog(file);
    this.attempt(request('reread', file, options));
  }

  leaveImport(file: number): void {
    if (this.importing !== file) return;
    this.closeDialog(file);
    this.attempt(request('dismissReview', file));
  }

  private closeDialog(file: number): void {
    this.reviewed.push(file);
    this.importing = undefined;
  }

  show(tab: Tab): void {
    this.layout.tab = tab;
    this.kernel.isInFront = false;
    this.failure = undefined;
  }

  showFile(id: number): void {
    this.turnToData(id);
    this.show('data');
  }

  showRun(id: number, withSettings = true): void {
    this.runId = id;
    const { run } = this;
    if (!run) return;
    this.show(this.showsRun ? this.tab : run.origin === 'recorded' && !run.program ? 'timeline' : 'result');
    if (!withSettings) return;
    this.subject = run.isKernel ? 'kernel' : run.operation === 'profile' ? 'program' : 'operation';
    if (run.program) this.program.load(run.program, run.options);
    if (run.operation === 'profile') return;
    this.fileId = run.file;
    // A run from a machine with a GPU must not leave this one unable to run anything.
    const isUsable = run.origin === 'here' && !this.workspace.devices?.noGpuReason;
    const { backend, device } = isUsable || run.options.backend === 'cpu' ? run.options : this.form.values;
    this.form.load(run.operation, { ...run.options, backend, device });
  }

  /** With no program, the form stays as it was left. */
  chooseProgram(program?: Program): void {
    if (program) this.program.offer(program);
    this.subject = 'program';
    this.layout.isSideFolded = false;
    this.runFailure = this.failure = undefined;
  }

  chooseKernel(): void {
    [this.subject, this.kernel.isInFront] = ['kernel', true];
    this.failure = undefined;
  }

  openStarter(place: StepPlace): void {
    const opening = this.kernel.openStarter(place).then((file) => {
      this.fileId = file;
      this.chooseKernel();
    });
    this.attempt(opening);
  }

  showLine(runId: number, place: Place): void {
    this.tables.chosen[runId] = 'source';
    this.revealing = place;
    this.show('result');
  }

  showStudy(id: number): void {
    this.studyId = id;
    const study = this.workspace.studies.find((each) => each.id === id);
    if (study) this.show(tabOf(study));
  }

  set(name: string, value: string | boolean): void {
    this.form.set(name, value);
    this.failure = undefined;
  }

  /** On the form's operation and settings, with `own` in place of some. */
  experiment(experiment: Experiment, own: FormValues = {}, onFailure?: (failure: Failure) => void): void {
    const given = { ...this.form.given, ...own };
    this.attempt(request('experiment', experiment, this.fileId, this.form.operationName, given), onFailure);
  }

  /** Shows how an action ends. Its result, if any, is the name of a file that it saved. */
  attempt(
    action: Promise<unknown>,
    onFailure = (failure: Failure): void => {
      this.failure = failure;
    },
  ): void {
    this.failure = undefined;
    this.status = '';
    action.then(
      (saved) => {
        if (typeof saved === 'string') this.status = `Saved ${saved}`;
      },
      (error: unknown) => {
        const failure = failureOf(error);
        if (failure.code === 'cancelled') this.status = 'Cancelled';
        // These two have banners of their own.
        else if (failure.code === 'gpu-lost') this.status = 'The GPU was lost';
        else if (failure.code === 'server') this.status = 'Disconnected';
        else onFailure(failure);
      },
    );
  }

  /** Each engine holds its own data, so the chosen file is then read again. */
  async connect(address: ServerAddress): Promise<void> {
    if (!(await request('connect', address))) return;
    if (this.serverDialog === 'connect') this.serverDialog = undefined;
    if (this.file) this.attempt(request('reload', this.file.id));
  }

  async disconnect(): Promise<void> {
    const { file } = this;
    const wasUnloaded = this.workspace.server?.status === 'connected' || !file?.data;
    await request('disconnect');
    if (file && wasUnloaded && !isOnServer(file.path ?? '')) await request('reload', file.id);
  }

  openDropped(files: File[]): void {
    this.attempt(window.warpbench.openDropped(files).then(unwrap));
  }

  private startProgram(): void {
    if (!this.hasSubject || this.isBusy) return;
    this.runFailure = undefined;
    this.attempt(request('profile', this.program.given), (failure) => {
      // A compiler's message needs more room than the form has.
      if (failure.field === undefined) this.failure = failure;
      else [this.runFailure, this.layout.isSideFolded] = [failure, false];
    });
  }

  private startKernel(): void {
    const { kernel } = this;
    if (!this.hasSubject || this.isBusy) return;
    // Source from an opened record is in view before the user is asked about it.
    this.chooseKernel();
    const { text } = kernel.draft;
    this.attempt(kernel.run(), (failure) => (kernel.failure = { ...failure, text }));
  }

  /** That of an opened record only goes into the editor. */
  private async repeatKernel({ id, origin, dataName }: RunSummary): Promise<void> {
    const step = origin === 'recorded' && stepWithSource(dataName);
    if (step) {
      this.openStarter(step);
      return;
    }
    const record = await requestRecord(id);
    if (!isProfile(record)) return;
    this.kernel.load(record, origin === 'here');
    this.chooseKernel();
    if (origin === 'here') this.startKernel();
  }

  start(): void {
    if (this.subject === 'kernel') this.startKernel();
    else if (this.subject === 'program') this.startProgram();
    else this.startOperation();
  }

  private startOperation(): void {
    if (this.fileId === undefined || !this.canRun) return;
    this.runFailure = undefined;
    this.awaitsRun = true;
    const running = request('run', this.fileId, this.form.operationName, this.form.given);
    running.catch(() => (this.awaitsRun = false));
    this.attempt(running, (failure) => {
      this.runFailure = failure;
      this.layout.isSideFolded = false;
    });
  }

  /** The selected run, with its own data and settings. With a rule, that finding's fix is applied. */
  repeat(rule?: string): void {
    const { run } = this;
    if (run && !this.isBusy)
      this.attempt(run.isKernel ? this.repeatKernel(run) : request('repeat', run.id, rule));
  }
}
