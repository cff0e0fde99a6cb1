// One thread traps, which ends the CUDA context as an illegal address or a watchdog would. Neither front end
// offers it. It lets the recovery from a fatal error be tested by causing one.
#include "operations/ceiling/ceiling.h"
#include "runtime/cuda/gpu_run.h"

namespace warpbench::ceiling {
namespace {

__global__ void fault(bool traps) {
  if (traps) __trap();
}

Kernel mainKernel(const Bundle&, const GpuTarget& target) {
  return {"fault", reinterpret_cast<const void*>(fault), {target.blocksOr(1), target.threadsOr(1)}, {}};
}

Bundle run(const Bundle&, const Kernel& kernel, GpuRun& gpu) {
  gpu.launch(kernel, {}, true);
  return {};
}

}  // namespace

GpuVariant faultVariant() { return {mainKernel, run}; }

}  // namespace warpbench::ceiling
