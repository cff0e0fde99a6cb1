#pragma once

#include "runtime/portable.h"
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

inline constexpr uint64_t coveringThreads = 256;

// A helper kernel with a thread for each of `count` items, of which it reads `itemBytes`.
template <class Function>
Kernel kernelCovering(std::string name, Function* function, uint64_t count, uint64_t itemBytes) {
  const Geometry geometry{{std::max<uint64_t>(1, divideUp(count, coveringThreads))}, {coveringThreads}};
  return {std::move(name), reinterpret_cast<const void*>(function), geometry, {itemBytes, itemBytes}};
}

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
