<script lang="ts">
  import { formatBytes, formatShape } from '../../common/units';
  import type { FileSummary } from '../../main/engine/open-files';
  import type { Block } from '../../main/engine/pages';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import Grid from '../widgets/Grid.svelte';
  import ReadOptions from './ReadOptions.svelte';

  const { bench, file }: { bench: Bench; file: FileSummary } = $props();
  const id = $derived(file.id);
  const data = $derived(file.data);
  const fields = $derived(file.format ? bench.catalogue.readOptions[file.format] : []);
</script>

<div class="data">
  <header>
    <h3 class="clip" title={file.path}>{file.name}</h3>
    {#if data}
      <p class="muted">
        {formatShape(data.shape)} · {data.dtype} · {data.order} order · {formatBytes(data.bytes)}
      </p>
      {#each data.notices as notice, index (index)}<p class="notice">{notice}</p>{/each}
    {/if}
    {#if file.failure}
      <p class="failure" role="alert">
        {file.failure.message}{data ? ' The earlier reading is still open.' : ''}
      </p>
    {/if}
    {#if fields.length > 0}<ReadOptions {bench} {file} {fields} />{/if}
  </header>
  {#if data}
    {#key `${data.fingerprint} ${JSON.stringify(data.names)}`}
      <Grid
        label="Data preview"
        rows={data.rows}
        columns={data.columns}
        numbered
        fetch={(block: Block) => request('dataPage', id, block)}
      />
    {/key}
  {/if}
</div>

<style>
  .data {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 12px 14px;
    border-bottom: 1px solid var(--line);
  }
  h3 {
    font-size: 14px;
  }
</style>
