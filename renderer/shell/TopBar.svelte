<!-- The question in one line: which data, which operation, where, and Run. -->
<script lang="ts">
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';
  import { onSingleClick } from '../widgets/clicks';
  import Menu from '../widgets/Menu.svelte';
  import DeviceList from './DeviceList.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import FileMenu from './FileMenu.svelte';

  const { bench }: { bench: Bench } = $props();
  const { form, layout } = $derived(bench);
  const ownCodes = {
    kernel: {
      value: 'kernel',
      help: 'Checks, times and profiles a kernel of your own.',
      runHelp: 'Builds, checks and times the kernel',
    },
    program: {
      value: 'profile',
      help: 'Profiles a CUDA program of your own.',
      runHelp: 'Profiles the program',
    },
  };
  const ownCode = $derived(bench.subject === 'operation' ? undefined : ownCodes[bench.subject]);
</script>

<header>
  <h1>Warpbench</h1>
  <button
    class="fold"
    aria-label="Side panel"
    aria-expanded={!layout.isSideFolded}
    data-help="Shows or folds the settings and the runs. Ctrl+B"
    onclick={() => obey(bench, { action: 'fold' })}
  >
    <svg viewBox="0 0 16 14" aria-hidden="true">
      <rect x="0.5" y="0.5" width="15" height="13" rx="2" />
      <rect x="0.5" y="0.5" width="5" height="13" rx="1" class={{ filled: !layout.isSideFolded }} />
    </svg>
  </button>
  <FileMenu {bench} />
  <button data-help="Opens data, or a run record. Ctrl+O" onclick={() => obey(bench, { action: 'open' })}>
    Open…
  </button>
  <i></i>
  <select
    aria-label="Operation"
    data-help={ownCode?.help ?? form.operation?.help}
    value={ownCode?.value ?? form.operationName}
    onchange={({ currentTarget: { value } }) => {
      if (value === 'profile') bench.chooseProgram();
      else if (value === 'kernel') bench.chooseKernel();
      else [form.operationName, bench.subject] = [value, 'operation'];
    }}
  >
    {#each bench.catalogue.operations as { name, title } (name)}<option value={name}>{title}</option>{/each}
    <option value="kernel">Your kernel</option>
    <option value="profile">Your program</option>
  </select>
  <DeviceList {bench} />
  <!-- Not `disabled` while it runs, which would take the keyboard's focus away. -->
  <button
    class="primary run"
    disabled={!bench.hasSubject}
    aria-disabled={!bench.hasSubject || bench.isBusy}
    data-help="{ownCode?.runHelp ??
      'Runs the operation on this data'}, with the settings on the left. Ctrl+Enter"
    onclick={onSingleClick(() => bench.start())}
  >
    Run
  </button>
  <span></span>
  <button
    disabled={!bench.run || (bench.run.operation === 'profile' && !bench.run.program && !bench.run.isKernel)}
    aria-disabled={!bench.run || bench.isBusy}
    data-help="Repeats the selected run, with its own data and settings."
    onclick={onSingleClick(() => bench.repeat())}
  >
    Run again
  </button>
  <ExportMenu exporter={bench.exporter} />
  <Menu id="help">
    {#snippet opener()}Help ▾{/snippet}
    <div class="group"><button onclick={() => obey(bench, { action: 'manual' })}>Manual</button></div>
    <div class="group">
      <h2>Guided tours</h2>
      {#each bench.catalogue.operations as { name, example } (name)}
        <button onclick={() => obey(bench, { action: 'tour', operation: name })}>{example.title}</button>
      {/each}
    </div>
  </Menu>
</header>

<style>
  header {
    display: flex;
    gap: 6px;
    align-items: center;
    padding: 0 10px 0 6px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }
  /* For screen readers. The title bar shows it to the eye. */
  h1 {
    position: absolute;
    clip-path: inset(50%);
  }
  span {
    flex: 1;
  }
  i {
    height: 20px;
    margin: 0 2px;
    border-left: 1px solid var(--edge);
  }
  .run {
    padding: 0 22px;
  }
  .fold {
    display: grid;
    place-content: center;
    padding: 0 5px;
    border-color: transparent;
    background: none;
  }
  svg {
    width: 16px;
    fill: none;
    stroke: var(--muted);
  }
  .filled {
    fill: var(--muted);
  }
</style>
