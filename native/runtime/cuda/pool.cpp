#include "runtime/cuda/pool.h"

#include <algorithm>

namespace warpbench {

DeviceBuffer::~DeviceBuffer() {
  if (data_ != nullptr) pool_->release(data_, bytes_);
}

Pool::Pool(const GpuInfo& device, cudaStream_t stream, std::function<bool()> evictOne)
    : device_(device), stream_(stream), evictOne_(std::move(evictOne)), limit_(device.memoryBytes) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device.index};
  check(cudaMemPoolCreate(&pool_, &properties), "create its memory pool");
  uint64_t keepEverything = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keepEverything),
        "create its memory pool");
}

DeviceBuffer Pool::allocate(uint64_t bytes, const std::string& purpose) {
  const auto shortage = [&] {
    return "Out of GPU memory: this run needs at least " + describeBytes(inUse_ + bytes) + " (" +
           describeBytes(bytes) + " of it for the " + purpose + "), and ";
  };
  // A request that can never fit must not cost other datasets their place.
  while (inUse_ + bytes > limit_) {
    if (bytes <= limit_ && evictOne_()) continue;
    const std::string needs =
        bytes > limit_ ? "Out of GPU memory: the " + purpose + " needs " + describeBytes(bytes) + ", and "
                       : shortage();
    if (limit_ < device_.memoryBytes) {
      throw Error(errorCode::outOfMemory,
                  needs + "the memory limit is " + describeBytes(limit_) + ". Raise it, or use the CPU.",
                  "memoryLimit");
    }
    throw Error(errorCode::outOfMemory,
                needs + device_.name + " has " + describeBytes(limit_) + ". Use the CPU.");
  }

  void* data = nullptr;
  for (;;) {
    const cudaError_t status = cudaMallocFromPoolAsync(&data, std::max<uint64_t>(bytes, 1), pool_, stream_);
    if (status == cudaSuccess) break;
    if (status != cudaErrorMemoryAllocation) check(status, "allocate memory");
    cudaGetLastError();
    const bool evicted = evictOne_();
    trim();
    if (evicted) continue;
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "report its free memory");
    throw Error(errorCode::outOfMemory, shortage() + device_.name + " has only " + describeBytes(free) +
                                            " free. Close other programs that use it, or use the CPU.");
  }
  inUse_ += bytes;
  peak_ = std::max(peak_, inUse_);
  return {*this, data, bytes};
}

void Pool::release(void* data, uint64_t bytes) noexcept {
  // This fails only on a dead context, which the next checked call reports.
  cudaFreeAsync(data, stream_);
  inUse_ -= bytes;
}

void Pool::beginRun(uint64_t limit) {
  const uint64_t earlier =
      std::exchange(limit_, limit == 0 ? device_.memoryBytes : std::min(limit, device_.memoryBytes));
  while (inUse_ > limit_ && evictOne_()) {
  }
  if (limit_ < earlier && reservedBytes() > limit_) trim();
  peak_ = inUse_;
  reservedAtStart_ = reservedBytes();
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "report its free memory");
  // The driver needs some for itself, and the pool loses some to rounding.
  usable_ = std::min(limit_, (reservedAtStart_ + free) / 16 * 15);
}

void Pool::trim() {
  check(cudaStreamSynchronize(stream_), "finish its work");
  check(cudaMemPoolTrimTo(pool_, 0), "free memory");
}

uint64_t Pool::reservedBytes() const {
  uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &bytes), "report its memory");
  return bytes;
}

PoolStatistics Pool::statistics() const {
  const uint64_t reserved = reservedBytes();
  return {reserved, inUse_, peak_, limit_, reserved - std::min(reserved, reservedAtStart_)};
}

}  // namespace warpbench
