#include "runtime/matrix.h"

#include <cstring>

#include "runtime/parallel.h"

namespace warpbench {

MatrixPtr Matrix::allocate(Layout layout) {
  if (static_cast<double>(layout.rows) * layout.columns * sizeOf(layout.dtype) >= 0x1p63) {
    throw Error(errorCode::outOfMemory, "Out of host memory: a matrix of " + std::to_string(layout.rows) +
                                            " × " + std::to_string(layout.columns) + " cannot be held.");
  }
  return std::make_shared<Matrix>(layout, HostBuffer::allocate(layout.bytes()));
}

MatrixPtr Matrix::fromFile(const std::string& path, Layout layout, uint64_t offset, bool bigEndian,
                           Job& job) {
  auto file = HostBuffer::mapFile(path);
  if (offset > file->size() || layout.bytes() > file->size() - offset) {
    throw Error(errorCode::input, path + " is shorter than its shape needs.");
  }
  const uint64_t width = sizeOf(layout.dtype);
  // A copy this small takes no time to notice, and stays usable whatever becomes of the file.
  const bool isLarge = layout.bytes() > (64 << 20);
  if (isLarge && !bigEndian && offset % width == 0)
    return std::make_shared<Matrix>(layout, std::move(file), offset);

  const auto matrix = allocate(layout);
  parallelRanges(job, hardwareThreads(), layout.elements(), 1 << 20, [&](uint64_t begin, uint64_t end) {
    std::byte* first = matrix->data() + begin * width;
    std::memcpy(first, file->data() + offset + begin * width, (end - begin) * width);
    if (!bigEndian) return;
    for (uint64_t i = 0; i < end - begin; ++i) std::reverse(first + i * width, first + (i + 1) * width);
  });
  file->requireUnchanged();
  return matrix;
}

bool Matrix::contains(const Block& block) const {
  return block.firstRow <= rows && block.rows <= rows - block.firstRow && block.firstColumn <= columns &&
         block.columns <= columns - block.firstColumn;
}

void Matrix::copyBlock(const Block& block, void* target) const {
  withType(dtype, [&]<class T>(T) {
    T* next = static_cast<T*>(target);
    for (uint64_t row = block.firstRow; row < block.firstRow + block.rows; ++row) {
      const T* first = data<T>() + row * rowStride() + block.firstColumn * columnStride();
      for (uint64_t column = 0; column < block.columns; ++column) *next++ = first[column * columnStride()];
    }
  });
}

void MatrixBuilder::append(const void* rows, uint64_t bytes) {
  if (bytes == 0) return;
  if (filled_ + bytes > buffer_->size()) buffer_->grow((filled_ + bytes) / 4 * 5 + 4);
  std::memcpy(buffer_->data() + filled_, rows, bytes);
  filled_ += bytes;
}

MatrixPtr MatrixBuilder::finish(Order order) {
  const uint64_t rows = std::exchange(filled_, 0) / (columns_ * sizeOf(dtype_));
  return std::make_shared<Matrix>(Layout{rows, columns_, dtype_, order},
                                  std::exchange(buffer_, HostBuffer::allocate(0)));
}

}  // namespace warpbench
