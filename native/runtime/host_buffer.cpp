#include "runtime/host_buffer.h"

#include <cstdlib>
#include <cstring>

#include "runtime/error.h"

namespace warpbench {
namespace {

// Below this a system call costs more than the work on the buffer.
constexpr uint64_t smallestMapping = 64 << 10;

Error outOfHostMemory(uint64_t bytes) {
  return {errorCode::outOfMemory, "Out of host memory: " + describeBytes(bytes) +
                                      " is needed in one piece, and this machine has " +
                                      describeBytes(physicalMemoryBytes()) + " in all."};
}

}  // namespace

std::unique_ptr<HostBuffer> HostBuffer::allocate(uint64_t bytes) {
  // The system may grant more than it has, and then kill the process that touches it.
  if (bytes > physicalMemoryBytes()) throw outOfHostMemory(bytes);
  const bool isSmall = bytes < smallestMapping;
  void* data = isSmall ? std::calloc(bytes + 1, 1) : takePages(bytes);
  if (data == nullptr) throw outOfHostMemory(bytes);
  return std::unique_ptr<HostBuffer>(new HostBuffer(data, bytes, isSmall ? Origin::heap : Origin::anonymous));
}

std::unique_ptr<HostBuffer> HostBuffer::mapFile(const std::string& path) {
  auto file = std::make_unique<MappedFile>(path);
  std::unique_ptr<HostBuffer> buffer(new HostBuffer(file->data(), file->size(), Origin::file));
  buffer->file_ = std::move(file);
  return buffer;
}

HostBuffer::~HostBuffer() {
  pinning.registration.reset();
  if (origin_ == Origin::heap) std::free(data_);
  if (origin_ == Origin::anonymous) returnPages(data_, size_);
}

void HostBuffer::requireUnchanged() const {
  if (hasChanged()) {
    throw Error(errorCode::input, file_->path + " changed on disk while it was open. Load it again.");
  }
}

void HostBuffer::grow(uint64_t bytes) {
  if (origin_ == Origin::anonymous && bytes <= physicalMemoryBytes()) {
    if (void* moved = growPages(data_, size_, bytes)) {
      data_ = static_cast<std::byte*>(moved);
      size_ = bytes;
      return;
    }
  }
  const auto larger = allocate(bytes);
  std::memcpy(larger->data_, data_, size_);
  std::swap(data_, larger->data_);
  std::swap(size_, larger->size_);
  std::swap(origin_, larger->origin_);
}

}  // namespace warpbench
