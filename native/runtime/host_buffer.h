#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "runtime/system/pages.h"

namespace warpbench {

// The most that a result may take, and its name in a message.
inline uint64_t hostRoom() { return physicalMemoryBytes() / 2; }
inline constexpr const char* hostMemory = "half of this computer's memory";

// Host memory for everything that grows with the data. It is mapped, not taken from the heap, because
// Electron's allocator ends the process when asked for 2 GiB or more.
class HostBuffer {
 public:
  // Zero-filled and writable.
  static std::unique_ptr<HostBuffer> allocate(uint64_t bytes);
  // The whole file, read-only.
  static std::unique_ptr<HostBuffer> mapFile(const std::string& path);

  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;
  ~HostBuffer();

  // Enlarges an allocated buffer and keeps its contents. `data()` may move.
  void grow(uint64_t bytes);

  // Whether this is a file that has been written to since it was mapped.
  bool hasChanged() const { return file_ && file_->hasChanged(); }
  void requireUnchanged() const;

  std::byte* data() const { return data_; }
  uint64_t size() const { return size_; }
  bool isFile() const { return origin_ == Origin::file; }
  bool ownsWholePages() const { return origin_ != Origin::heap; }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  // Kept by the GPU runtime. `registration` holds the pages pinned, and is dropped before they go.
  struct Pinning {
    int uploads = 0;
    bool refused = false;
    std::shared_ptr<void> registration;
  } pinning;

 private:
  enum class Origin { heap, anonymous, file };

  HostBuffer(void* data, uint64_t size, Origin origin)
      : data_(static_cast<std::byte*>(data)), size_(size), origin_(origin) {}

  std::byte* data_;
  uint64_t size_;
  Origin origin_;
  std::unique_ptr<MappedFile> file_;
};

// A zero-filled working array whose length depends on the data.
template <class T>
class HostArray {
 public:
  explicit HostArray(uint64_t count) : buffer_(HostBuffer::allocate(count * sizeof(T))) {}
  T* data() const { return buffer_->as<T>(); }
  T& operator[](uint64_t index) const { return data()[index]; }

 private:
  std::unique_ptr<HostBuffer> buffer_;
};

}  // namespace warpbench
