<script lang="ts">
  import { tabs } from '../../common/api/workspace';
  import { isProfile } from '../../common/records/run-record';
  import DataView from '../data/DataView.svelte';
  import Tour from '../help/Tour.svelte';
  import AdviceView from '../lab/AdviceView.svelte';
  import CompareView from '../lab/CompareView.svelte';
  import SweepView from '../lab/SweepView.svelte';
  import ProfileHeader from '../profile/ProfileHeader.svelte';
  import ProfileView from '../profile/ProfileView.svelte';
  import ResultView from '../result/ResultView.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { requestRecord } from '../state/bridge';
  import { Fetched } from '../state/fetched.svelte';
  import TimelineView from '../timeline/TimelineView.svelte';
  import Banners from './Banners.svelte';
  import RunHeader from './RunHeader.svelte';
  import Welcome from './Welcome.svelte';

  const { bench }: { bench: Bench } = $props();

  const fetched = new Fetched(() => {
    const id = bench.runId;
    return id === undefined ? undefined : requestRecord(id).then((record) => ({ id, record }));
  });
  // The run whose record has arrived, which for a moment may be the one before the selected one.
  const run = $derived(bench.workspace.runs.find(({ id }) => id === fetched.value?.id));
  const record = $derived(bench.showsRun && run ? fetched.value?.record : undefined);
  // The editor has its kernel's run above it.
  const editorRecord = $derived(bench.showsEditor && run?.isKernel ? fetched.value?.record : undefined);
  $effect(() => {
    bench.exporter.run = (record ?? editorRecord) && run?.id;
  });
</script>

<main>
  <nav aria-label="Views">
    {#if bench.subject === 'kernel'}
      <button class="tab" aria-current={bench.showsEditor} onclick={() => bench.chooseKernel()}>
        Editor
      </button>
    {/if}
    {#each tabs as tab (tab)}
      <button
        class="tab"
        aria-current={!bench.showsEditor && bench.tab === tab}
        onclick={() => bench.show(tab)}
      >
        {tab === 'result' && bench.run?.program?.kind === 'source'
          ? 'Source'
          : tab.charAt(0).toUpperCase() + tab.slice(1)}
      </button>
    {/each}
  </nav>
  <div>
    <Banners {bench} />
    {#key bench.tour}{#if bench.tour !== undefined}<Tour {bench} operation={bench.tour} />{/if}{/key}
    {#if run && record}
      {#key run.id}
        {#if isProfile(record)}
          <ProfileHeader {record} recorded={run.origin !== 'here'} />
        {:else}
          <RunHeader {bench} {record} recorded={run.origin !== 'here'} />
        {/if}
      {/key}
    {/if}
  </div>

  {#if bench.showsEditor}
    {#await import('../kernel/KernelView.svelte') then { default: KernelView }}
      <KernelView {bench} shown={editorRecord} />
    {/await}
  {:else if run && record}
    {#each [{ run, record }] as shown (shown.run.id)}
      {#if bench.tab === 'result' && isProfile(shown.record)}
        <ProfileView {bench} run={shown.run} record={shown.record} />
      {:else if bench.tab === 'result'}
        <ResultView {bench} {...shown} />
      {:else if bench.tab === 'advice'}
        <AdviceView {bench} runId={shown.run.id} record={shown.record} />
      {:else}
        <TimelineView {bench} runId={shown.run.id} record={shown.record} />
      {/if}
    {/each}
  {:else if bench.tab === 'sweep'}
    <SweepView {bench} />
  {:else if bench.tab === 'compare'}
    <CompareView {bench} />
  {:else if bench.subject === 'program'}
    <p class="muted empty">
      Choose a .cu file or type a command on the left, and press Run.<br />Its kernels, its timeline and its
      slow lines appear here.
    </p>
  {:else if !bench.file}
    <Welcome {bench} />
  {:else if bench.tab === 'data'}
    {#each [bench.file] as file (file.id)}<DataView {bench} {file} />{/each}
  {:else}
    <p class="muted empty">{bench.form.operation?.help}<br />Press Run to see the {bench.tab} here.</p>
  {/if}
</main>

<style>
  main {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }
  nav {
    display: flex;
    height: 31px;
    padding-left: 4px;
    border-bottom: 1px solid var(--line);
  }
  .tab {
    height: 100%;
    padding: 0 10px;
    border: 0;
    border-radius: 0;
    background: none;
    color: var(--muted);
  }
  .tab:hover,
  .tab[aria-current='true'] {
    color: var(--text);
  }
  .tab[aria-current='true'] {
    box-shadow: inset 0 -2px var(--accent);
  }
  .empty {
    place-self: center;
    text-align: center;
  }
</style>
