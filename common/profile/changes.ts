// The smallest edit that answers each finding about a user's code.
import type { Change } from '../lab/finding';
import type { Place, Profile } from '../records/profile';
import { codeOf, textAt, textOfFile } from './source-lines';

const change = (advice: string, before: string[], after: string[]): Change => ({
  advice,
  before: before.join('\n'),
  after: after.join('\n'),
});

export const changes = {
  contiguousReads: change(
    'Let threadIdx.x index the contiguous dimension. For an array of structs, keep each field in an array of its own.',
    ['int row = blockIdx.x * blockDim.x + threadIdx.x;', 'x = data[row * columns + column];'],
    ['int column = blockIdx.x * blockDim.x + threadIdx.x;', 'x = data[row * columns + column];'],
  ),
  sortedGather: change(
    'Order the work so that neighbouring threads use neighbouring addresses, or give each warp one contiguous piece.',
    ['for (int i = start[thread]; i < end[thread]; i++)', '  sum += data[i];'],
    ['for (int i = start[warp] + lane; i < end[warp]; i += 32)', '  sum += data[i];'],
  ),
  contiguousWrites: change(
    'Let threadIdx.x index the contiguous dimension of the output. If the reads need the other one, turn a tile in shared memory.',
    ['out[x * rows + y] = in[y * columns + x];'],
    [
      'tile[threadIdx.y][threadIdx.x] = in[y * columns + x];',
      '__syncthreads();',
      'out[(x0 + threadIdx.y) * rows + y0 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];',
    ],
  ),
  neighbouringWords: change(
    'Let neighbouring threads use neighbouring words, or make the stride between them odd.',
    ['sums[2 * step * t] += sums[2 * step * t + step];'],
    ['sums[t] += sums[t + half];'],
  ),
  packedLanes: change(
    'Give the work to neighbouring threads, so that a warp is either all busy or all idle. Within one warp, sum by __shfl_down_sync.',
    ['if (t % (2 * step) == 0) sums[t] += sums[t + step];'],
    ['if (t < half) sums[t] += sums[t + half];'],
  ),
  sumFirst: change(
    'Add up within the thread and the warp first, and let one lane do the atomic.',
    ['atomicAdd(total, x);'],
    [
      'for (int step = 16; step > 0; step /= 2) x += __shfl_down_sync(~0u, x, step);',
      'if (threadIdx.x % 32 == 0) atomicAdd(total, x);',
    ],
  ),
  countInBlock: change(
    "If they update a few thousand counters or fewer, count in shared memory first, and add each block's totals once.",
    ['atomicAdd(&counts[bin], 1);'],
    [
      'atomicAdd(&inBlock[bin], 1);  // __shared__, and set to zero first.',
      '__syncthreads();',
      'for (int b = threadIdx.x; b < bins; b += blockDim.x) atomicAdd(&counts[b], inBlock[b]);',
    ],
  ),
  smallAngles: change(
    'Keep the angle small, or give it in half turns to sinpif and cospif, which are quick for any size.',
    ['y = sinf(2 * pi * turns);'],
    ['y = sinpif(2 * turns);'],
  ),
  constantIndices: change(
    'Index the array only by constants, as in an unrolled loop, so that it can lie in registers. Or move it to shared memory.',
    ['counts[bin]++;'],
    ['#pragma unroll', 'for (int b = 0; b < bins; b++) counts[b] += b == bin;'],
  ),
  noHeap: change(
    'Use an array of fixed size, or give each thread its part of one buffer from cudaMalloc.',
    ['float* work = new float[size];'],
    ['float work[maxSize];'],
  ),
  moreRegisters: change(
    'Allow it more registers, with a looser __launch_bounds__ or -maxrregcount, or keep fewer values alive at once.',
    ['__global__ void __launch_bounds__(1024, 2) kernel(…)'],
    ['__global__ void __launch_bounds__(256) kernel(…)'],
  ),
  floatConstants: change(
    'Write constants with an f, and call the float functions, such as sqrtf.',
    ['y = 0.5 * x;'],
    ['y = 0.5f * x;'],
  ),
  moreBlocks: change(
    'Split the work among more blocks, several for each multiprocessor.',
    ['kernel<<<1, 256>>>(…);', 'for (int i = threadIdx.x; i < n; i += blockDim.x)'],
    [
      'kernel<<<(n + 255) / 256, 256>>>(…);',
      'for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)',
    ],
  ),
  oneCopy: change(
    'Gather the pieces and copy them once, or keep the values on the GPU until the loop ends.',
    ['for (int row = 0; row < rows; row++)', '  cudaMemcpy(to + row * n, from + row * n, rowBytes, kind);'],
    ['cudaMemcpy(to, from, rows * rowBytes, kind);'],
  ),
  pinned: change(
    'Allocate the host buffer pinned. In PyTorch, call pin_memory() on the tensor, once.',
    ['float* host = new float[n];'],
    ['float* host;', 'cudaMallocHost(&host, n * sizeof(float));'],
  ),
  waitOnce: change(
    'Wait once, after the loop: a stream keeps its work in order. In PyTorch, item(), cpu() and printing a tensor all wait.',
    ['for (…) {', '  step<<<blocks, threads>>>(…);', '  cudaDeviceSynchronize();', '}'],
    ['for (…) step<<<blocks, threads>>>(…);', 'cudaDeviceSynchronize();'],
  ),
  fewerLaunches: change(
    'Do more in each launch, or replay the launches as a CUDA graph.',
    ['for (int item = 0; item < items; item++) kernel<<<blocks, threads>>>(data, item);'],
    ['kernel<<<dim3(blocks, items), threads>>>(data);  // The item is blockIdx.y.'],
  ),
  batch: change(
    'Give the GPU many such problems in one launch, or do this one on the CPU.',
    ['kernel<<<1, 256>>>(problem);'],
    ['kernel<<<problemCount, 256>>>(problems);'],
  ),
};

