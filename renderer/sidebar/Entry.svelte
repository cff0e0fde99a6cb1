<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    chosen: boolean;
    onchoose: () => void;
    removeLabel: string;
    onremove: () => void;
    children: Snippet;
  }
  const { chosen, onchoose, removeLabel, onremove, children }: Props = $props();
</script>

<li class={{ chosen }}>
  <button class="body" aria-current={chosen} onclick={onchoose}>{@render children()}</button>
  <button class="quiet remove" aria-label={removeLabel} title={removeLabel} onclick={onremove}>×</button>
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
  .remove {
    margin-top: 4px;
    padding: 0 4px;
    color: var(--muted);
    opacity: 0;
  }
  li:hover .remove,
  li:focus-within .remove {
    opacity: 1;
  }
</style>
