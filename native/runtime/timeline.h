#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace warpbench {

enum class SpanKind { h2d, d2h, d2d, memset, kernel, alloc, host };

// The `stream` of a span in a run record.
enum class Lane { host, compute, copyIn, copyOut };

struct Span {
  std::string name;
  SpanKind kind;
  Lane lane;
  double startMs, endMs;
  uint64_t bytes;
};

// The spans of one run, on a clock that starts with it.
class Timeline {
 public:
  double nowMs() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }
  void restartClock() { start_ = Clock::now(); }

  // Times `work` on the calling thread.
  template <class Work>
  void measure(std::string name, SpanKind kind, uint64_t bytes, Work&& work) {
    const double startMs = nowMs();
    work();
    const double endMs = nowMs();
    spans.push_back({std::move(name), kind, Lane::host, startMs, endMs, bytes});
  }

  std::vector<Span> spans;

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace warpbench
