#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "runtime/error.h"

namespace warpbench {

// `action` completes the sentence "The GPU failed to ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next call would report this error again.
  const bool outOfMemory = status == cudaErrorMemoryAllocation;
  throw Error(outOfMemory ? errorCode::outOfMemory : errorCode::cuda,
              std::string("The GPU failed to ") + action + ": " + cudaGetErrorString(status) + " (" +
                  cudaGetErrorName(status) + ").");
}

}  // namespace warpbench
