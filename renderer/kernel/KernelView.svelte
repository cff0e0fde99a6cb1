<!-- The editor of a user's kernel, between its latest run and its buffers and launch lines. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { adviceOn } from '../../common/lab/advice';
  import { ladders } from '../../common/lab/ladders';
  import { kernelOptions } from '../../common/options/kernel-options';
  import { errorsIn } from '../../common/profile/kernel-source';
  import { kernelNameOf } from '../../common/records/kernel-draft';
  import { isProfile, type RunRecord } from '../../common/records/run-record';
  import { blockOf } from '../profile/finding-block';
  import ProfileHeader from '../profile/ProfileHeader.svelte';
  import { revealLine, type Annotations } from '../profile/source-editor';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import BufferTable from './BufferTable.svelte';
  import { editorOf, showBlocks, showText } from './kernel-editor';
  import StarterBar from './StarterBar.svelte';

  const { bench, shown }: { bench: Bench; shown?: RunRecord } = $props();
  const { kernel } = $derived(bench);
  const { draft, failure, conflict } = $derived(kernel);
  const name = $derived(kernelNameOf(draft));
  const record = $derived(shown && isProfile(shown) && !failure ? shown : undefined);
  const verdict = $derived(kernel.isRunning && bench.workspace.activity?.forecast);
  const isInSettings = $derived(!bench.layout.isSideFolded && (failure?.field ?? '') in kernelOptions);
  const view = untrack(() => editorOf(bench));

  const { starter } = $derived(draft);
  const ladder = $derived(starter && ladders[starter.operation]);

  const wordsUnder = (
    line: number,
    className: string,
    textContent: string,
  ): Annotations['blocks'][number] => [
    line,
    (element) => {
      element.append(Object.assign(document.createElement('p'), { className, textContent }));
      return () => element.replaceChildren();
    },
  ];

  function flawIn(text: string): Annotations['blocks'] {
    const flaw = starter?.text === text && ladder?.steps[starter.step]?.flaw;
    if (!flaw) return [];
    return [
      wordsUnder(1 + text.split('\n').findIndex((line) => line.includes(flaw.line)), 'notice', flaw.why),
    ];
  }

  /** Lines have their numbers only in the text that was built. */
  function blocksFor(text: string): Annotations['blocks'] {
    const errors =
      failure?.text === text
        ? errorsIn(
            failure.message,
            untrack(() => name),
          )
        : [];
    if (errors.length > 0) return errors.map(([line, words]) => wordsUnder(line, 'failure', words));
    const [source] = record?.profile.sources ?? [];
    if (!record || source?.text !== text) return flawIn(text);
    return adviceOn(record)
      .filter(({ place }) => place?.file === source.file)
      .map(blockOf);
  }

  $effect(() => showText(view, draft.text));
  $effect(() => {
    const text = untrack(() => draft.text);
    const blocks = blocksFor(text);
    untrack(() => showBlocks(view, blocks));
    if (blocks[0] && record?.profile.sources[0]?.text !== text) revealLine(view, blocks[0][0]);
  });

  function place(parent: HTMLElement): void {
    parent.append(view.dom);
    view.focus();
  }

  async function open(): Promise<void> {
    const file = await request('chooseKernel');
    if (file) kernel.open(file);
  }

  async function save(): Promise<void> {
    const file = await request('saveKernel', name, draft.text);
    if (file) kernel.change({ file });
    kernel.noteDisk(file ?? conflict);
  }

  function keepMine(): void {
    kernel.change({ file: conflict });
    kernel.conflict = undefined;
  }
</script>

