#ifndef _WIN32
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <system_error>

#include "runtime/error.h"
#include "runtime/system/pages.h"

namespace warpbench {
namespace {

// A mapping as the signal handler sees it. The handler may take no lock, hence a fixed table of atomics.
struct Watch {
  std::atomic<bool> taken, faulted;
  std::atomic<uintptr_t> begin, end;
};
std::array<Watch, 1024> watches;
struct sigaction earlierAction;
const uintptr_t pageBytes = sysconf(_SC_PAGESIZE);

// Reading past the end of a truncated file raises SIGBUS. With zeros mapped there, the read goes on.
void onBusError(int, siginfo_t* info, void*) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  for (Watch& watch : watches) {
    const uintptr_t end = watch.end, page = address - address % pageBytes;
    if (address >= end || address < watch.begin) continue;
    watch.faulted = true;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(reinterpret_cast<void*>(page), end - page, PROT_READ, flags, -1, 0) != MAP_FAILED) return;
  }
  // Not ours: the fault happens again, and reaches whatever handled it before.
  sigaction(SIGBUS, &earlierAction, nullptr);
}

Watch* freeWatch() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlierAction);
  });
  for (Watch& watch : watches) {
    if (!watch.taken.exchange(true)) return &watch;
  }
  errno = EMFILE;
  return nullptr;
}

timespec writeTimeOf(const struct stat& status) {
#ifdef __APPLE__
  return status.st_mtimespec;
#else
  return status.st_mtim;
#endif
}

}  // namespace

uint64_t physicalMemoryBytes() {
  static const uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * pageBytes;
  return bytes;
}

void* takePages(uint64_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

void* growPages([[maybe_unused]] void* pages, [[maybe_unused]] uint64_t bytes,
                [[maybe_unused]] uint64_t newBytes) {
  // ThreadSanitizer does not follow mremap, and would mix up the old pages' users with the new ones'.
#if defined(MREMAP_MAYMOVE) && !defined(__SANITIZE_THREAD__)
  void* moved = mremap(pages, bytes, newBytes, MREMAP_MAYMOVE);
  if (moved != MAP_FAILED) return moved;
#endif
  return nullptr;
}

void returnPages(void* pages, uint64_t bytes) { munmap(pages, bytes); }

struct MappedFile::System {
  ~System() {
    if (file >= 0) close(file);
    if (watch != nullptr) watch->taken = false;
  }

  // Kept open, since the path may come to name another file.
  int file = -1;
  timespec written{};
  Watch* watch = nullptr;
};

MappedFile::MappedFile(const std::string& path) : path(path), system_(std::make_unique<System>()) {
  struct stat status {};
  void* data = MAP_FAILED;
  if ((system_->file = open(path.c_str(), O_RDONLY | O_CLOEXEC)) >= 0 && fstat(system_->file, &status) == 0 &&
      (system_->watch = freeWatch()) != nullptr) {
    data = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, system_->file, 0);
  }
  if (data == MAP_FAILED) {
    throw Error(errorCode::input,
                "Cannot read " + path + ": " + std::generic_category().message(errno) + ".");
  }
  data_ = static_cast<std::byte*>(data);
  size_ = status.st_size;
  system_->written = writeTimeOf(status);
  system_->watch->faulted = false;
  system_->watch->begin = reinterpret_cast<uintptr_t>(data);
  system_->watch->end = reinterpret_cast<uintptr_t>(data) + size_;
}

MappedFile::~MappedFile() {
  system_->watch->end = 0;
  munmap(data_, size_);
}

bool MappedFile::hasChanged() const {
  struct stat status {};
  if (system_->watch->faulted || fstat(system_->file, &status) != 0) return true;
  const timespec written = writeTimeOf(status);
  return static_cast<uint64_t>(status.st_size) != size_ || written.tv_sec != system_->written.tv_sec ||
         written.tv_nsec != system_->written.tv_nsec;
}

}  // namespace warpbench
#endif
