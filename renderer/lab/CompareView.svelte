<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { formatDuration } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import StudyView from './StudyView.svelte';

  const { bench }: { bench: Bench } = $props();
  const ticked = new SvelteSet<number>();
  let wanted = $state<number>();
  const runs = $derived(bench.workspace.runs);
  const chosen = $derived(runs.map(({ id }) => id).filter((id) => ticked.has(id)));
  const baseline = $derived(chosen.find((id) => id === wanted) ?? chosen[0]);

  function compare(): void {
    if (baseline !== undefined)
      bench.attempt(request('compare', [baseline, ...chosen.filter((id) => id !== baseline)]));
  }
</script>

<div class="lab">
  <div class="controls">
    <div class="buttons">
      <button
        class="primary"
        disabled={!bench.canRun}
        onclick={() => {
          bench.experiment('variants');
        }}
      >
        Run all variants and the CPU
      </button>
      <button
        disabled={bench.workspace.activity !== undefined}
        title="From which size the GPU wins, on generated data"
        onclick={() => {
          bench.experiment('sizes');
        }}
      >
        Sweep sizes
      </button>
      <span></span>
      <label for="baseline">Baseline</label>
      <select
        id="baseline"
        disabled={chosen.length < 2}
        value={baseline}
        onchange={(event) => (wanted = Number(event.currentTarget.value))}
      >
        {#each chosen as id (id)}<option value={id}>run {id}</option>{/each}
      </select>
      <button disabled={chosen.length < 2} onclick={compare}>Compare ticked runs</button>
    </div>
    {#if runs.length > 0}
      <ul aria-label="Runs to compare">
        {#each runs as { id, name, operation, variant, backend, totals } (id)}
          <li>
            <label>
              <input
                type="checkbox"
                checked={ticked.has(id)}
                onchange={() => ticked.delete(id) || ticked.add(id)}
              />
              <span class="muted">{id}</span>
              {name ?? `${operation}, ${variant}`}, {backend === 'cpu' ? 'CPU' : 'GPU'}
              <span class="muted">{formatDuration(totals.wallMs)}</span>
            </label>
          </li>
        {/each}
      </ul>
    {/if}
  </div>
  <StudyView {bench} empty="Run every variant in one click, or tick runs to see them on one time axis." />
</div>

<style>
  .lab {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  .controls {
    display: grid;
    gap: 8px;
    padding: 10px 14px;
    border-bottom: 1px solid var(--line);
  }
  .buttons,
  ul,
  li label {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    align-items: center;
  }
  .buttons span {
    flex: 1;
  }
  select {
    min-width: 72px;
  }
  ul {
    column-gap: 18px;
    max-height: 68px;
    overflow-y: auto;
  }
  input {
    margin: 0;
  }
</style>
