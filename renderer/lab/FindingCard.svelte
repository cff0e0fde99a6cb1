<script lang="ts">
  import type { Snippet } from 'svelte';
  import { describeCost } from '../../common/lab/advice';
  import type { Finding } from '../../common/lab/finding';
  import Explained from '../help/Explained.svelte';

  /** `children` go at the end of its first line. */
  const { finding, children }: { finding: Finding; children?: Snippet } = $props();
  const { change, isError } = $derived(finding);
</script>

<div class={['finding', { good: finding.costMs === 0 && !isError, wrong: isError }]}>
  <div class="head">
    <h3><Explained text={finding.title} /></h3>
    <span class="muted cost" data-help="Inferred. Findings overlap, so their costs do not add up.">
      {describeCost(finding)}
    </span>
    {@render children?.()}
  </div>
  {#each finding.evidence as [source, text], index (index)}<p>
      <span class="source"><Explained text={source} /></span><span><Explained {text} /></span>
    </p>{/each}
  {#if change}
    <p>
      <span class="source">try</span><span>{change.advice}{change.isOwnCode ? '' : ' For example:'}</span>
    </p>
    <div class="change">
      {#each change.before.split('\n') as line, at (at)}<del>
          {line}
        </del>{/each}{#each change.after.split('\n') as line, at (at)}<ins>{line}</ins>{/each}
    </div>
  {/if}
</div>

<style>
  .finding {
    padding: 6px 10px 8px;
    border: 1px solid var(--line);
    border-left: 3px solid var(--kernel);
    border-radius: 4px;
    overflow-wrap: anywhere;
  }
  .good {
    border-left-color: var(--copyOut);
  }
  .wrong {
    border-left-color: var(--danger);
  }
  .head {
    display: flex;
    gap: 10px;
    align-items: center;
    min-height: 28px;
  }
  .cost {
    margin-right: auto;
    white-space: nowrap;
  }
  h3 {
    font-size: 13px;
  }
  p {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
  }
  .change {
    margin: 4px 0 0 66px;
  }
</style>
