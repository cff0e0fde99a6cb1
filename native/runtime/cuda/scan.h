#pragma once

#include "runtime/cuda/gpu_run.h"

namespace warpbench {

// Exclusive prefix sums of `count` values, as often as needed.
class Scanner {
 public:
  Scanner(uint64_t count, GpuRun& run);
  // Replaces each value by the sum of those before it.
  void scan(const std::string& name, uint64_t* values);

 private:
  uint64_t count_;
  GpuRun& run_;
  size_t bytes_ = 0;
  void* storage_ = nullptr;
};

}  // namespace warpbench
