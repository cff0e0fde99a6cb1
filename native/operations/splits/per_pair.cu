// `per-thread` and `per-block`: each pair of feature and threshold scans all rows into a summary of its own.
// In the first a thread does that, and waits for each scattered write to its summary. In the second a block
// does, with the summary in shared memory, and reading the input once for each pair limits it.
#include "operations/splits/gpu_pieces.h"
#include "runtime/cuda/grid.cuh"

namespace warpbench::splits {
namespace {

enum Side { left, right, missing, sides };

struct Pair {
  double threshold;
  Feature feature;
  int64_t cell;
};

// For each pair, bucket and side.
struct Summaries {
  const Pair* pairs;
  uint64_t count;
  unsigned long long* counts;
  double* sums;
};

__device__ Side sideOf(const Piece& piece, uint32_t row, const Pair& pair) {
  const double value = piece.data.number(row, pair.feature.column);
  return isnan(value) ? missing : value < pair.threshold ? left : right;
}

__global__ void scanPerThread(const Piece piece, const Summaries summaries, uint32_t) {
  for (uint64_t index = gridThreadRank(); index < summaries.count; index += gridThreadCount()) {
    const Pair pair = summaries.pairs[index];
    for (uint32_t row = 0; row < piece.rows; ++row) {
      const uint32_t bucket = piece[row].bucket;
      if (bucket == piece.buckets) continue;
      const uint64_t at = (index * piece.buckets + bucket) * sides + sideOf(piece, row, pair);
      ++summaries.counts[at];
      if (summaries.sums) summaries.sums[at] += piece.data.amount(row, piece.valueColumn);
    }
  }
}

// When the summary does not fit, the block scans again for each `window` of buckets.
__global__ void scanPerBlock(const Piece piece, const Summaries summaries, uint32_t window) {
  double* sums = sharedArray<double>();
  uint32_t* counts = reinterpret_cast<uint32_t*>(sums + (summaries.sums ? window * sides : 0));
  for (uint64_t index = blockRank(); index < summaries.count; index += blockCount()) {
    const Pair pair = summaries.pairs[index];
    for (uint32_t first = 0; first < piece.buckets; first += window) {
      const uint32_t held = min(window, piece.buckets - first);
      for (uint32_t at = threadRank(); at < held * sides; at += threadCount()) {
        counts[at] = 0;
        if (summaries.sums) sums[at] = 0;
      }
      __syncthreads();
      for (uint32_t row = threadRank(); row < piece.rows; row += threadCount()) {
        const uint32_t place = piece[row].bucket - first;
        if (place >= held) continue;
        const uint32_t at = place * sides + sideOf(piece, row, pair);
        atomicAdd(counts + at, 1);
        if (summaries.sums) atomicAdd(sums + at, piece.data.amount(row, piece.valueColumn));
      }
      __syncthreads();
      const uint64_t base = (index * piece.buckets + first) * sides;
      for (uint32_t at = threadRank(); at < held * sides; at += threadCount()) {
        summaries.counts[base + at] += counts[at];
        if (summaries.sums) summaries.sums[base + at] += sums[at];
      }
    }
  }
}

__global__ void collectSummaries(const Summaries summaries, uint64_t buckets, const Tallies tallies) {
  if (gridThreadRank() >= summaries.count * buckets) return;
  const Pair pair = summaries.pairs[gridThreadRank() / buckets];
  const uint64_t from = gridThreadRank() * sides, base = gridThreadRank() % buckets * tallies.cells;
  tallies.counts[base + pair.cell] = summaries.counts[from + left];
  if (pair.cell == pair.feature.firstCell) {
    tallies.counts[base + pair.feature.presentCell()] =
        summaries.counts[from + left] + summaries.counts[from + right];
    tallies.counts[base + pair.feature.missingCell()] = summaries.counts[from + missing];
  }
  if (!summaries.sums) return;
  tallies.leftSums[base + pair.cell] = summaries.sums[from + left];
  tallies.rightSums[base + pair.cell] = summaries.sums[from + right];
}

uint64_t sharedBytesPerBucket(const Problem& problem) {
  return uint64_t{sides} * (problem.hasSums() ? 12 : 4);
}

// How often the input is read over.
double passesOf(const Problem& problem) {
  return static_cast<double>(problem.thresholds.size()) / problem.features.size();
}

Kernel perThreadKernel(const Bundle& request, const GpuTarget& target) {
  const Problem problem(request);
  const uint64_t size = sizeOf(problem.data.dtype);
  const Extent threads = target.threadsOr(std::min<uint64_t>(problem.thresholds.size(), 1024));
  const Declared declared{size, size, passesOf(problem), false,
                          uint64_t{problem.dictionary.buckets} * sides * sizeof(uint64_t)};
  return {"scan per thread",
          reinterpret_cast<const void*>(scanPerThread),
          {target.blocksOr(1), threads},
          declared};
}

Kernel perBlockKernel(const Bundle& request, const GpuTarget& target) {
  const Problem problem(request);
  const uint64_t size = sizeOf(problem.data.dtype), each = sharedBytesPerBucket(problem);
  const uint64_t window =
      std::min<uint64_t>(problem.dictionary.buckets, target.device.sharedBytesPerBlock / each);
  return {"scan per block",
          reinterpret_cast<const void*>(scanPerBlock),
          {target.blocksOr(problem.thresholds.size()), target.threadsOr(256)},
          {problem.data.rowStride * size, size, passesOf(problem)},
          window * each};
}

Bundle runPerPair(const Bundle& request, const Kernel& kernel, GpuRun& run) {
  const Problem problem(request);
  const uint64_t count = problem.thresholds.size(), buckets = problem.dictionary.buckets,
                 entries = count * buckets * sides;
  GpuPieces pieces(request, run, entries * (problem.hasSums() ? 16 : 8));
  std::vector<Pair> pairs;
  for (const Feature& feature : problem.features) {
    for (int32_t at = 0; at < feature.thresholds; ++at)
      pairs.push_back({problem.thresholds[feature.firstPair + at], feature, feature.firstCell + at});
  }
  const Summaries summaries{
      run.send("pairs", std::span<const Pair>(pairs)), count,
      run.allocateZeroed<unsigned long long>("summaries", entries),
      problem.hasSums() ? run.allocateZeroed<double>("summed values", entries) : nullptr};

  // A thread takes about a microsecond for a row, so this many keep a launch to some tens of milliseconds.
  constexpr uint64_t rowsPerThread = 1 << 15;
  const uint64_t window = kernel.dynamicSharedBytes / sharedBytesPerBucket(problem);
  const uint64_t scans = count * (window > 0 ? divideUp(buckets, window) : 1);
  const uint64_t busy =
      std::min({kernel.geometry.totalThreads(), count * (window > 0 ? kernel.geometry.threads.count() : 1),
                uint64_t{1} << 16});
  pieces.forEach(divideUp(rowsPerThread * busy, scans), false, [&](const Piece& piece) {
    run.launch(kernel, problem.workOf(piece.rows), piece, summaries, static_cast<uint32_t>(window));
  });
  run.launch(kernelCovering("collect summaries", collectSummaries, count * buckets, sides * sizeof(uint64_t)),
             {problem.resultBytes(), 0}, summaries, buckets, pieces.tallies);
  return pieces.download();
}

}  // namespace

GpuVariant perThreadVariant() { return {perThreadKernel, runPerPair}; }
GpuVariant perBlockVariant() { return {perBlockKernel, runPerPair}; }

}  // namespace warpbench::splits
