#include "runtime/vectorised.h"

#include <array>
#include <cstdlib>

namespace warpbench {
namespace {

VectorLevel widestLevel() {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    return VectorLevel::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorLevel::avx2;
#endif
  return VectorLevel::baseline;
}

}  // namespace

std::string nameOf(VectorLevel level) {
  return std::array{"baseline", "avx2", "avx512"}.at(static_cast<size_t>(level));
}

VectorLevel vectorLevel() {
  static const VectorLevel level = [] {
    const char* wanted = std::getenv("WARPBENCH_VECTORS");
    for (const auto lower : {VectorLevel::baseline, VectorLevel::avx2}) {
      if (wanted != nullptr && nameOf(lower) == wanted && lower < widestLevel()) return lower;
    }
    return widestLevel();
  }();
  return level;
}

}  // namespace warpbench
