#include "runtime/cuda/kernel.h"

#include <algorithm>

#include "runtime/cuda/check.h"
#include "runtime/portable.h"

namespace warpbench {
namespace {

constexpr uint64_t threadsPerWarp = 32;

int blocksPerMultiprocessor(const void* function, uint64_t threads, uint64_t dynamicSharedBytes) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, static_cast<int>(threads),
                                                      dynamicSharedBytes),
        "load a kernel");
  return blocks;
}

}  // namespace

Extent GpuTarget::blocksOr(uint64_t blocks) const {
  return request.blocks.value_or(Extent{std::clamp<uint64_t>(blocks, 1, device.maxBlocks[0])});
}

uint64_t GpuTarget::residentBlocks(const void* function, const Extent& threads,
                                   uint64_t dynamicSharedBytes) const {
  return std::max(1, blocksPerMultiprocessor(function, threads.count(), dynamicSharedBytes)) *
         static_cast<uint64_t>(device.multiprocessors);
}

KernelReport inspectKernel(const Kernel& kernel, const GpuInfo& device) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel.function), "load a kernel");
  const uint64_t threads = kernel.geometry.threads.count();
  if (threads > static_cast<uint64_t>(attributes.maxThreadsPerBlock)) {
    throw Error(errorCode::input,
                "Too many threads: " + kernel.name + " takes " + std::to_string(attributes.numRegs) +
                    " registers a thread, and runs at most " + std::to_string(attributes.maxThreadsPerBlock) +
                    " threads in a block.",
                "threads");
  }
  const uint64_t sharedBytes = attributes.sharedSizeBytes + kernel.dynamicSharedBytes;
  if (sharedBytes > device.sharedBytesPerBlock) {
    throw Error(errorCode::input,
                "Too many threads: " + kernel.name + " would need " + describeBytes(sharedBytes) +
                    " of shared memory, and a block has " + describeBytes(device.sharedBytesPerBlock) + ".",
                "threads");
  }
  const int blocks = blocksPerMultiprocessor(kernel.function, threads, kernel.dynamicSharedBytes);
  const double occupancy = static_cast<double>(blocks * divideUp(threads, threadsPerWarp) * threadsPerWarp) /
                           device.maxThreadsPerMultiprocessor;
  return {.name = kernel.name,
          .declared = kernel.declared,
          .gpu = {{kernel.geometry, attributes.numRegs, blocks, sharedBytes, attributes.localSizeBytes,
                   occupancy}}};
}

}  // namespace warpbench
