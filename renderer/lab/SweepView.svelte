<script lang="ts">
  import type { Failure } from '../../common/errors';
  import type { FormValues } from '../../common/fields';
  import type { Bench } from '../state/bench.svelte';
  import { onSingleClick } from '../widgets/clicks';
  import FieldRow from '../widgets/FieldRow.svelte';
  import StudyView from './StudyView.svelte';

  const { bench }: { bench: Bench } = $props();
  const form = $derived(bench.form);
  const fields = $derived(
    bench.catalogue.sweepOptions
      .filter(({ name }) => (form.onGpu ? name !== 'workers' : !['blocks', 'threads', 'time'].includes(name)))
      .map((field) =>
        field.name === 'variant' ? { ...field, label: 'Variants', fallback: form.variant?.name } : field,
      ),
  );
  const own = $derived<FormValues>(
    Object.fromEntries(fields.map(({ name }) => [name, form.sweepValues[name]])),
  );

  let failure = $state.raw<Failure>();

  function onFailure(met: Failure): void {
    if (fields.some(({ name }) => name === met.field)) failure = met;
    else bench.failure = met;
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    bench.experiment('sweep', { ...own, variant: own.variant ? own.variant : form.variant?.name }, onFailure);
  }
</script>

<div class="lab">
  {#if bench.subject === 'kernel'}
    <p class="muted">
      To sweep your kernel, list values between commas on the left and press Run. Result then has its points
      and their charts.
    </p>
  {:else}
    <form aria-label="Sweep" {onsubmit}>
      {#each fields as field (field.name)}
        <FieldRow
          {field}
          value={own[field.name]}
          {failure}
          onchange={(value: string | boolean) => {
            form.sweepValues[field.name] = value;
            failure = undefined;
          }}
        />
      {/each}
      <div class="buttons">
        <button class="primary" type="submit" disabled={!bench.canRun}>Start sweep</button>
        <button
          type="button"
          disabled={!bench.canRun}
          data-help="Searches for the best geometry of the chosen variant, and remembers it for data of this size."
          onclick={onSingleClick(() =>
            bench.experiment('autotune', { time: own.time, timeLimit: own.timeLimit }, onFailure),
          )}
        >
          Autotune
        </button>
      </div>
    </form>
  {/if}
  <StudyView
    {bench}
    empty={bench.subject === 'kernel'
      ? ''
      : 'A sweep times the operation on the left at many launch geometries. List values between commas, or leave the boxes empty for a usual range.'}
  />
</div>

<style>
  .lab {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  form {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    gap: 6px 20px;
    padding: 10px 14px;
    border-bottom: 1px solid var(--line);
    --label-width: 88px;
  }
  p {
    padding: 10px 14px;
    border-bottom: 1px solid var(--line);
  }
  .buttons {
    display: flex;
    gap: 6px;
    justify-content: end;
    grid-column: -2;
  }
</style>
