#include <cub/device/device_scan.cuh>

#include "runtime/cuda/scan.h"

namespace warpbench {

void scanInPlace(const std::string& name, uint64_t* values, uint64_t count, GpuRun& run) {
  size_t bytes = 0;
  check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, count), "plan a scan");
  void* storage = run.allocate("room to " + name, bytes);
  run.callLibrary(name, {2 * count * sizeof(uint64_t), count}, [&](cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, values, count, stream);
  });
}

}  // namespace warpbench
