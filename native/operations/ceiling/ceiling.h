#pragma once

#include "runtime/operation.h"

// Kernels that do nothing but hit a limit of the device, timed as any operation is.
namespace warpbench::ceiling {

GpuVariant readVariant();

inline Operation operation() {
  Operation operation;
#ifdef WARPBENCH_CUDA
  operation.gpuVariants = {{"read", readVariant()}};
#endif
  return operation;
}

}  // namespace warpbench::ceiling
