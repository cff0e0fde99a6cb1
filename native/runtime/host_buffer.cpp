#include "runtime/host_buffer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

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

uint64_t physicalMemoryBytes() {
  static const uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return bytes;
}

std::unique_ptr<HostBuffer> HostBuffer::allocate(uint64_t bytes) {
  if (bytes < smallestMapping) {
    void* data = std::calloc(bytes + 1, 1);
    if (data == nullptr) throw outOfHostMemory(bytes);
    return std::unique_ptr<HostBuffer>(new HostBuffer(data, bytes, Origin::heap));
  }
  // The system may grant more than it has, and then kill the process that touches it.
  if (bytes > physicalMemoryBytes()) throw outOfHostMemory(bytes);
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) throw outOfHostMemory(bytes);
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return std::unique_ptr<HostBuffer>(new HostBuffer(data, bytes, Origin::anonymous));
}

std::unique_ptr<HostBuffer> HostBuffer::mapFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  void* data = MAP_FAILED;
  if (file >= 0 && fstat(file, &status) == 0) {
    data = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0);
  }
  const int cause = errno;
  if (file >= 0) close(file);
  if (data == MAP_FAILED) {
    throw Error(errorCode::input,
                "Cannot read " + path + ": " + std::generic_category().message(cause) + ".");
  }
  return std::unique_ptr<HostBuffer>(new HostBuffer(data, status.st_size, Origin::file));
}

HostBuffer::~HostBuffer() {
  pinning.registration.reset();
  if (origin_ == Origin::heap) {
    std::free(data_);
  } else {
    munmap(data_, size_);
  }
}

void HostBuffer::grow(uint64_t bytes) {
#ifdef MREMAP_MAYMOVE
  // Moves page tables instead of bytes, so the data is never held twice.
  if (origin_ == Origin::anonymous) {
    void* moved = bytes > physicalMemoryBytes() ? MAP_FAILED : mremap(data_, size_, bytes, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) throw outOfHostMemory(bytes);
    data_ = static_cast<std::byte*>(moved);
    size_ = bytes;
    return;
  }
#endif
  const auto larger = allocate(bytes);
  std::memcpy(larger->data_, data_, size_);
  std::swap(data_, larger->data_);
  std::swap(size_, larger->size_);
  std::swap(origin_, larger->origin_);
}

}  // namespace warpbench
