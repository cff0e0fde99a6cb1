#pragma once

#include <cstdint>
#include <optional>

#include "runtime/devices.h"

namespace warpbench {

struct Extent {
  uint64_t x = 1, y = 1, z = 1;
  uint64_t count() const { return x * y * z; }
};

struct Geometry {
  Extent blocks, threads;
  uint64_t totalThreads() const { return blocks.count() * threads.count(); }
};

// What the user asked for. A variant chooses the parts that are absent.
struct GeometryRequest {
  std::optional<Extent> blocks, threads;
};

// Throws, naming the limit, unless the device can launch it.
void checkGeometry(const GeometryRequest& request, const GpuInfo& device);

}  // namespace warpbench
