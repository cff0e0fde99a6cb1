<!-- Where a run happens: the back end, and the server that it may be on. -->
<script lang="ts">
  import type { Bench } from '../state/bench.svelte';
  import { obey } from '../state/menu-commands';
  import Menu from '../widgets/Menu.svelte';

  const { bench }: { bench: Bench } = $props();
  const { values } = $derived(bench.form);
  const { devices, server } = $derived(bench.workspace);
  const gpu = $derived(
    devices?.gpus
      .find(({ index, problem }) => (values.device ? String(index) === values.device : !problem))
      ?.name.replace(/^NVIDIA (GeForce )?/, ''),
  );
  // A user's own code has no CPU back end.
  const isOwnCode = $derived(bench.isOwnCode);
  const backends = $derived(
    isOwnCode ? { auto: gpu ?? 'No GPU' } : { auto: `Auto: ${gpu ?? 'CPU'}`, cuda: gpu ?? 'GPU', cpu: 'CPU' },
  );
  const backend = $derived(isOwnCode ? 'auto' : String(values.backend ?? 'auto'));

  function choose(list: HTMLSelectElement): void {
    if (list.value === 'connect') {
      list.value = backend;
      obey(bench, { action: 'connect' });
    } else if (!isOwnCode) bench.set('backend', list.value);
  }
</script>

<select
  class="clip"
  aria-label="Back end"
  value={backend}
  onchange={({ currentTarget }) => choose(currentTarget)}
>
  {#each Object.entries(backends) as [value, label] (value)}<option {value}>{label}</option>{/each}
  <hr />
  <option value="connect">Connect to a server…</option>
</select>
{#if server?.status === 'connected'}
  <Menu id="server" side="left" attributes={{ class: 'clip server-opener' }}>
    {#snippet opener()}on {server.host} ▾{/snippet}
    <div class="group">
      <button onclick={() => obey(bench, { action: 'browse' })}>Open a file on the server…</button>
      <button onclick={() => bench.attempt(bench.disconnect())}>Disconnect</button>
    </div>
  </Menu>
{/if}

<style>
  select {
    field-sizing: content;
    min-width: 100px;
    max-width: 190px;
  }
  :global(button.server-opener) {
    min-width: 60px;
    max-width: 170px;
    border-color: var(--accent);
    background: var(--chosen);
  }
</style>
