<script lang="ts">
  import { chartExports, exportGroups, tableExports } from '../../common/exports';
  import type { Bench } from '../state/bench.svelte';

  const { bench }: { bench: Bench } = $props();

  function obstacle(what: string): string | undefined {
    if (what in tableExports && bench.run?.origin !== 'here')
      return 'A record keeps only a preview of its tables. Run it again first.';
    if (what === 'mtx' && bench.tableName !== 'edges') return 'Show the edges of an adjacency run first.';
    return what in chartExports && bench.tab === 'data'
      ? 'Show the result or the timeline first.'
      : undefined;
  }
</script>

<button class="opener" popovertarget="exports" disabled={!bench.run}>Export ▾</button>
<div id="exports" popover>
  {#each exportGroups as group, index (index)}
    <div class="group">
      {#each group as { what, label } (what)}
        <button
          popovertarget="exports"
          disabled={obstacle(what) !== undefined}
          title={obstacle(what)}
          onclick={() => {
            bench.export(what);
          }}
        >
          {label}
        </button>
      {/each}
    </div>
  {/each}
</div>

<style>
  .opener {
    anchor-name: --exports;
  }
  [popover] {
    position-anchor: --exports;
    inset: calc(anchor(bottom) + 4px) anchor(right) auto auto;
    margin: 0;
    padding: 0;
    border: 1px solid var(--edge);
    border-radius: 5px;
    background: var(--page);
    color: inherit;
    box-shadow: 0 6px 18px #0003;
  }
  .group {
    display: grid;
    padding: 4px;
  }
  .group + .group {
    border-top: 1px solid var(--line);
  }
  .group button {
    padding-right: 28px;
    border: 0;
    text-align: left;
  }
  .group button:hover:enabled {
    background: var(--chosen);
  }
</style>
