<script lang="ts">
  import { untrack } from 'svelte';
  import type { NamedField } from '../../main/core/fields';
  import type { FileSummary } from '../../main/engine/open-files';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import FieldRow from '../widgets/FieldRow.svelte';

  const { bench, file, fields }: { bench: Bench; file: FileSummary; fields: NamedField[] } = $props();
  const values = $state({ ...untrack(() => file.options) });
  const failed = $derived(file.failure !== undefined);
  let open = $derived(failed);
  // The whole message stands above the form, so its field only points to it.
  const pointer = $derived(file.failure && { ...file.failure, message: 'Check this option.' });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    bench.attempt(request('reread', file.id, $state.snapshot(values)));
  }
</script>

<details bind:open>
  <summary>How the file is read</summary>
  <form aria-label="Read options" {onsubmit}>
    <div>
      {#each fields as field (field.name)}
        <FieldRow
          {field}
          failure={pointer}
          value={values[field.name]}
          onchange={(value: string | boolean) => (values[field.name] = value)}
        />
      {/each}
    </div>
    <button type="submit" class={{ primary: failed }}>Read again</button>
  </form>
</details>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
    gap: 6px 24px;
    align-items: start;
    margin: 8px 0;
  }
</style>
