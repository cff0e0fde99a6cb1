<script lang="ts">
  import { countOf, formatBytes, formatShare } from '../../common/units';
  import type { GpuKernel } from '../../main/core/native-types';

  const { kernel }: { kernel: GpuKernel } = $props();
  const { occupancy, blocksPerMultiprocessor, registers, sharedBytes } = $derived(kernel);
</script>

<div
  class="occupancy"
  title="Theoretical occupancy: the share of a multiprocessor's threads that this kernel can keep resident."
>
  <span>Occupancy</span>
  <span class="gauge">
    <span class="track"><span style:width="{occupancy * 100}%"></span></span><output aria-label="Occupancy">
      {formatShare(occupancy)}
    </output>
  </span>
  <p class="muted">
    {countOf(blocksPerMultiprocessor, 'block')} on each multiprocessor, {countOf(registers, 'register')}, {formatBytes(
      sharedBytes,
    )} shared
  </p>
</div>

<style>
  .occupancy {
    display: grid;
    grid-template-columns: 104px 1fr;
    gap: 2px 6px;
    padding-top: 3px;
  }
  .occupancy p {
    grid-column: span 2;
    font-size: 11.5px;
  }
  .gauge {
    display: flex;
    gap: 8px;
    align-items: center;
  }
  .track {
    display: flex;
    flex: 1;
    height: 6px;
    background: var(--line);
  }
  .track span {
    background: var(--accent);
  }
</style>
