#include "runtime/error.h"

#include <array>
#include <cstdio>
#include <mutex>

namespace warpbench {
namespace {

std::mutex fatalMutex;
std::string fatalMessage;

}  // namespace

std::string fatalGpuError() {
  const std::lock_guard lock(fatalMutex);
  return fatalMessage;
}

void noteFatalGpuError(const std::string& message) {
  const std::lock_guard lock(fatalMutex);
  if (fatalMessage.empty()) fatalMessage = message;
}

std::string describeBytes(uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.2f %s", amount, units.at(unit));
  return text.data();
}

std::string describeCount(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace warpbench
