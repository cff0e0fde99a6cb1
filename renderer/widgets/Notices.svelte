<script lang="ts">
  const { notices }: { notices: string[] } = $props();
</script>

{#if notices.length > 0}
  <ul class="notice">
    {#each notices as notice, index (index)}<li>{notice}</li>{/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    gap: 2px;
  }
</style>
