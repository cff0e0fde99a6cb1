#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/error.h"

namespace warpbench {

enum class Dtype { int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64 };

inline constexpr std::array<std::string_view, 10> dtypeNames{
    "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64"};

inline std::string nameOf(Dtype dtype) { return std::string(dtypeNames.at(static_cast<size_t>(dtype))); }

inline Dtype dtypeNamed(const std::string& name) {
  const auto found = std::find(dtypeNames.begin(), dtypeNames.end(), name);
  if (found == dtypeNames.end()) throw Error(errorCode::input, "There is no type " + name + ".", "dtype");
  return static_cast<Dtype>(found - dtypeNames.begin());
}

inline bool isUnsigned(Dtype dtype) { return dtype >= Dtype::uint8 && dtype <= Dtype::uint64; }

// Calls `visit` with a zero of the C++ type that `dtype` stands for.
template <class Visit>
decltype(auto) withType(Dtype dtype, Visit&& visit) {
  // clang-format off
  switch (dtype) {
    case Dtype::int8: return visit(int8_t{});
    case Dtype::int16: return visit(int16_t{});
    case Dtype::int32: return visit(int32_t{});
    case Dtype::int64: return visit(int64_t{});
    case Dtype::uint8: return visit(uint8_t{});
    case Dtype::uint16: return visit(uint16_t{});
    case Dtype::uint32: return visit(uint32_t{});
    case Dtype::uint64: return visit(uint64_t{});
    case Dtype::float32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

inline uint64_t sizeOf(Dtype dtype) {
  return withType(dtype, [](auto zero) -> uint64_t { return sizeof(zero); });
}

}  // namespace warpbench
