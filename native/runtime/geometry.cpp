#include "runtime/geometry.h"

#include "runtime/error.h"

namespace warpbench {
namespace {

// Kernels flatten the block index into 32 bits.
constexpr uint64_t mostBlocks = INT32_MAX;

void checkExtent(const Extent& extent, const std::array<int, 3>& sides, uint64_t total,
                 const std::string& field, const std::string& container, const GpuInfo& device) {
  const auto refuse = [&](uint64_t limit, const std::string& direction) {
    throw Error(errorCode::input,
                "Too many " + field + ": on " + device.name + " a " + container + " holds at most " +
                    std::to_string(limit) + " " + field + direction + ".",
                field);
  };
  if (static_cast<double>(extent.x) * extent.y * extent.z > total) refuse(total, "");
  const std::array given{extent.x, extent.y, extent.z};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (given[axis] == 0) throw Error(errorCode::input, "Each side of " + field + " is at least 1.", field);
    if (given[axis] > static_cast<uint64_t>(sides[axis]))
      refuse(sides[axis], std::string(" along ") + "xyz"[axis]);
  }
}

}  // namespace

void checkGeometry(const GeometryRequest& request, const GpuInfo& device) {
  if (request.threads) {
    checkExtent(*request.threads, device.maxThreads, device.maxThreadsPerBlock, "threads", "block", device);
  }
  if (request.blocks) checkExtent(*request.blocks, device.maxBlocks, mostBlocks, "blocks", "grid", device);
}

}  // namespace warpbench
