#pragma once

#include "runtime/run.h"

namespace warpbench {

// A kernel and the shape of its launch.
struct Kernel {
  std::string name;
  const void* function;
  Geometry geometry;
  Declared declared = {};
  uint64_t dynamicSharedBytes = 0;
};

// What a variant chooses its geometry from.
struct GpuTarget {
  const GpuInfo& device;
  GeometryRequest request;

  Extent threadsOr(uint64_t threads) const { return request.threads.value_or(Extent{threads}); }
  Extent blocksOr(uint64_t blocks) const;
  // How many blocks of this kernel the whole device holds at once.
  uint64_t residentBlocks(const void* function, const Extent& threads, uint64_t dynamicSharedBytes = 0) const;
};

// Loads the kernel and reads its resources. Throws, with the reason, if it cannot be launched so.
KernelReport inspectKernel(const Kernel& kernel, const GpuInfo& device);

}  // namespace warpbench