export function wholeWarps(threads: number, whole: number): Change {
  const launch = (size: number): string =>
    `kernel<<<(n + ${String(size - 1)}) / ${String(size)}, ${String(size)}>>>(…);`;
  return change(
    `Launch a multiple of 32 threads, such as ${String(whole)}.`,
    [launch(threads)],
    [launch(whole)],
  );
}

/** If the line goes down a column of a shared array, that array's declaration with a longer row. */
export function paddedRows(profile: Profile, place: Place): Change | undefined {
  const used = codeOf(textAt(profile, place) ?? '');
  const above = textOfFile(profile, place.file)?.split('\n', place.line) ?? [];
  for (const line of above.reverse()) {
    const [, start, name, width] =
      /^\s*(__shared__\b.*?\b(\w+)(?:\[[^\]]+\])+)\[([\w ]+)\]\s*;/.exec(line) ?? [];
    // With threadIdx.x in the last index, the rows' length is not the cause.
    if (
      name &&
      new RegExp(`\\b${name}(\\[[^\\]]*\\])+\\[(?![^\\]]*threadIdx\\.x)[^\\]]*\\](?!\\[)`).test(used)
    )
      return {
        advice: 'Pad each row by one element, so that a column is spread over the banks.',
        before: `${start ?? ''}[${width ?? ''}];`,
        after: `${start ?? ''}[${width ?? ''} + 1];`,
        isOwnCode: true,
      };
  }
  return undefined;
}

/** The line with an f on each of its double constants, if it has any. */
export function suffixedConstants(profile: Profile, place: Place): Change | undefined {
  const before = codeOf(textAt(profile, place) ?? '').trim();
  const after = before.replace(/(?<![\w.])((\d+\.\d*|\.\d+)(e[+-]?\d+)?|\d+e[+-]?\d+)(?![\w.])/gi, '$1f');
  return after === before ? undefined : { ...changes.floatConstants, before, after, isOwnCode: true };
}

/** The kernel's lines that work out its two indices, with x and y swapped. It must have one for each. */
export function swappedAxes(profile: Profile, start: Place, place: Place): Change | undefined {
  if (start.file !== place.file) return undefined;
  const body = codeOf(textOfFile(profile, place.file) ?? '')
    .split('\n')
    .slice(start.line - 1, place.line);
  const [withX, withY] = [/\bthreadIdx\.x\b/, /\bthreadIdx\.y\b/].map((name) =>
    body.filter((line) => name.test(line)),
  );
  if (withX?.length !== 1 || withY?.length !== 1) return undefined;
  const axes = /\b(threadIdx|blockIdx|blockDim|gridDim)\.([xy])\b/g;
  const before = body
    .filter((line) => line.match(axes))
    .map((line) => line.trim())
    .join('\n');
  return {
    advice:
      'Swap x and y, so that threadIdx.x indexes the contiguous dimension. If the grid is not square, swap its sides too.',
    before,
    after: before.replace(axes, (_, name: string, axis: string) => `${name}.${axis === 'x' ? 'y' : 'x'}`),
    isOwnCode: true,
  };
}
