#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace warpbench {

// Random numbers addressed by a counter (the SplitMix64 mix), so that generated data does not depend on
// how many threads made it, or in which order.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : origin_(mix(mix(seed) + stream)) {}

  uint64_t bits(uint64_t counter) const { return mix(origin_ + (counter + 1) * 0x9e3779b97f4a7c15); }
  // In [0, 1).
  double uniform(uint64_t counter) const { return static_cast<double>(bits(counter) >> 11) * 0x1p-53; }

  double normal(uint64_t counter) const {
    return std::sqrt(-2 * std::log(1 - uniform(2 * counter))) *
           std::cos(2 * std::numbers::pi * uniform(2 * counter + 1));
  }

 private:
  static uint64_t mix(uint64_t state) {
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    return state ^ (state >> 31);
  }

  uint64_t origin_;
};

}  // namespace warpbench
