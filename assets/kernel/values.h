// The values of a buffer in host memory, in any of its types. Like harness.h, it includes only C's headers.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

// A buffer of halves needs these names, also where the user's file does not include their headers.
struct __half;
struct __nv_bfloat16;

namespace warpbench_harness {

// In the order of common/dtypes.ts.
enum Type {
  float32,
  float64,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  none
};
const size_t bytesOf[] = {4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 0};

const size_t blockValues = 2048;
const double exactLimit = 1ull << 53;

// nvcc leaves host code unoptimised, which keeps each build short. These marks are for the loops over all
// values.
#ifdef __clang__
#define WARPBENCH_OPTIMISED
#else
#define WARPBENCH_OPTIMISED __attribute__((optimize("O2")))
#endif
#define WARPBENCH_INLINED __attribute__((always_inline))

// A float of 16 bits. CUDA's own headers for these would slow the build of every kernel that has no use for
// them.
template <int fractionBits>
struct Half {
  uint16_t bits;

  static const int droppedBits = 52 - fractionBits;
  static const uint64_t infinity = 0x8000 - (1 << fractionBits);
  // The least normal double is to the least normal half as this is to 1. A half times this is therefore a
  // double whose upper bits are the half's own, subnormals included.
  WARPBENCH_INLINED static double scale() {
    const uint64_t wide = ((1ull << (14 - fractionBits)) - 1) << 52;
    double value;
    memcpy(&value, &wide, sizeof value);
    return value;
  }

  // Rounds to the nearest, and a tie to the even one.
  WARPBENCH_INLINED void operator=(double value) {
    const double scaled = fabs(value) * scale();
    uint64_t wide;
    memcpy(&wide, &scaled, sizeof wide);
    wide = (wide + (1ull << (droppedBits - 1)) - 1 + (wide >> droppedBits & 1)) >> droppedBits;
    bits = value != value ? 0x7fff : (wide < infinity ? wide : infinity) | (copysign(1., value) < 0) << 15;
  }

  WARPBENCH_INLINED operator double() const {
    const uint64_t magnitude = bits & 0x7fff, wide = magnitude << droppedBits;
    double value;
    memcpy(&value, &wide, sizeof value);
    value = magnitude < infinity ? value / scale() : magnitude == infinity ? INFINITY : NAN;
    return bits >> 15 ? -value : value;
  }
};

template <class From, class To>
WARPBENCH_OPTIMISED void copy(const From* from, size_t count, To* to) {
  for (size_t index = 0; index < count; index++) to[index] = from[index];
}

// Calls `work` with the values as an array of their type.
template <class Work>
void withType(int type, void* values, Work work) {
  switch (type) {
    case float32:
      return work((float*)values);
    case float64:
      return work((double*)values);
    case float16:
      return work((Half<10>*)values);
    case bfloat16:
      return work((Half<7>*)values);
    case int8:
      return work((int8_t*)values);
    case int16:
      return work((int16_t*)values);
    case int32:
      return work((int32_t*)values);
    case int64:
      return work((int64_t*)values);
    case uint8:
      return work((uint8_t*)values);
    case uint16:
      return work((uint16_t*)values);
    case uint32:
      return work((uint32_t*)values);
    default:
      return work((uint64_t*)values);
  }
}

// Values in host memory. A long double holds those of every type exactly.
struct Array {
  int type = none, isByColumn = 0;
  void* values = nullptr;

  long double at(size_t index) const {
    long double value = 0;
    withType(type, values, [&](auto* typed) { value = typed[index]; });
    return value;
  }

  // Far quicker than `at`, but it rounds whole numbers from `exactLimit` on.
  void widen(size_t first, size_t count, double* block) const {
    withType(type, values, [=](auto* typed) { copy(typed + first, count, block); });
  }
};

}  // namespace warpbench_harness
