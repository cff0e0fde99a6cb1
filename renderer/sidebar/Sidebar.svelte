<script lang="ts">
  import { studyTitles } from '../../common/lab/study-view';
  import { formatDuration, formatShape } from '../../common/units';
  import type { Bench } from '../state/bench.svelte';
  import { request } from '../state/bridge';
  import Entry from './Entry.svelte';

  const { bench }: { bench: Bench } = $props();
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
      {#each bench.workspace.files as { id, name, path, data } (id)}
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
            <span class="muted clip">{formatShape(data.shape)} · {data.dtype}</span>
          {:else}
            <span class="wrong">Not read</span>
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
        <Entry
          chosen={run.id === bench.runId}
          onchoose={() => {
            bench.showRun(run.id);
          }}
          removeLabel="Remove run {run.id}"
          onremove={() => {
            bench.attempt(request('removeRun', run.id));
          }}
        >
          <span class="ends">
            <span class="clip"><span class="muted">{run.id}</span> <strong>{run.variant}</strong></span>
            <span title="Wall time">{formatDuration(run.totals.wallMs)}</span>
          </span>
          <span class="ends muted">
            <span class="clip">{run.operation} · {run.backend === 'cpu' ? 'CPU' : 'GPU'}</span>
            {#if run.backend === 'cuda'}<span>kernel {formatDuration(run.totals.kernelMs)}</span>{/if}
          </span>
          <span class="muted clip" title={run.deviceName}>
            {run.origin === 'here' ? run.dataName : `Recorded: ${run.deviceName.replace(/^NVIDIA /, '')}`}
          </span>
          {#if run.verified === 'failed'}<span class="wrong">Verification failed</span>{/if}
        </Entry>
      {:else}
        <li class="muted empty">No runs yet.</li>
      {/each}
    </ul>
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
  .ends {
    display: flex;
    gap: 6px;
    justify-content: space-between;
  }
  .wrong {
    color: var(--danger);
  }
</style>
