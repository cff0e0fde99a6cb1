#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace warpbench {

// The names match `ErrorCode` in main/core/errors.ts.
namespace errorCode {
inline constexpr const char* input = "input";
inline constexpr const char* cancelled = "cancelled";
inline constexpr const char* outOfMemory = "out-of-memory";
inline constexpr const char* noGpu = "no-gpu";
inline constexpr const char* cuda = "cuda";
inline constexpr const char* gpuLost = "gpu-lost";
inline constexpr const char* internal = "internal";
}  // namespace errorCode

// A failure worded for the user. `field` names the setting at fault, if one is.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message, std::string field = {})
      : std::runtime_error(message), code(code), field(std::move(field)) {}

  // Not a pointer: whether equal literals share an address is up to the linker.
  std::string code;
  std::string field;
};

// The first error that left CUDA unusable for the rest of the process, or empty text.
std::string fatalGpuError();
void noteFatalGpuError(const std::string& message);

// "1.50 GiB", for messages.
std::string describeBytes(uint64_t bytes);
// "1,048,576".
std::string describeCount(uint64_t count);

}  // namespace warpbench
