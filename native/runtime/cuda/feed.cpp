#include "runtime/cuda/feed.h"

#include <cstring>

namespace warpbench {

Feed::Feed(GpuRun& run, const Bundle& request, const std::string& name, uint64_t reserve)
    : run_(run), matrix_(request.matrix(name)), name_(name) {
  const uint64_t spare = run.spareBytes();
  if (run.settings_.resident || matrix_->bytes() + std::min(reserve, spare / 2) <= spare) {
    upload_ = &run.input(request, name);
    return;
  }
  bufferBytes_ = std::clamp<uint64_t>(spare / 2 / buffers_.size() / 4096 * 4096, 4096, pieceBytes);
  for (Buffer& buffer : buffers_) buffer.data = run.allocate("buffer to stream " + name, bufferBytes_);
  run.recorder_.order(Lane::compute, Lane::copyIn);
  pinIfReused(*matrix_, run.recorder_.host);
}

const std::byte* Feed::stream(uint64_t bytes, const std::function<cudaEvent_t(std::byte*)>& copy) {
  if (bytes > bufferBytes_) {
    throw Error(errorCode::outOfMemory,
                "Out of GPU memory: streaming this data takes pieces of " + describeBytes(bytes) +
                    ", and there is room only for pieces of " + describeBytes(bufferBytes_) +
                    ". Raise the memory limit, or use the CPU.",
                "memoryLimit");
  }
  run_.job().throwIfCancelled();
  if (turn_ > 0) buffers_[(turn_ - 1) % buffers_.size()].released = run_.recorder_.mark(Lane::compute);
  const Buffer& buffer = buffers_[turn_++ % buffers_.size()];
  if (buffer.released != nullptr) check(cudaEventSynchronize(buffer.released), "finish a kernel");
  check(cudaStreamWaitEvent(run_.context_.stream(Lane::compute), copy(buffer.data)), "order its streams");
  return buffer.data;
}

const std::byte* Feed::takeGathered(uint64_t bytes, const Gather& gather) {
  return stream(bytes, [&](std::byte* target) {
    return sendStaged(target, gather, bytes, name_, run_.context_, run_.recorder_);
  });
}

Feed::Piece Feed::take(const Region& region) {
  const uint64_t size = sizeOf(matrix_->dtype);
  if (!isStreamed()) {
    upload_->require((region.first + (region.height - 1) * region.pitch + region.width) * size);
    return {upload_->data() + region.first * size, region.pitch};
  }
  const bool isDense = region.height == 1 || region.pitch == region.width;
  const uint64_t bytes = region.height * region.width * size;
  const uint64_t width = isDense ? bytes : region.width * size, pitch = region.pitch * size;
  const std::byte* source = matrix_->data() + region.first * size;
  // A two-dimensional copy takes a pitch of up to 2 GiB.
  if (matrix_->buffer().pinning.registration && (isDense || pitch <= INT32_MAX)) {
    const auto enqueue = [&](std::byte* target, cudaStream_t lane) {
      return isDense ? cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, lane)
                     : cudaMemcpy2DAsync(target, width, source, pitch, width, region.height,
                                         cudaMemcpyHostToDevice, lane);
    };
    return {stream(bytes,
                   [&](std::byte* target) {
                     return run_.recorder_.record("copy in " + name_, SpanKind::h2d, Lane::copyIn, bytes,
                                                  std::bind_front(enqueue, target));
                   }),
            region.width};
  }
  const auto gather = [&](std::byte* target, uint64_t begin, uint64_t end) {
    for (uint64_t at = begin, length; at < end; at += length) {
      length = std::min(end - at, width - at % width);
      std::memcpy(target + (at - begin), source + at / width * pitch + at % width, length);
    }
  };
  return {takeGathered(bytes, gather), region.width};
}

Feed::Rows Feed::takeRows(uint64_t first, uint64_t count) {
  const uint64_t columns = matrix_->columns;
  if (matrix_->order == Order::row) return {take({first * columns, count * columns}).data, columns, 1};
  const Piece piece = take({first, count, columns, matrix_->rows});
  return {piece.data, 1, piece.pitch};
}

// In column order the first rows are complete only when nearly all of an upload is.
uint64_t Feed::idealRows() const {
  const uint64_t bytes = matrix_->order == Order::row || matrix_->columns == 1 ? idealBytes() : mostBytes();
  return std::max<uint64_t>(1, bytes / (matrix_->columns * sizeOf(matrix_->dtype)));
}

void Feed::finish() {
  if (!isStreamed()) upload_->requireAll();
}

}  // namespace warpbench
