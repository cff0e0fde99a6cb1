<!-- Binds each buffer to open data or to zeros, and to the data that it must equal afterwards. -->
<script lang="ts">
  import { storedDtypes } from '../../common/dtypes';
  import { dataKeyOf, type BufferRow } from '../../common/records/kernel-draft';
  import { formatShape } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';

  const { bench }: { bench: Bench } = $props();
  const { buffers } = $derived(bench.kernel.draft);
  const files = $derived(new Map(bench.workspace.files.map((file) => [dataKeyOf(file), file])));

  function change(at: number, changes: Partial<BufferRow>): void {
    bench.kernel.change({
      buffers: buffers.map((row, place) => (place === at ? { ...row, ...changes } : row)),
    });
  }

  function add(): void {
    const row: BufferRow = { name: '', dtype: 'float32', data: '', size: '', expected: '' };
    bench.kernel.change({ buffers: [...buffers, row] });
  }
</script>

{#snippet dataList(label: string, none: string, at: number, key: 'data' | 'expected')}
  {const value = $derived(buffers[at]?.[key] ?? '')}
  <select
    class="clip"
    aria-label={label}
    {value}
    onchange={({ currentTarget }) => change(at, { [key]: currentTarget.value })}
  >
    <option value="">{none}</option>
    {#each files as [each, { name }] (each)}<option value={each}>{name}</option>{/each}
    {#if value && !files.has(value)}<option {value}>Not open: {value}</option>{/if}
  </select>
{/snippet}

<div class="buffers" role="group" aria-label="Buffers">
  <h2>Buffer</h2>
  <h2>Type</h2>
  <h2>Starts as</h2>
  <h2>Rows, columns</h2>
  <h2>Expected</h2>
  <h2 data-help="Opens the buffer as data, as the next run leaves it.">Open</h2>
  <button class="quiet" aria-label="Add a buffer" onclick={add}>Add</button>
  {#each buffers as { name, dtype, data, size, isSaved }, at (at)}
    {const open = $derived(files.get(data)?.data)}
    <input
      type="text"
      aria-label="Name of buffer {at + 1}"
      value={name}
      oninput={({ currentTarget }) => change(at, { name: currentTarget.value })}
    />
    <select
      aria-label="Type of {name}"
      value={dtype}
      onchange={({ currentTarget }) => change(at, { dtype: storedDtypes[currentTarget.selectedIndex] })}
    >
      {#each storedDtypes as each (each)}<option>{each}</option>{/each}
    </select>
    {@render dataList(`Data of ${name}`, 'Zeros', at, 'data')}
    {#if !data}
      <input
        type="text"
        aria-label="Size of {name}"
        placeholder="as 1024, 16"
        value={size}
        oninput={({ currentTarget }) => change(at, { size: currentTarget.value })}
      />
    {:else if open?.order === 'column' && Math.min(...open.shape) > 1 && open.shape.length > 1}
      <strong class="clip size" data-help="Row r and column c are at {name}[c * {name}_rows + r].">
        {formatShape(open.shape)}, in column order
      </strong>
    {:else}
      <span class="muted clip size">{open && formatShape(open.shape)}</span>
    {/if}
    {@render dataList(`Expected of ${name}`, 'Anything', at, 'expected')}
    <input
      type="checkbox"
      aria-label="Open {name} as data"
      checked={isSaved}
      onchange={({ currentTarget }) => change(at, { isSaved: currentTarget.checked })}
    />
    <button
      class="quiet"
      aria-label="Remove {name}"
      onclick={() => bench.kernel.change({ buffers: buffers.toSpliced(at, 1) })}
    >
      ×
    </button>
  {/each}
</div>

<style>
  .buffers {
    display: grid;
    grid-template-columns:
      minmax(0, 2fr) minmax(72px, auto) minmax(0, 3fr) minmax(0, 4fr) minmax(0, 3fr)
      auto auto;
    gap: 3px 6px;
    align-items: center;
  }
  input[type='text'] {
    font: 11.5px var(--mono);
  }
  input[type='checkbox'] {
    justify-self: center;
  }
  .size {
    padding-left: 9px;
  }
</style>
