<script lang="ts">
  import { Pane, PaneGroup } from 'paneforge';
  import { untrack } from 'svelte';
  import { loadPlotly } from '../charts/plotly';
  import ImportDialog from '../data/ImportDialog.svelte';
  import Tooltip from '../help/Tooltip.svelte';
  import KernelSettings from '../kernel/KernelSettings.svelte';
  import SettingsForm from '../operation/SettingsForm.svelte';
  import ConnectDialog from '../server/ConnectDialog.svelte';
  import ServerFiles from '../server/ServerFiles.svelte';
  import ProgramForm from '../profile/ProgramForm.svelte';
  import History from '../sidebar/History.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import Splitter from '../widgets/Splitter.svelte';
  import MainPanel from './MainPanel.svelte';
  import StatusBar from './StatusBar.svelte';
  import TopBar from './TopBar.svelte';

  const { bench }: { bench: Bench } = $props();
  const { layout } = $derived(bench);
  let dragging = $state(false);
  let width = $state(innerWidth);

  // In percent. The side panel needs about 220 pixels, and never takes over a quarter.
  const mostSide = 25;
  const leastSide = $derived(Math.min(mostSide, Math.round(22_000 / width)));

  const importing = $derived(bench.workspace.files.filter(({ id }) => id === bench.importing));
  $effect(() => {
    void request('saveForm', bench.savedForm);
  });
  $effect(() => {
    void request('saveLayout', $state.snapshot(layout));
  });
  // Reading a long trace leaves the page idle, and its timeline comes next.
  $effect(() => {
    if (/\.json(\.gz)?$/i.test(bench.workspace.activity?.subject ?? '')) void loadPlotly();
  });

  function onpaste(event: ClipboardEvent): void {
    const isInText = event.target instanceof Element && event.target.closest('input, textarea, .cm-editor');
    if (isInText || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData('text/plain') ?? '';
    // A spreadsheet also puts a picture of its cells there, which arrives as a file.
    if (files.length > 0 && text === '') bench.openDropped(files);
    else bench.attempt(request('paste', text));
  }

  function ondragover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    dragging = true;
  }

  function ondrop(event: DragEvent): void {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    dragging = false;
    bench.openDropped([...event.dataTransfer.files]);
  }
</script>

<svelte:window
  bind:innerWidth={width}
  {ondragover}
  {ondrop}
  {onpaste}
  ondragleave={({ relatedTarget }) => (dragging &&= relatedTarget !== null)}
/>

<div class={['app', { dragging }]}>
  <TopBar {bench} />
  <PaneGroup direction="horizontal" keyboardResizeBy={1}>
    {#if !layout.isSideFolded}
      <Pane
        order={1}
        defaultSize={untrack(() => layout.sideSize)}
        minSize={leastSide}
        maxSize={mostSide}
        onResize={(size: number) => (layout.sideSize = Math.min(size, mostSide))}
      >
        <aside aria-label="Side panel">
          <PaneGroup direction="vertical" keyboardResizeBy={5}>
            <Pane
              defaultSize={untrack(() => layout.settingsSize)}
              minSize={20}
              onResize={(size: number) => (layout.settingsSize = size)}
            >
              {#if bench.subject === 'kernel'}<KernelSettings
                  {bench}
                />{:else if bench.subject === 'program'}<ProgramForm {bench} />{:else}<SettingsForm
                  {bench}
                />{/if}
            </Pane>
            <Splitter label="Height of the settings" />
            <Pane minSize={12}><History {bench} /></Pane>
          </PaneGroup>
        </aside>
      </Pane>
      <div class="edge" role="region" aria-label="Edge of the side panel">
        <Splitter label="Width of the side panel" />
      </div>
    {/if}
    <Pane order={2}><MainPanel {bench} /></Pane>
  </PaneGroup>
  <StatusBar {bench} />
</div>
{#each importing as file (file.id)}<ImportDialog {bench} {file} />{/each}
{#if bench.serverDialog === 'connect'}<ConnectDialog {bench} />{/if}
{#if bench.serverDialog === 'browse'}<ServerFiles {bench} />{/if}
{#if bench.manualPage !== undefined}
  {#await import('../help/Manual.svelte') then { default: Manual }}<Manual {bench} />{/await}
{/if}
<Tooltip />

<style>
  .app {
    display: grid;
    grid-template: 40px minmax(0, 1fr) 26px / minmax(0, 1fr);
    height: 100vh;
  }
  aside {
    height: 100%;
    background: var(--panel);
  }
  .edge {
    display: flex;
  }
  .dragging::after {
    content: '';
    position: fixed;
    inset: 4px;
    z-index: 10;
    border: 2px dashed var(--accent);
    border-radius: 6px;
    background: color-mix(in srgb, var(--accent) 8%, transparent);
    pointer-events: none;
  }
</style>
