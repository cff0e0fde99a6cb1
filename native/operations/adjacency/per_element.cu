// `full` and `triangular`: a grid-stride loop that takes one exact distance in each turn, and writes an int32
// matrix. `full` takes every element, so each distance twice. `triangular` takes each pair once and writes it
// to both halves, one of them uncoalesced. The float64 square root and division limit both.
#include "operations/adjacency/gpu_graph.h"
#include "operations/adjacency/triangle_index.h"
#include "runtime/cuda/grid.cuh"

namespace warpbench::adjacency {
namespace {

__global__ void fillEveryElement(const Rows rows, uint64_t begin, uint64_t end, int32_t* matrix) {
  for (uint64_t index = begin + gridThreadRank(); index < end; index += gridThreadCount()) {
    matrix[index] = rows.areAdjacent(static_cast<uint32_t>(index / rows.count),
                                     static_cast<uint32_t>(index % rows.count));
  }
}

__global__ void fillEveryPair(const Rows rows, uint64_t begin, uint64_t end, int32_t* matrix) {
  for (uint64_t index = begin + gridThreadRank(); index < end; index += gridThreadCount()) {
    const Cell cell = cellOfTriangle(index);
    const uint64_t row = cell.row + 1, column = cell.column;
    matrix[row * rows.count + column] = matrix[column * rows.count + row] =
        rows.areAdjacent(cell.column, cell.row + 1);
  }
  for (uint64_t row = gridThreadRank(); begin == 0 && row < rows.count; row += gridThreadCount())
    matrix[row * rows.count + row] = 0;
}

__global__ void packBits(const int32_t* matrix, uint32_t count, const Band band) {
  const uint64_t word = gridThreadRank() / warpLanes, row = band.firstRow + word / band.stride;
  if (row >= band.endRow) return;
  const uint64_t column = word % band.stride * 32 + threadIdx.x % warpLanes;
  const uint32_t bits = __ballot_sync(allLanes, column < count && matrix[row * count + column] != 0);
  if (threadIdx.x % warpLanes == 0) band.words[word] = bits;
}

template <bool isFull>
uint64_t turnsOf(const Problem& problem) {
  return isFull ? uint64_t{problem.rows.count} * problem.rows.count : problem.pairCount();
}

template <bool isFull>
Kernel mainKernel(const Bundle& request, const GpuTarget& target) {
  const Problem problem(request);
  const void* function = reinterpret_cast<const void*>(isFull ? fillEveryElement : fillEveryPair);
  const Extent threads = target.threadsOr(256);
  const uint64_t blocks = std::min(divideUp(turnsOf<isFull>(problem), threads.count()),
                                   8 * target.residentBlocks(function, threads));
  return {isFull ? "fill every element" : "fill every pair",
          function,
          {target.blocksOr(blocks), threads},
          problem.declared()};
}

template <bool isFull>
Bundle runPerElement(const Bundle& request, const Kernel& kernel, GpuRun& run) {
  const Problem problem(request);
  const Rows rows = sendRows(request, problem, run);
  const uint64_t elements = uint64_t{rows.count} * rows.count, turns = turnsOf<isFull>(problem);
  checkMatrixFits(problem, elements * sizeof(int32_t), run.spareBytes(), deviceMemory);
  int32_t* matrix = run.allocate<int32_t>("int32 matrix", elements);
  const uint64_t threads = std::min<uint64_t>(kernel.geometry.totalThreads(), 1 << 16);
  // A single row has no pair, but still has its diagonal.
  run.inSlices(std::max<uint64_t>(turns, 1), threads * divideUp(1 << 16, problem.operationsPerPair()),
               [&](uint64_t begin, uint64_t end) {
                 const double share = static_cast<double>(end - begin) / std::max<uint64_t>(turns, 1);
                 const Work work{
                     static_cast<uint64_t>(share * (problem.inputBytes() + elements * sizeof(int32_t))),
                     static_cast<uint64_t>(share * problem.pairCount() * problem.operationsPerPair())};
                 run.launch(kernel, work, rows, begin, std::min(end, turns), matrix);
               });
  const auto pack = [&](const Band& band) {
    const uint64_t words = (band.endRow - band.firstRow) * band.stride;
    run.launch(kernelCovering("pack bits", packBits, words * 32, 4), {words * 33 * 4, 0},
               static_cast<const int32_t*>(matrix), rows.count, band);
  };
  return collectBands(problem, rows, rows.count, pack, run);
}

}  // namespace

GpuVariant fullVariant() { return {mainKernel<true>, runPerElement<true>}; }
GpuVariant triangularVariant() { return {mainKernel<false>, runPerElement<false>}; }

}  // namespace warpbench::adjacency
