<script lang="ts">
  import type { Bench } from '../state/bench.svelte';

  const { bench }: { bench: Bench } = $props();
</script>

<div class="welcome">
  <div class="drop">
    <h1>Drop a matrix here</h1>
    <p class="muted">CSV, TSV, .npy or raw binary, or a run record</p>
    <button
      onclick={() => {
        bench.obey({ action: 'open' });
      }}
    >
      Open a file…
    </button>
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
          title="Timelines of each variant, recorded on a real GPU"
          onclick={() => {
            bench.openRecorded(name);
          }}
        >
          Recorded GPU runs
        </button>
        <button
          class="primary"
          onclick={() => {
            bench.runExample(name);
          }}
        >
          Run example
        </button>
      </li>
    {/each}
  </ul>
</div>

<style>
  .welcome {
    display: grid;
    grid-template-columns: minmax(0, 660px);
    gap: 10px;
    place-content: safe center;
    padding: 24px;
    overflow-y: auto;
  }
  .drop {
    display: grid;
    gap: 6px;
    justify-items: center;
    margin-bottom: 18px;
    padding: 52px 16px;
    border: 1.5px dashed var(--edge);
    border-radius: 8px;
  }
  .drop button {
    margin-top: 10px;
  }
  h1 {
    font-size: 18px;
  }
  li {
    display: grid;
    grid-template-columns: 1fr auto auto;
    gap: 8px;
    align-items: center;
    padding: 10px 0;
    border-top: 1px solid var(--line);
  }
  li div {
    padding-right: 12px;
  }
</style>
