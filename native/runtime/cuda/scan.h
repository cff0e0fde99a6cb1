#pragma once

#include "runtime/cuda/gpu_run.h"

namespace warpbench {

// Replaces each value by the sum of those before it.
void scanInPlace(const std::string& name, uint64_t* values, uint64_t count, GpuRun& run);

}  // namespace warpbench
