<!-- Above a profile: where the kernels' time went, what was run, and what went wrong. -->
<script lang="ts">
  import { describeJob } from '../../common/job-split';
  import { describeCheck, describeTarget, describeWork } from '../../common/profile/words';
  import type { ProfileRecord } from '../../common/records/run-record';
  import Notices from '../widgets/Notices.svelte';

  const { record, recorded }: { record: ProfileRecord; recorded: boolean } = $props();
  const { failure, errors, kernelRun } = $derived(record.profile);
  const mostFaults = 2;
</script>

<header>
  <div class="line">
    <h2 class="headline" data-testid="answer">{record.answer?.sentence}</h2>
    {#if kernelRun && record.verified === 'full'}<span class="right">✓ verified</span>{/if}
    {#if errors}<span class={errors.length > 0 ? 'wrong' : 'right'}>{describeCheck(record)}</span>{/if}
    {#if recorded}<strong>Recorded {record.createdAt.slice(0, 10)}</strong>{/if}
  </div>
  <div class="line muted">
    <p class="clip" data-testid="question">{describeTarget(record)}</p>
    {#if record.spans.length > 0}
      <p class="clip" data-help={describeJob(record)} data-testid="split">{describeWork(record)}</p>
    {/if}
  </div>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
  {#each kernelRun?.faults.slice(0, mostFaults) ?? [] as fault, index (index)}
    <p class="failure fault" role="alert">{fault}</p>
  {/each}
  <Notices notices={record.notices} most={2} />
</header>

<style>
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1px;
    max-height: 45vh;
    padding: 7px 14px 6px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
    overflow-y: auto;
  }
  .line {
    display: flex;
    gap: 12px;
    align-items: baseline;
  }
  .line > :first-child {
    flex: 1 1 auto;
  }
  strong {
    padding: 1px 6px;
    border-radius: 3px;
    background: var(--note-fill);
    white-space: nowrap;
  }
  .fault {
    max-height: 72px;
    overflow-y: auto;
    white-space: pre-wrap;
  }
  .right {
    white-space: nowrap;
    color: var(--good);
  }
  .wrong {
    color: var(--danger);
  }
  header > :global(:is(.notice, .failure)) {
    margin-top: 4px;
  }
</style>
