#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "runtime/cuda/residents.h"
#include "runtime/timeline.h"

namespace warpbench {

// A pinned host buffer that pageable data passes through. `free` fires when the GPU is done with it.
struct StagingSlot {
  static constexpr uint64_t bytes = 16 << 20;
  std::byte* data = nullptr;
  cudaEvent_t free = nullptr;
};

// Everything that one GPU keeps between runs. It is never destroyed: the driver reclaims it at exit, when
// CUDA may no longer be called.
class Context {
 public:
  static constexpr uint64_t ticketCount = 4096, scoreCount = 65536;

  // Makes the device current on this thread. The first call takes some tenths of a second.
  static Context& open(int device);

  cudaStream_t stream(Lane lane) const { return streams_.at(static_cast<size_t>(lane) - 1); }
  void synchronise() const;
  StagingSlot& nextStagingSlot();

  const GpuInfo& device;
  // Held for the length of a run.
  std::mutex mutex;

 private:
  explicit Context(const GpuInfo& device);
  DeviceBuffer allocateZeroed(uint64_t bytes);

  std::array<cudaStream_t, 3> streams_;
  std::array<StagingSlot, 3> staging_;
  size_t stagingTurn_ = 0;

 public:
  Residents residents;
  Pool pool;
  // Zeroed, and left so by every kernel, which spares each run a fill: counters by which blocks learn that
  // they finished last, and words in which they combine results.
  DeviceBuffer tickets, scores;
  // Timing events, reused by each run's recorder.
  std::vector<cudaEvent_t> events;
};

}  // namespace warpbench