<div class="kernel-view">
  <div>
    {#if verdict}
      <header role="status">
        <h2 class="headline">{verdict}</h2>
        <p class="muted">Its profile is on the way.</p>
      </header>
    {:else if record}<ProfileHeader {record} recorded={bench.run?.origin !== 'here'} />{/if}
    {#if failure && !isInSettings}
      <pre class={['failure', { said: failure.message.includes('\n') }]} role="alert">{failure.message}</pre>
    {/if}
    {#if draft.isForeign}
      <p class="notice banner" role="status">
        This is from a record that was not made here. Read its source, launch lines and flags before you run
        it.
      </p>
    {/if}
    {#if conflict}
      <div class="notice banner" role="status">
        <span>{name} has changed on disk, and so has the text here.</span>
        <button onclick={() => kernel.open(conflict)}>Take the file's</button>
        <button onclick={keepMine}>Keep this</button>
      </div>
    {/if}
  </div>
  <div class="bar">
    <strong class="clip" title={draft.file?.path}>{name}</strong>
    <span class="muted clip">
      {#if draft.file}{draft.text === draft.file.text
          ? 'follows the file on disk'
          : 'edited here, and not saved to the file'}{/if}
    </span>
    <select
      aria-label="Starter"
      data-help="A first attempt at one of the five operations, with its data, its answer and steps towards fast."
      disabled={bench.isBusy}
      onchange={({ currentTarget }) => {
        bench.openStarter({ operation: currentTarget.value, step: 0 });
        currentTarget.selectedIndex = 0;
      }}
    >
      <option>Starters…</option>
      {#each bench.catalogue.operations as { name, title } (name)}<option value={name}>{title}</option>{/each}
    </select>
    {#if kernel.earlier.length > 0}
      <select
        aria-label="Earlier source"
        data-help="What the editor held before a file or a run took its place."
        onchange={({ currentTarget }) => {
          const chosen = kernel.earlier[currentTarget.selectedIndex - 1];
          currentTarget.selectedIndex = 0;
          if (chosen) kernel.replace(chosen);
        }}
      >
        <option>Earlier sources…</option>
        {#each kernel.earlier as { launch, text }, at (at)}
          <option>{at + 1}. {(launch.split('<')[0] ?? '').slice(0, 24)} ({text.length} characters)</option>
        {/each}
      </select>
    {/if}
    <button onclick={() => bench.attempt(open())}>Open a .cu file…</button>
    <button onclick={() => bench.attempt(save())}>Save as…</button>
  </div>
  <div>
    {#if starter && ladder}{#key starter}<StarterBar {bench} {ladder} {starter} />{/key}{/if}
  </div>
  <div class="editor" {@attach place}></div>
  <div class="call">
    <BufferTable {bench} />
    <div class="title">
      <h2>Launch lines</h2>
      <span class="muted clip">
        C++ that sees blocks, threads, and each buffer as NAME, NAME_rows and NAME_columns
      </span>
      <button class="quiet" onclick={() => kernel.propose()}>Propose from the signature</button>
    </div>
    <textarea
      aria-label="Launch lines"
      aria-invalid={failure?.field === 'launch' || errorsIn(failure?.message ?? '', 'launch').length > 0}
      spellcheck="false"
      value={draft.launch}
      oninput={({ currentTarget }) => kernel.change({ launch: currentTarget.value })}></textarea>
  </div>
</div>

<style>
  .kernel-view {
    display: grid;
    grid-template: auto auto auto minmax(80px, 1fr) auto / minmax(0, 1fr);
    min-height: 0;
    overflow-y: auto;
  }
  header {
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }
  pre {
    max-height: 22vh;
    margin: 0;
    padding: 6px 14px;
    border-radius: 0;
    overflow-y: auto;
    font: inherit;
    white-space: pre-wrap;
  }
  .said {
    font: 11.5px/1.5 var(--mono);
  }
  .bar,
  .title {
    display: flex;
    gap: 8px;
    align-items: center;
  }
  .bar {
    padding: 5px 10px 5px 14px;
    border-bottom: 1px solid var(--line);
  }
  span.clip {
    flex: 1;
  }
  .call {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    max-height: 40vh;
    padding: 5px 10px 8px 14px;
    border-top: 1px solid var(--line);
    overflow-y: auto;
    background: var(--panel);
  }
  /* The change needs that room, and is about to replace these. */
  .kernel-view:has(:global([aria-label='Edits'])) .call {
    display: none;
  }
  .bar select {
    max-width: 150px;
  }
  textarea {
    field-sizing: content;
    padding: 4px 8px;
    border: 1px solid var(--edge);
    border-radius: 4px;
    background: var(--page);
    color: inherit;
    font: 12px/1.5 var(--mono);
    resize: none;
  }
  textarea[aria-invalid='true'] {
    border-color: var(--danger);
  }
</style>
