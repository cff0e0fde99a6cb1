<script lang="ts">
  import ImportDialog from '../data/ImportDialog.svelte';
  import OperationPanel from '../operation/OperationPanel.svelte';
  import Sidebar from '../sidebar/Sidebar.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import MainPanel from './MainPanel.svelte';
  import StatusBar from './StatusBar.svelte';

  const { bench }: { bench: Bench } = $props();
  let dragging = $state(false);

  const importing = $derived(bench.workspace.files.filter(({ id }) => id === bench.importing));
  $effect(() => {
    void request('saveForm', bench.savedForm);
  });

  function onpaste(event: ClipboardEvent): void {
    if (event.target instanceof HTMLInputElement || bench.importing !== undefined) return;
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
  {ondragover}
  {ondrop}
  {onpaste}
  ondragleave={({ relatedTarget }) => (dragging &&= relatedTarget !== null)}
/>

<div class={['app', { dragging }]}>
  <Sidebar {bench} />
  <OperationPanel {bench} />
  <MainPanel {bench} />
  <StatusBar {bench} />
</div>
{#each importing as file (file.id)}<ImportDialog {bench} {file} />{/each}

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) 28px / 236px 272px minmax(0, 1fr);
    height: 100vh;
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
