#pragma once

#include <functional>
#include <utility>

#include "runtime/cuda/check.h"
#include "runtime/devices.h"

namespace warpbench {

class Pool;

// Owns device memory, and returns it to the pool in stream order.
class DeviceBuffer {
 public:
  DeviceBuffer(Pool& pool, void* data, uint64_t bytes) : pool_(&pool), data_(data), bytes_(bytes) {}
  DeviceBuffer(DeviceBuffer&& other) noexcept
      : pool_(other.pool_), data_(std::exchange(other.data_, nullptr)), bytes_(other.bytes_) {}
  DeviceBuffer& operator=(DeviceBuffer&&) = delete;
  ~DeviceBuffer();

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }
  uint64_t bytes() const { return bytes_; }

 private:
  Pool* pool_;
  void* data_;
  uint64_t bytes_;
};

// CUDA's stream-ordered pool, set to keep what it has, with a cap and accounting on top.
class Pool {
 public:
  // `evictOne` frees something that can be spared, and returns false when nothing can.
  Pool(const GpuInfo& device, cudaStream_t stream, std::function<bool()> evictOne);

  DeviceBuffer allocate(uint64_t bytes, const std::string& purpose);

  // Applies the cap (zero for none), and restarts the peak and the growth.
  void beginRun(uint64_t limit);
  // Hands unused memory back to the driver.
  void trim();
  uint64_t spareBytes() const { return usable_ - std::min(usable_, inUse_); }
  PoolStatistics statistics() const;

 private:
  friend class DeviceBuffer;
  void release(void* data, uint64_t bytes) noexcept;
  uint64_t reservedBytes() const;

  const GpuInfo& device_;
  cudaStream_t stream_;
  std::function<bool()> evictOne_;
  cudaMemPool_t pool_ = nullptr;
  // `usable_` is the limit, or less if other programs hold some of the device's memory.
  uint64_t limit_, usable_ = 0, inUse_ = 0, peak_ = 0, reservedAtStart_ = 0;
};

}  // namespace warpbench
