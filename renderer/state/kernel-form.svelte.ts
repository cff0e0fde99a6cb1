import type { FileSummary, SavedForm } from '../../common/api/workspace';
import type { Failure } from '../../common/errors';
import type { StepPlace } from '../../common/lab/ladders';
import { defaultThreads } from '../../common/options/kernel-options';
import { proposeLaunch, type Proposal } from '../../common/profile/kernel-source';
import {
  dataKeyOf,
  kernelNameOf,
  type BufferRow,
  type KernelDraft,
  type KernelFile,
} from '../../common/records/kernel-draft';
import type { ProfileRecord } from '../../common/records/run-record';
import { request } from './bridge';

type Saved = NonNullable<SavedForm['kernel']>;

const mostEarlier = 20;
const empty: KernelDraft = { text: '', launch: '', buffers: [], values: { threads: String(defaultThreads) } };

/** The user's own kernel, which Run builds and runs while it is chosen in place of an operation. */
export class KernelForm {
  /** Whether the editor is the view in front. */
  isInFront = $state(false);
  /** From pressing Run until that run has ended. */
  isRunning = $state(false);
  draft = $state.raw(empty);
  /** The drafts that a file or a run took the place of, the latest first. */
  earlier = $state.raw<KernelDraft[]>([]);
  /** Of the latest run, with the text that it was met with. */
  failure = $state.raw<Failure & { text: string }>();
  /** What the followed file holds, if the editor and the file have both changed. */
  conflict = $state.raw<KernelFile>();

  /** `chosenFile` gives the data that a proposed input starts with. */
  constructor(private readonly chosenFile: () => FileSummary | undefined) {}

  saved(isChosen: boolean): Saved | undefined {
    const { draft, earlier } = this;
    return isChosen || draft !== empty ? { isChosen, draft, earlier } : undefined;
  }

  restore(saved?: Saved): void {
    if (saved) [this.draft, this.earlier, this.isInFront] = [saved.draft, saved.earlier, saved.isChosen];
  }

  change(changes: Partial<KernelDraft>): void {
    this.draft = { ...this.draft, ...changes };
    if (this.failure?.field !== undefined) this.failure = undefined;
  }

  /** The launch lines follow the signature, until the user writes their own. */
  setText(text: string): void {
    const [before, after] = [proposeLaunch(this.draft.text), proposeLaunch(text)];
    const { launch } = this.draft;
    this.change({ text });
    const isProposed = launch === '' || launch === before?.launch;
    if (isProposed && JSON.stringify(before) !== JSON.stringify(after)) this.propose(after);
  }

  propose(proposal: Proposal | undefined = proposeLaunch(this.draft.text)): void {
    if (!proposal) return;
    const file = this.chosenFile();
    const first = proposal.buffers.find(({ isInput }) => isInput)?.name;
    const buffers = proposal.buffers.map(({ name, dtype, isInput }): BufferRow => {
      const data = name === first && file ? dataKeyOf(file) : '';
      const size = isInput || !first ? '' : `${first}_rows, ${first}_columns`;
      return {
        name,
        data,
        size,
        expected: '',
        ...this.draft.buffers.find((row) => row.name === name),
        dtype,
      };
    });
    this.change({ launch: proposal.launch, buffers });
  }

  /** No source is lost by this: one that is nowhere else joins the earlier ones. */
  replace(draft: KernelDraft): void {
    const { text, file, starter } = this.draft;
    const isKept = text.trim() === '' || [draft.text, file?.text, starter?.text].includes(text);
    const kept = isKept ? [] : [{ ...this.draft, file: undefined }];
    const others = this.earlier.filter((each) => each.text !== text && each.text !== draft.text);
    this.earlier = [...kept, ...others].slice(0, mostEarlier);
    [this.draft, this.failure, this.conflict] = [draft, undefined, undefined];
  }

  open(file: KernelFile): void {
    const isSame = file.path === this.draft.file?.path;
    this.replace({ ...(isSame ? this.draft : empty), text: file.text, file });
    if (!isSame) this.propose();
  }

  /** Gives the file of its data. */
  async openStarter(place: StepPlace): Promise<number> {
    const file = await request('openStarterData', place.operation);
    this.replace(await request('starterStep', place));
    return file;
  }

  async run(): Promise<void> {
    const { draft } = this;
    [this.isRunning, this.failure] = [true, undefined];
    const hasRun = await request('runKernel', draft).finally(() => (this.isRunning = false));
    const buffers = this.draft.buffers.map((row) => ({ ...row, isSaved: false }));
    if (hasRun) this.change({ buffers, ...(this.draft.text === draft.text && { isForeign: false }) });
  }

  /** A record of the command line has no buffers of the window, so they are proposed. */
  load({ profile: { sources, kernelRun }, options }: ProfileRecord, isOwn: boolean): void {
    const { file: name, text = '' } = sources[0] ?? {};
    const file = isOwn && name === kernelNameOf(this.draft) ? this.draft.file : undefined;
    const { launch = '', buffers = [] } = kernelRun ?? {};
    const starter = isOwn && text === this.draft.text ? this.draft.starter : undefined;
    this.replace({ text, file, starter, launch, buffers, values: options, isForeign: !isOwn });
    if (kernelRun?.buffers) return;
    this.propose();
    this.change({ launch });
  }

  /** Takes what the followed file now holds, unless the editor has changes of its own. */
  noteDisk(onDisk: KernelFile | undefined): void {
    const { file, text } = this.draft;
    this.conflict = undefined;
    if (!file || onDisk?.path !== file.path || onDisk.text === file.text) return;
    if (text !== file.text && text !== onDisk.text) this.conflict = onDisk;
    else {
      this.setText(onDisk.text);
      this.change({ file: onDisk });
    }
  }
}
