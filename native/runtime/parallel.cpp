#include "runtime/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/portable.h"

#ifdef __linux__
#include <sched.h>
#endif

namespace warpbench {
namespace {

// Threads that outlive a call, since starting one costs as much as a small job.
class Crew {
 public:
  // Runs `work` here and on up to `helpers` more threads. A helper that wakes after the caller has
  // finished is not waited for.
  void run(unsigned helpers, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    work_ = &work;
    openPlaces_ = helpers;
    lock.unlock();
    wake_.notify_all();
    work();
    lock.lock();
    openPlaces_ = 0;
    idle_.wait(lock, [this] { return busy_ == 0; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      wake_.wait(lock, [this] { return openPlaces_ > 0; });
      --openPlaces_;
      ++busy_;
      const auto& work = *work_;
      lock.unlock();
      work();
      lock.lock();
      if (--busy_ == 0) idle_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_, idle_;
  const std::function<void()>* work_ = nullptr;
  unsigned threads_ = 0, openPlaces_ = 0, busy_ = 0;
};

// Each concurrent caller gets a crew of its own, so a plot does not wait for a long run. Crews are never
// destroyed: their threads sleep until the process ends.
std::shared_ptr<Crew> borrowCrew() {
  static auto& mutex = *new std::mutex;
  static auto& idleCrews = *new std::vector<Crew*>;
  const std::lock_guard lock(mutex);
  if (idleCrews.empty()) idleCrews.push_back(new Crew);
  Crew* crew = idleCrews.back();
  idleCrews.pop_back();
  return {crew, [](Crew* returned) {
            const std::lock_guard returning(mutex);
            idleCrews.push_back(returned);
          }};
}

}  // namespace

unsigned hardwareThreads() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1u, std::thread::hardware_concurrency());
}

void parallelFor(unsigned workers, uint64_t count, const std::function<void(uint64_t)>& task) {
  if (workers <= 1 || count <= 1) {
    for (uint64_t index = 0; index < count; ++index) task(index);
    return;
  }
  std::atomic<uint64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  borrowCrew()->run(static_cast<unsigned>(std::min<uint64_t>(workers, count)) - 1, [&] {
    try {
      for (uint64_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void parallelRanges(Job& job, unsigned workers, uint64_t count, uint64_t grain,
                    const std::function<void(uint64_t, uint64_t)>& task) {
  const uint64_t ranges = divideUp(count, grain);
  std::atomic<uint64_t> finished = 0;
  parallelFor(workers, ranges, [&](uint64_t range) {
    task(range * grain, std::min(count, (range + 1) * grain));
    job.report(static_cast<double>(++finished) / ranges);
  });
}

}  // namespace warpbench
