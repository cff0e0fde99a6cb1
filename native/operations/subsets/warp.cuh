#pragma once

#include "operations/subsets/triangle.h"
#include "runtime/cuda/grid.cuh"

namespace warpbench::subsets {

// Within an ulp or two, for a positive and normal value. Division checks for more cases, at twice the cost.
__device__ __forceinline__ double quickReciprocal(double value) {
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
}

// The lanes of one warp, which are fewer than 32 at the end of an odd block. `CpuTeam` describes the members.
class Warp {
 public:
  using Real = double;

  __device__ Warp()
      : lane_(threadRank() % warpLanes),
        lanes_(min(warpLanes, threadCount() - (threadRank() - lane_))),
        mask_(allLanes >> (warpLanes - lanes_)) {}

  __device__ static uint64_t rank() {
    return blockRank() * divideUp(threadCount(), warpLanes) + threadRank() / warpLanes;
  }
  __device__ bool leads() const { return lane_ == 0; }
  __device__ void sync() const { __syncwarp(mask_); }
  __device__ uint32_t claim(uint32_t& counter) const {
    return __shfl_sync(mask_, leads() ? atomicAdd(&counter, 1) : 0, 0);
  }
  __device__ uint32_t peek(uint32_t& counter) const {
    return __shfl_sync(mask_, leads() ? __ldcv(&counter) : 0, 0);
  }

  template <class Visit>
  __device__ __forceinline__ void each(int count, Visit visit) const {
    sync();
    for (int index = lane_; index < count; index += lanes_) visit(index);
    sync();
  }

  template <class Visit>
  __device__ __forceinline__ void eachEntry(int rows, Visit visit) const {
    sync();
    eachEntryFrom(0, rows, visit);
    sync();
  }

  template <class Holds>
  __device__ __forceinline__ int highest(int begin, int end, Holds holds) const {
    int found = begin - 1;
    for (int index = begin + lane_; index < end; index += lanes_) found = holds(index) ? index : found;
    return greatest(found);
  }

  template <class Holds>
  __device__ __forceinline__ int highestRow(int begin, int end, Holds holds) const {
    int found = begin - 1;
    eachEntryFrom(begin, end, [&](int row, int column, int entry) {
      found = holds(row, column, entry) & (column > 0) & (column < row) ? row : found;
    });
    return greatest(found);
  }

  template <class Screen>
  __device__ __forceinline__ bool anyCase(int count, Screen screen) const {
    bool found = false;
#pragma unroll 1
    for (int own = lane_; own < count; own += lanes_) found |= screen([=](auto of) { return of(own); });
    return __any_sync(mask_, found);
  }

  __device__ static double reciprocal(double value) { return quickReciprocal(value); }

 private:
  // Neighbouring lanes take neighbouring entries, across the ends of rows.
  template <class Visit>
  __device__ __forceinline__ void eachEntryFrom(int begin, int end, Visit visit) const {
    int row = begin, column = lane_;
    for (int entry = triangle(begin) + lane_; entry < triangle(end); entry += lanes_, column += lanes_) {
      while (column > row) column -= ++row;
      visit(row, column, entry);
    }
  }

  __device__ int greatest(int value) const {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(mask_, value);
#else
    int all = value;
    for (int lane = 0; lane < lanes_; ++lane) all = max(all, __shfl_sync(mask_, value, lane));
    return all;
#endif
  }

  int lane_, lanes_;
  unsigned mask_;
};

}  // namespace warpbench::subsets
