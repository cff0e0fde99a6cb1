<!-- The chosen data, and the way to other data. -->
<script lang="ts">
  import { describeTypes, wholeShape } from '../data/describe-data';
  import Entry from '../sidebar/Entry.svelte';
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';
  import { request } from '../state/bridge';
  import Menu from '../widgets/Menu.svelte';

  const { bench }: { bench: Bench } = $props();
  const { file } = $derived(bench);
  const { files, recent } = $derived(bench.workspace);
  const closed = $derived(
    [...recent.entries()].filter(([, path]) => !files.some((each) => each.path === path)),
  );
</script>

<Menu id="files" side="left" attributes={{ class: 'file-opener' }}>
  {#snippet opener()}
    <strong class="clip">{file?.name ?? (files.length > 0 ? 'Choose data' : 'No data')}</strong>
    {#if file?.data}<span class="muted clip">{wholeShape(file.data)}</span>{/if}
    <span aria-hidden="true">▾</span>
  {/snippet}
  {#if files.length > 0}
    <section class="group" aria-label="Data">
      <h2>Open</h2>
      <ul>
        {#each files as { id, name, path, data, failure, onDisk } (id)}
          <Entry
            chosen={id === bench.fileId}
            isTabStop
            onchoose={() => bench.showFile(id)}
            removeLabel="Close {name}"
            onremove={() => bench.attempt(request('closeFile', id))}
          >
            <strong class="clip" title={path}>{name}</strong>
            {#if data}
              <span class="muted clip">
                {wholeShape(data)} · {describeTypes(data)}{onDisk === 'changed' ? ' · changed' : ''}
              </span>
            {:else}
              <span class={failure ? 'wrong' : 'muted'}>{onDisk === 'gone' ? 'Not found' : 'Not read'}</span>
            {/if}
          </Entry>
        {/each}
      </ul>
    </section>
  {/if}
  {#if bench.workspace.server?.status === 'connected'}
    <div class="group">
      <button onclick={() => obey(bench, { action: 'browse' })}>Open a file on the server…</button>
    </div>
  {/if}
  {#if closed.length > 0}
    <div class="group">
      <h2>Recent</h2>
      {#each closed.slice(0, 5) as [place, path] (path)}
        <button class="clip" title={path} onclick={() => obey(bench, { action: 'recent', place })}>
          {path.split(/[\\/]/).at(-1)}
        </button>
      {/each}
    </div>
  {/if}
  <div class="group">
    <h2>Examples</h2>
    {#each bench.catalogue.operations as { name, example } (name)}
      <button onclick={() => obey(bench, { action: 'example', operation: name })}>{example.title}</button>
    {/each}
  </div>
</Menu>

<style>
  :global(.file-opener) {
    display: flex;
    gap: 8px;
    align-items: center;
    min-width: 90px;
    max-width: 340px;
  }
  .muted {
    flex-shrink: 3;
  }
  .group {
    min-width: 260px;
  }
  .wrong {
    color: var(--danger);
  }
</style>
