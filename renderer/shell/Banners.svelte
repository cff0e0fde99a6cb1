<!-- What concerns the whole window: the server, a lost GPU, the chosen file, a failed action, and the stored files. -->
<script lang="ts">
  import ServerBanner from '../server/ServerBanner.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';
  import { request } from '../state/bridge';

  const { bench }: { bench: Bench } = $props();
  const { devices, notices, server } = $derived(bench.workspace);
  const { file } = $derived(bench);
  let staysOnCpu = $state(false);

  function useCpu(): void {
    bench.set('backend', 'auto');
    bench.runFailure = undefined;
    staysOnCpu = true;
  }
</script>

<ServerBanner {bench} />
{#if devices?.lost && !staysOnCpu}
  <div class="failure banner" role="alert">
    <span>{devices.lost} Your data, settings and runs are kept.</span>
    {#if server?.status === 'connected'}
      <button class="primary" onclick={() => obey(bench, { action: 'connect' })}>Connect again…</button>
    {:else}
      <button class="primary" onclick={() => bench.attempt(request('restart'))}>Restart</button>
    {/if}
    <button onclick={useCpu}>Go on with the CPU</button>
  </div>
{/if}
{#if file?.onDisk === 'changed'}
  <div class="notice banner" role="status">
    <span>{file.name} has changed on disk.</span>
    <button onclick={() => bench.attempt(request('reload', file.id))}>Reload</button>
  </div>
{:else if file?.onDisk === 'gone'}
  <div class="notice banner" role="status">
    <span>{file.name} was moved or deleted.</span>
    <button onclick={() => bench.attempt(request('locateFile', file.id))}>Find the file…</button>
  </div>
{/if}
{#if bench.failure}
  <div class="failure banner" role="alert">
    {const [first, ...more] = $derived(bench.failure.message.split('\n'))}
    <span>
      {first}{#if more.length > 0}<samp>{more.join('\n')}</samp>{/if}
    </span>
    <button class="quiet" onclick={() => (bench.failure = undefined)}>Dismiss</button>
  </div>
{/if}
{#if notices.length > 0}
  <div class="notice banner" role="alert">
    <span>
      {notices.slice(0, 3).join(' ')}{notices.length > 3
        ? ` There are ${String(notices.length - 3)} more like these.`
        : ''}
    </span>
    <button class="quiet" onclick={() => bench.attempt(request('dismissNotices'))}>Dismiss</button>
  </div>
{/if}

<style>
  /* A compiler's messages, whose marks must stay under their columns. */
  samp {
    display: block;
    max-height: 40vh;
    overflow-y: auto;
    font: 11.5px/1.5 var(--mono);
    white-space: pre-wrap;
  }
</style>
