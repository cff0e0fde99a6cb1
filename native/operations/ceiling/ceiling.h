#pragma once

#include "runtime/operation.h"

// Kernels that do nothing but hit a limit of the device, timed as any operation is.
namespace warpbench::ceiling {

// Reads the request's `matrix`.
GpuVariant readVariant();
void launchRead(const void* data, uint64_t bytes, GpuRun& gpu);
// Both give a span for each ceiling: `read`, `float32`, `float64`, and on a GPU `launch` and the copies.
GpuVariant limitsVariant();
Bundle measureCpu(const Bundle& request, CpuRun& run);
// Leaves the GPU unusable for the rest of the process.
GpuVariant faultVariant();

inline Operation operation() {
  Operation operation;
  operation.cpuVariants = {{"limits", measureCpu}};
#ifdef WARPBENCH_CUDA
  operation.gpuVariants = {{"read", readVariant()}, {"limits", limitsVariant()}, {"fault", faultVariant()}};
#endif
  return operation;
}

}  // namespace warpbench::ceiling
