#pragma once

#include "runtime/cuda/gpu_run.h"

namespace warpbench {

// `height` runs of `width` elements of a matrix as it is stored, `pitch` elements apart.
struct Region {
  uint64_t first, width, height = 1, pitch = 0;
};

// Gives kernels a matrix a piece at a time. One that fits in the pool is uploaded once and stays. A larger
// one is streamed through three small buffers, so that copying the next piece overlaps the work on this one.
class Feed {
 public:
  // Make it after the results' buffers. `reserve` is what later ones will need.
  Feed(GpuRun& run, const Bundle& request, const std::string& name, uint64_t reserve = 0);

  bool isStreamed() const { return upload_ == nullptr; }
  // The largest piece that can be taken, and the largest that lets work start while more is on its way.
  uint64_t mostBytes() const { return isStreamed() ? bufferBytes_ : UINT64_MAX; }
  uint64_t idealBytes() const {
    return isStreamed() ? bufferBytes_ : upload_->isSent() ? UINT64_MAX : pieceBytes;
  }

  // A piece is there for the kernels launched from now until the next is taken.
  struct Piece {
    const std::byte* data;
    uint64_t pitch;
  };
  Piece take(const Region& region);

  // The same for whole rows, with distances in elements.
  struct Rows {
    const std::byte* data;
    uint64_t rowStride, columnStride;
  };
  Rows takeRows(uint64_t first, uint64_t count);
  uint64_t idealRows() const;

  // Only when streamed: a piece that `gather` puts together on the host.
  const std::byte* takeGathered(uint64_t bytes, const Gather& gather);
  // Completes the upload of one that stays.
  void finish();

 private:
  static constexpr uint64_t pieceBytes = 64 << 20;

  struct Buffer {
    std::byte* data;
    cudaEvent_t released;
  };

  // Copies into the next buffer once the kernels that read it have finished.
  const std::byte* stream(uint64_t bytes, const std::function<cudaEvent_t(std::byte* target)>& copy);

  GpuRun& run_;
  const MatrixPtr matrix_;
  const std::string name_;
  Upload* upload_ = nullptr;
  uint64_t bufferBytes_ = 0, turn_ = 0;
  std::array<Buffer, 3> buffers_{};
};

}  // namespace warpbench
