#pragma once

#include "runtime/cuda/recorder.h"

namespace warpbench {

// Registers the matrix's pages with CUDA, so that later uploads need no staging. Leaves them as they are
// when they are few, when half of host memory is pinned already, or when the driver declines.
void pinPages(const Matrix& matrix, Timeline& timeline);

// Pinning costs about as much as one staged upload, so it pays from the second on.
void pinIfReused(const Matrix& matrix, Timeline& timeline);

// A matrix on its way to the device, sent in chunks as kernels come to need it.
class Upload {
 public:
  // With `reuse`, a complete device copy is taken as it is.
  Upload(MatrixPtr matrix, std::string name, bool reuse, Context& context, Recorder& recorder, Job& job);

  template <class T = std::byte>
  const T* data() const {
    return resident_->buffer.data<T>();
  }

  bool isSent() const { return sent_ == matrix_->bytes(); }
  // Kernels launched after this call find the first `bytes` on the device.
  void require(uint64_t bytes);
  void requireAll() { require(matrix_->bytes()); }

 private:
  void sendChunk(uint64_t wanted);

  MatrixPtr matrix_;
  std::string name_;
  Context& context_;
  Recorder& recorder_;
  Job& job_;
  std::shared_ptr<Resident> resident_;
  uint64_t sent_ = 0;
  cudaEvent_t latestChunk_ = nullptr;
};

// Writes bytes `begin` to `end` of what is being sent to `target`. Threads call it on separate ranges, which
// start on multiples of 4 KiB.
using Gather = std::function<void(std::byte* target, uint64_t begin, uint64_t end)>;
Gather gatherFrom(const void* source);

// Sends pageable memory through the staging slots, and returns the event that marks its arrival.
cudaEvent_t sendStaged(std::byte* target, const Gather& gather, uint64_t bytes, const std::string& name,
                       Context& context, Recorder& recorder);

// Copies device memory to the host once the kernels launched so far have finished, and waits for it.
void fetchStaged(std::byte* target, const std::byte* source, uint64_t bytes, const std::string& name,
                 Context& context, Recorder& recorder, Job& job);

}  // namespace warpbench
