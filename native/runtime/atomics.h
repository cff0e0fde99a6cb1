// Relaxed atomic access to plain memory, on the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif

#include "runtime/portable.h"

namespace warpbench {

#ifdef __CUDACC__
template <class T>
using AtomicView = cuda::atomic_ref<T, cuda::thread_scope_device>;
inline constexpr auto relaxed = cuda::memory_order_relaxed;
#else
template <class T>
using AtomicView = std::atomic_ref<T>;
inline constexpr auto relaxed = std::memory_order_relaxed;
#endif

}  // namespace warpbench
