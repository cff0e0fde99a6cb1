// Reads a matrix once and does nothing with it. Each block takes consecutive pieces, with four 16-byte
// loads in flight for each thread. Memory bandwidth is its only limit.
#include "operations/ceiling/ceiling.h"
#include "runtime/cuda/gpu_run.h"
#include "runtime/cuda/grid.cuh"
#include "runtime/portable.h"

namespace warpbench::ceiling {
namespace {

constexpr unsigned loadsInFlight = 4;

__global__ void read(const uint4* data, uint64_t count, unsigned* sink) {
  const uint64_t piece = loadsInFlight * threadCount();
  unsigned mixed = 0;
  for (uint64_t first = blockRank() * piece + threadRank(); first < count; first += blockCount() * piece) {
    uint4 words[loadsInFlight] = {};
#pragma unroll
    for (unsigned load = 0; load < loadsInFlight; ++load) {
      if (first + load * threadCount() < count) words[load] = loadWord(data + first + load * threadCount());
    }
    for (const uint4& word : words) mixed ^= word.x ^ word.y ^ word.z ^ word.w;
  }
  // Almost never true, but the compiler cannot know, so the loads stay.
  if (mixed == 0x9e3779b9) *sink = mixed;
}

Kernel kernelFor(uint64_t bytes, const GpuTarget& target) {
  const Extent threads = target.threadsOr(256);
  const Extent blocks = target.blocksOr(divideUp(bytes / sizeof(uint4), loadsInFlight * threads.count()));
  return {"read", reinterpret_cast<const void*>(read), {blocks, threads}, {sizeof(uint4), sizeof(uint4)}};
}

void launch(const Kernel& kernel, const void* data, uint64_t bytes, GpuRun& gpu) {
  gpu.launch(kernel, {bytes / sizeof(uint4) * sizeof(uint4)}, data, bytes / sizeof(uint4),
             gpu.allocate<unsigned>("sink", 1));
}

Kernel mainKernel(const Bundle& problem, const GpuTarget& target) {
  return kernelFor(problem.matrix("matrix")->bytes(), target);
}

Bundle run(const Bundle& problem, const Kernel& kernel, GpuRun& gpu) {
  launch(kernel, gpu.whole(problem, "matrix"), problem.matrix("matrix")->bytes(), gpu);
  return {};
}

}  // namespace

void launchRead(const void* data, uint64_t bytes, GpuRun& gpu) {
  launch(kernelFor(bytes, {gpu.device(), {}}), data, bytes, gpu);
}

GpuVariant readVariant() { return {mainKernel, run}; }

}  // namespace warpbench::ceiling
