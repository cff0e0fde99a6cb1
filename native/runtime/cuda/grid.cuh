// What every kernel needs of its launch: flat indices for any shape, and the last block to finish.
#pragma once

#include <bit>
#include <cstdint>
#include <cuda/atomic>
#include <tuple>

namespace warpbench {

inline constexpr unsigned warpLanes = 32;
inline constexpr unsigned allLanes = 0xffffffff;

__device__ inline unsigned threadRank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned threadCount() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned blockRank() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__device__ inline unsigned blockCount() { return gridDim.x * gridDim.y * gridDim.z; }
__device__ inline uint64_t gridThreadRank() { return uint64_t{blockRank()} * threadCount() + threadRank(); }
__device__ inline uint64_t gridThreadCount() { return uint64_t{blockCount()} * threadCount(); }

template <class T>
__device__ T* sharedArray() {
  extern __shared__ __align__(16) unsigned char dynamicShared[];
  return reinterpret_cast<T*>(dynamicShared);
}

// True in the last of `arrivals` blocks to get here, which then sees what the others wrote. The whole block
// calls it, after a __syncthreads that follows those writes. The ticket is left at zero for the next launch.
__device__ inline bool arrivesLast(unsigned& ticket, unsigned arrivals) {
  bool last = false;
  if (threadRank() == 0) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> counter(ticket);
    last = counter.fetch_add(1, cuda::memory_order_acq_rel) == arrivals - 1;
    if (last) counter.store(0, cuda::memory_order_relaxed);
  }
  return __syncthreads_or(last);
}

__device__ inline void prefetchToCache(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

// Neighbouring elements that one instruction loads.
template <class T, unsigned count>
struct alignas(sizeof(T) * count) Pack {
  T items[count];
};

// The built-in type that holds a `T` in the fewest registers.
template <class T>
using WordOf =
    std::tuple_element_t<std::countr_zero(sizeof(T)), std::tuple<uint8_t, uint16_t, uint32_t, uint2, uint4>>;

// Through the read-only cache. On an H100 the streaming load, __ldcs, was 4% slower.
template <class T>
__device__ WordOf<T> loadWord(const T* address) {
  return __ldg(reinterpret_cast<const WordOf<T>*>(address));
}

}  // namespace warpbench
