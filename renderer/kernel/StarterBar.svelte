<!-- Where the editor's kernel stands among a starter's steps, and what the next one changes. -->
<script lang="ts">
  import { operationIn } from '../../common/api/catalogue';
  import { markToBeat, type Ladder, type StepPlace } from '../../common/lab/ladders';
  import { editsBetween } from '../../common/profile/edits';
  import Edits from '../profile/Edits.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import { Fetched } from '../state/fetched.svelte';

  const { bench, ladder, starter }: { bench: Bench; ladder: Ladder; starter: StepPlace & { text: string } } =
    $props();
  const { operation, step } = $derived(starter);
  const nextTitle = $derived(ladder.steps[step + 1]?.title);
  const next = new Fetched(() =>
    nextTitle ? request('starterStep', { operation, step: step + 1 }) : undefined,
  );
  let showsNext = $state(false);

  async function timeTuned(): Promise<void> {
    const file = await request('openStarterData', operation);
    await request('experiment', 'sweep', file, operation, markToBeat(ladder));
  }

  async function compareRecorded(): Promise<void> {
    await request('compare', await request('openRecordedSteps', operation));
  }
</script>

<section aria-label="Steps">
  <div class="banner">
    <span class="clip">
      <strong>{ladder.steps[step]?.title}</strong>
      <span class="muted">
        · {operationIn(bench.catalogue, operation).title}, step {step + 1} of {ladder.steps.length}
      </span>
    </span>
    <button
      disabled={bench.isBusy}
      data-help="Times Warpbench's own kernel on the same data, in the same way."
      onclick={() => bench.attempt(timeTuned())}
    >
      Time to beat
    </button>
    <button
      disabled={bench.isBusy}
      data-help="Compares the steps as they ran on a real GPU. Sweep then has the time to beat."
      onclick={() => bench.attempt(compareRecorded())}
    >
      Recorded runs
    </button>
    {#if nextTitle}
      <button aria-expanded={showsNext} onclick={() => (showsNext = !showsNext)}>Next step…</button>
    {/if}
    <button
      class="quiet"
      aria-label="Hide the starter's steps"
      onclick={() => bench.kernel.change({ starter: undefined })}
    >
      ×
    </button>
  </div>
  {#if showsNext && next.value && nextTitle}
    <Edits edits={editsBetween(starter.text, next.value.text, nextTitle)} />
    <div class="banner take">
      <span class="muted">
        This also sets the buffers, the launch lines and the geometry. Your own edits go to Earlier sources.
      </span>
      <button
        class="primary"
        disabled={bench.isBusy}
        onclick={() => bench.openStarter({ operation, step: step + 1 })}
      >
        Take this step
      </button>
    </div>
  {/if}
</section>

<style>
  section {
    border-bottom: 1px solid var(--line);
  }
  .banner {
    padding: 5px 10px 5px 14px;
  }
  .take {
    padding-top: 0;
  }
</style>
