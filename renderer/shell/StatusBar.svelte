<script lang="ts">
  import { countOf, formatBytes, formatShare } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';

  const { bench }: { bench: Bench } = $props();
  const { devices, pool, activity, server } = $derived(bench.workspace);
  const gpu = $derived(devices?.gpus.find(({ index, problem }) => (pool ? index === pool.device : !problem)));
</script>

<footer>
  {#if server?.status === 'connected'}<strong>{server.machine}</strong>{/if}
  {#if !devices}
    <span>Looking for a GPU…</span>
  {:else if gpu}
    <span>GPU {gpu.index}: {gpu.name}, {gpu.driver}</span>
    {#if pool}
      <span class="clip">
        Pool: {formatBytes(pool.inUseBytes)} in use, {formatBytes(pool.reservedBytes)} reserved, limit {formatBytes(
          pool.limitBytes,
        )}
      </span>
    {/if}
  {:else}
    <span>CPU: {devices.cpu.name}, {countOf(devices.cpu.threads, 'thread')}</span>
    <span class="clip" title={devices.noGpuReason}>No GPU: {devices.noGpuReason}</span>
  {/if}
  <div>
    {#if activity}
      {#if activity.forecast && !bench.showsEditor}<span class="clip">{activity.forecast}</span>{/if}
      <span>{activity.stage} {activity.subject}</span>
      {#if activity.fraction < 0}
        <progress aria-label="Progress"></progress>
      {:else}
        <progress value={activity.fraction} aria-label="Progress"></progress>
        <span class="share">{formatShare(activity.fraction)}</span>
      {/if}
      <button
        class="quiet"
        title="Ctrl+."
        onclick={() => {
          obey(bench, { action: 'cancel' });
        }}
      >
        Cancel
      </button>
    {:else}
      <span role="status">{bench.status}</span>
    {/if}
  </div>
</footer>

<style>
  footer {
    display: flex;
    gap: 24px;
    align-items: center;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    background: var(--panel);
    color: var(--muted);
    font-size: 11.5px;
    white-space: nowrap;
  }
  div {
    display: flex;
    gap: 8px;
    align-items: center;
    margin-left: auto;
    color: var(--text);
  }
  progress {
    width: 140px;
  }
  .share {
    width: 32px;
    text-align: right;
  }
</style>
