<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Failure } from '../../common/errors';
  import { formatCount, formatDuration } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import { onSingleClick } from '../widgets/clicks';
  import FieldRow from '../widgets/FieldRow.svelte';
  import StudyView from './StudyView.svelte';

  const { bench }: { bench: Bench } = $props();
  const ticked = new SvelteSet<number>();
  let wanted = $state<number>();
  const runs = $derived(bench.workspace.runs);
  const chosen = $derived(runs.map(({ id }) => id).filter((id) => ticked.has(id)));
  const baseline = $derived(chosen.find((id) => id === wanted) ?? chosen[0]);

  const { form } = $derived(bench);
  const ladder = $derived(form.operation?.example.ladder);
  let sizesFailure = $state.raw<Failure>();
  // Each operation counts its size in its own way.
  const sizeKey = (name: string): string => `${form.operationName} ${name}`;

  function sweepSizes(event: SubmitEvent): void {
    event.preventDefault();
    const range = bench.catalogue.sizeSweepOptions.map(
      ({ name }) => [name, form.sweepValues[sizeKey(name)]] as const,
    );
    bench.experiment('sizes', Object.fromEntries(range), (failure) => {
      if (range.some(([name]) => name === failure.field)) sizesFailure = failure;
      else bench.failure = failure;
    });
  }

  function compare(): void {
    if (baseline !== undefined)
      bench.attempt(request('compare', [baseline, ...chosen.filter((id) => id !== baseline)]));
  }
</script>

<div class="lab">
  <div class="controls">
    <div class="buttons">
      {#if !bench.isOwnCode}
        <button
          class="primary"
          disabled={!bench.canRun}
          onclick={onSingleClick(() => bench.experiment('variants'))}
        >
          Run all variants and the CPU
        </button>
      {/if}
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
    {#if !bench.isOwnCode}
      <form class="sizes" aria-label="Size sweep" onsubmit={sweepSizes}>
        <button
          type="submit"
          disabled={bench.isBusy}
          data-help="Finds the size from which the GPU beats the CPU, on generated data."
        >
          Sweep sizes
        </button>
        {#each bench.catalogue.sizeSweepOptions as field (field.name)}
          <FieldRow
            {field}
            failure={sizesFailure}
            value={form.sweepValues[sizeKey(field.name)]}
            placeholder={formatCount(ladder?.sizes.at(field.name === 'from' ? 0 : -1) ?? 0)}
            onchange={(value: string | boolean) => {
              form.sweepValues[sizeKey(field.name)] = value;
              sizesFailure = undefined;
            }}
          />
        {/each}
        <span class="muted">{ladder?.sizeName}</span>
      </form>
    {/if}
    {#if runs.length > 0}
      <ul aria-label="Runs to compare">
        {#each runs as { id, name, operation, variant, backend, totals, bestMs, dataName } (id)}
          <li>
            <label>
              <input
                type="checkbox"
                checked={ticked.has(id)}
                onchange={() => ticked.delete(id) || ticked.add(id)}
              />
              <span class="muted">{id}</span>
              {name ?? (operation === 'profile' ? dataName : `${operation}, ${variant}`)}, {backend === 'cpu'
                ? 'CPU'
                : 'GPU'}
              <span class="muted">
                {formatDuration(bestMs ?? (operation === 'profile' ? totals.kernelMs : totals.wallMs))}
              </span>
            </label>
          </li>
        {/each}
      </ul>
    {/if}
  </div>
  <StudyView
    {bench}
    empty={bench.isOwnCode
      ? 'Tick two runs to see what changed, and what that gained.'
      : 'Run every variant in one click, or tick runs to see them on one time axis.'}
  />
</div>

<style>
  .lab {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  .controls {
    display: grid;
    gap: 6px;
    padding: 8px 14px;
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
  .sizes {
    display: grid;
    grid-template-columns: auto 160px 150px 1fr;
    gap: 12px;
    align-items: baseline;
    --label-width: auto;
  }
  select {
    min-width: 72px;
  }
  ul {
    column-gap: 18px;
    max-height: 44px;
    overflow-y: auto;
  }
  input {
    margin: 0;
  }
</style>
