<script lang="ts">
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';
  import { request } from '../state/bridge';
  import { onSingleClick } from '../widgets/clicks';

  const { bench }: { bench: Bench } = $props();
</script>

<div class="welcome">
  <div class="drop">
    <p class="lead">Drop a matrix here, or paste cells</p>
    <p class="muted">CSV or other text, NumPy, Parquet, Arrow and more, or a run record</p>
    <button
      onclick={() => {
        obey(bench, { action: 'open' });
      }}
    >
      Open a file…
    </button>
    {#if bench.workspace.server?.status === 'connected'}
      <button class="quiet" onclick={() => obey(bench, { action: 'browse' })}>
        Open a file on the server…
      </button>
    {/if}
    {#if bench.workspace.recent.length > 0}
      <p class="recent muted">
        Recent:
        {#each bench.workspace.recent.slice(0, 4) as path, place (path)}
          <button class="quiet clip" title={path} onclick={() => obey(bench, { action: 'recent', place })}>
            {path.split(/[\\/]/).at(-1)}
          </button>
        {/each}
      </p>
    {/if}
  </div>
  <h2>Or start from an example</h2>
  <ul>
    {#each bench.catalogue.operations as { name, example } (name)}
      <li aria-label={example.title}>
        <div>
          <strong>{example.title}</strong>
          <p class="muted">{example.help}</p>
        </div>
        <button
          data-help="Follows a slow first attempt to its fix, on runs that were recorded on a real GPU."
          onclick={() => obey(bench, { action: 'tour', operation: name })}
        >
          Tour
        </button>
        <button
          data-help="Timelines of each variant, recorded on a real GPU."
          onclick={() => obey(bench, { action: 'recorded', operation: name })}
        >
          Recorded GPU runs
        </button>
        <button
          class="primary"
          onclick={onSingleClick(() => obey(bench, { action: 'example', operation: name }))}
        >
          Run example
        </button>
      </li>
    {/each}
    <li class="own" aria-label="Your own program">
      <div>
        <strong>Your own CUDA program</strong>
        <p class="muted">Drop a .cu file or a PyTorch trace, or give a command, and find the slow line.</p>
      </div>
      <button
        data-help="Slow and mended programs, recorded on a real GPU."
        onclick={() => bench.attempt(request('openRecordedProfiles'))}
      >
        Recorded profiles
      </button>
      <button
        data-help="An editor for a kernel, which is checked, timed and profiled on your data."
        onclick={() => bench.chooseKernel()}
      >
        Write a kernel
      </button>
      <button onclick={() => obey(bench, { action: 'profile' })}>Profile a program…</button>
    </li>
  </ul>
</div>

<style>
  .welcome {
    display: grid;
    grid-template-columns: minmax(0, 760px);
    gap: 10px;
    place-content: safe center;
    padding: 14px 24px;
    overflow-y: auto;
  }
  .drop {
    display: grid;
    gap: 6px;
    justify-items: center;
    margin-bottom: clamp(4px, 2vh, 18px);
    grid-template-columns: minmax(0, 1fr);
    padding: clamp(12px, 8vh - 34px, 52px) 16px;
    border: 1.5px dashed var(--edge);
    border-radius: 8px;
  }
  .recent {
    display: flex;
    align-items: center;
    max-width: 100%;
    margin-top: 6px;
  }
  .drop > button {
    margin-top: 10px;
  }
  .lead {
    font-size: 18px;
    font-weight: 700;
  }
  li {
    display: grid;
    grid-template-columns: 1fr auto auto auto;
    gap: 8px;
    align-items: center;
    padding: clamp(4px, 1.1vh, 10px) 0;
    border-top: 1px solid var(--line);
  }
  li.own {
    grid-template-columns: 1fr;
    grid-auto-flow: column;
  }
  li div {
    padding-right: 12px;
  }
</style>
