// From a way of finding edges on the GPU to the result: degrees, components and the edge list.
#pragma once

#include "operations/adjacency/adjacency.h"
#include "runtime/cuda/gpu_run.h"

namespace warpbench::adjacency {

// The problem's rows on the device.
Rows sendRows(const Bundle& request, const Problem& problem, GpuRun& run);

struct Passes {
  std::function<void(const Census&)> takeCensus;
  std::function<void(const uint64_t* starts, uint32_t* neighbours)> list;
};
Bundle collectGraph(const Problem& problem, const Rows& rows, const Passes& passes, GpuRun& run);

// The same from bands of the bit matrix, `height` rows at a time, or with `Keep::matrix` the matrix itself.
// `fill` writes at least the words from the band's diagonal on.
Bundle collectBands(const Problem& problem, const Rows& rows, uint32_t height,
                    const std::function<void(const Band&)>& fill, GpuRun& run);

// Of a block of the tuned variant. Refuses a block that has none.
uint64_t wholeWarpsIn(const Extent& threads);

// The tuned variant's way for a matrix so small that waiting, and not work, is its time.
bool isSmall(const Problem& problem);
Kernel smallKernel(const Problem& problem, const GpuTarget& target);
Bundle runSmall(const Bundle& request, const Kernel& kernel, GpuRun& run);

// The tuned variant's way for points in a cell grid.
Kernel gridKernel(const Problem& problem, const GpuTarget& target);
Bundle runOnGrid(const Bundle& request, const Kernel& kernel, GpuRun& run);

}  // namespace warpbench::adjacency
