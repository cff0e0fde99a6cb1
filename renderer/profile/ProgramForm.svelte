<script lang="ts">
  import { describeFields } from '../../common/fields';
  import { programOptions } from '../../common/options/profile-options';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import { Fetched } from '../state/fetched.svelte';
  import FieldRow from '../widgets/FieldRow.svelte';
  import CodeForm from './CodeForm.svelte';

  const { bench }: { bench: Bench } = $props();
  const { program } = $derived(bench);
  const fields = $derived(
    describeFields(programOptions).filter(
      ({ name }) => program.isSource || (name !== 'nvcc' && name !== 'lines'),
    ),
  );
  const examples = new Fetched(() => request('examplePrograms'));
  const note = $derived(
    program.isSource
      ? 'Run builds it with nvcc, times it, and runs it again to count each line.'
      : 'Run traces its kernels, copies and waits. Only a .cu file has its lines counted.',
  );
</script>

<CodeForm {bench} title="Your program" {note}>
  <div class="ways">
    <button
      type="button"
      data-help="A .cu file, a Python script or any other program. A trace of PyTorch's profiler opens at once."
      onclick={() => bench.attempt(request('chooseProgram'))}
    >
      Choose…
    </button>
    <select
      class="clip"
      aria-label="Example program"
      data-help="Each has one fault. Add the argument mended to run it without."
      onchange={({ currentTarget }) => {
        bench.chooseProgram(examples.value?.[currentTarget.selectedIndex - 1]);
        currentTarget.selectedIndex = 0;
      }}
    >
      <option>Or an example…</option>
      {#each examples.value ?? [] as { path } (path)}<option>{path}</option>{/each}
    </select>
  </div>
  {#each fields as field (field.name)}
    <div class={{ wide: field.name === 'command' || field.name === 'folder' }}>
      <FieldRow
        {field}
        failure={bench.runFailure}
        value={program.values[field.name]}
        onchange={(value: string | boolean) => {
          program.set(field.name, value);
          bench.runFailure = undefined;
        }}
      />
    </div>
  {/each}
</CodeForm>

<style>
  .ways {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px;
    margin-bottom: 2px;
  }
  .wide :global(:is(label, input)) {
    grid-column: span 2;
  }
  .wide :global(input) {
    margin-top: -2px;
    font: 11.5px var(--mono);
  }
</style>
