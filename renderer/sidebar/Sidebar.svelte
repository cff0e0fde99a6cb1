<script lang="ts">
  import { studyTitles } from '../../common/lab/study-view';
  import { formatBytes, formatShape } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import Entry from './Entry.svelte';
  import RunEntry from './RunEntry.svelte';

  const { bench }: { bench: Bench } = $props();
  const { memory, disk } = $derived(bench.workspace.usage);
</script>

<aside>
  <section aria-label="Data">
    <header>
      <h2>Data</h2>
      <button
        class="quiet"
        title="Ctrl+O"
        onclick={() => {
          bench.obey({ action: 'open' });
        }}
      >
        Open…
      </button>
    </header>
    <ul>
      {#each bench.workspace.files as { id, name, path, data, failure, onDisk } (id)}
        <Entry
          chosen={id === bench.fileId}
          onchoose={() => {
            bench.showFile(id);
          }}
          removeLabel="Close {name}"
          onremove={() => {
            bench.attempt(request('closeFile', id));
          }}
        >
          <strong class="clip" title={path}>{name}</strong>
          {#if data}
            <span class="muted clip">
              {formatShape(data.shape)} · {data.dtype}{onDisk === 'changed' ? ' · changed' : ''}
            </span>
          {:else}
            <span class={failure ? 'wrong' : 'muted'}>{onDisk === 'gone' ? 'Not found' : 'Not read'}</span>
          {/if}
        </Entry>
      {:else}
        <li class="muted empty">Nothing is open.</li>
      {/each}
    </ul>
  </section>

  {#if bench.workspace.studies.length > 0}
    <section aria-label="Studies">
      <header><h2>Studies</h2></header>
      <ul>
        {#each bench.workspace.studies.toReversed() as { id, study, operation, subject } (id)}
          <Entry
            chosen={id === bench.study?.id}
            onchoose={() => {
              bench.showStudy(id);
            }}
            removeLabel="Remove study {id}"
            onremove={() => {
              bench.attempt(request('removeStudy', id));
            }}
          >
            <span class="clip">
              <strong>{studyTitles[study]}</strong> <span class="muted">{operation}</span>
            </span>
            <span class="muted clip" title={subject}>{subject}</span>
          </Entry>
        {/each}
      </ul>
    </section>
  {/if}

  <section aria-label="Runs">
    <header><h2>Runs</h2></header>
    <ul>
      {#each bench.workspace.runs.toReversed() as run (run.id)}
        <RunEntry {bench} {run} />
      {:else}
        <li class="muted empty">No runs yet.</li>
      {/each}
    </ul>
    {#if bench.workspace.runs.length > 0}
      <p
        class="muted usage"
        title="Past the first limit the oldest runs keep only a preview. Past the second, the oldest unnamed runs are removed."
      >
        <span>In memory</span><span>{formatBytes(memory.used)} of {formatBytes(memory.most)}</span>
        <span>On disk</span><span>{formatBytes(disk.used)} of {formatBytes(disk.most)}</span>
      </p>
    {/if}
  </section>
</aside>

<style>
  aside {
    display: grid;
    grid-template: fit-content(40%) minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  aside:has(> :nth-child(3)) {
    grid-template-rows: fit-content(30%) fit-content(30%) minmax(0, 1fr);
  }
  section {
    display: flex;
    flex-direction: column;
    min-height: 110px;
  }
  section + section {
    border-top: 1px solid var(--line);
  }
  header {
    display: flex;
    flex: 0 0 38px;
    align-items: center;
    justify-content: space-between;
    padding: 2px 6px 0 12px;
  }
  ul {
    overflow-y: auto;
  }
  .empty {
    padding: 4px 12px;
  }
  .usage {
    display: grid;
    grid-template-columns: auto auto;
    justify-content: space-between;
    margin-top: auto;
    padding: 6px 12px;
    border-top: 1px solid var(--line);
    font-size: 11.5px;
  }
  .usage :nth-child(even) {
    text-align: right;
  }
  .wrong {
    color: var(--danger);
  }
</style>
