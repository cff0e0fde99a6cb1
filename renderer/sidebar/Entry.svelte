<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    chosen: boolean;
    onchoose: () => void;
    removeLabel: string;
    onremove: () => void;
    rename?: { label: string; start: () => void };
    children: Snippet;
  }
  const { chosen, onchoose, removeLabel, onremove, rename, children }: Props = $props();
</script>

<li class={{ chosen }}>
  <button class="body" aria-current={chosen} onclick={onchoose}>{@render children()}</button>
  <div>
    <button class="quiet" aria-label={removeLabel} title={removeLabel} onclick={onremove}>×</button>
    {#if rename}<button class="quiet" aria-label={rename.label} title={rename.label} onclick={rename.start}>
        ✎
      </button>{/if}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    padding-right: 2px;
  }
  .chosen {
    background: var(--chosen);
    box-shadow: inset 3px 0 var(--accent);
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    height: auto;
    padding: 6px 0 6px 12px;
    border: 0;
    background: none;
    text-align: left;
  }
  .body > :global(:not(:first-child)) {
    font-size: 11.5px;
  }
  div {
    display: grid;
    align-content: start;
    margin-top: 4px;
    opacity: 0;
  }
  div button {
    padding: 0 4px;
    color: var(--muted);
  }
  li:hover div,
  li:focus-within div {
    opacity: 1;
  }
</style>
