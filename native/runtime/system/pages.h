// Memory pages and mapped files from the operating system. posix.cpp and windows.cpp define them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace warpbench {

uint64_t physicalMemoryBytes();

// Zero-filled and writable, or null.
void* takePages(uint64_t bytes);
// Moves page tables instead of bytes, so the data is never held twice. Null where the system cannot.
void* growPages(void* pages, uint64_t bytes, uint64_t newBytes);
void returnPages(void* pages, uint64_t bytes);

// A whole file, read-only. Where another program cuts it short, the lost part reads as zeros.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  ~MappedFile();

  std::byte* data() const { return data_; }
  uint64_t size() const { return size_; }
  // Whether it has been written to since it was mapped, so that nothing read from it can be trusted.
  bool hasChanged() const;

  const std::string path;

 private:
  struct System;
  std::unique_ptr<System> system_;
  std::byte* data_ = nullptr;
  uint64_t size_ = 0;
};

}  // namespace warpbench
