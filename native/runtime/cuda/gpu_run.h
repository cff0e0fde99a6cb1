#pragma once

#include <list>

#include "runtime/cuda/kernel.h"
#include "runtime/cuda/transfers.h"

namespace warpbench {

// What a GPU variant works with during one timed execution. All device memory, copies and launches go
// through it, so the timeline misses nothing. Buffers last until the execution ends.
class GpuRun {
 public:
  GpuRun(Context& context, const RunSettings& settings, Job& job);
  ~GpuRun();

  const GpuInfo& device() const { return context_.device; }
  unsigned* tickets() const { return context_.tickets.data<unsigned>(); }

  Upload& input(const Bundle& problem, const std::string& name);

  template <class T = std::byte>
  T* allocate(const std::string& name, uint64_t count) {
    return reinterpret_cast<T*>(allocateBytes(name, count * sizeof(T)));
  }

  // CUDA loads a kernel on first use. Doing it ahead keeps that time from between two launches.
  KernelReport& load(const Kernel& kernel);

  // The arguments must have exactly the types of the kernel's parameters.
  template <class... Arguments>
  void launch(const Kernel& kernel, Work work, Arguments... arguments) {
    void* addresses[] = {&arguments...};
    launchWith(kernel, work, addresses);
  }

  // Call between launches of long work. It lets the host run just one call ahead of the GPU, which keeps
  // progress true and Cancel prompt.
  void checkpoint(double fractionLaunched);

  MatrixPtr download(const std::string& name, const void* source, Layout layout);

  Sample finish();

 private:
  std::byte* allocateBytes(const std::string& name, uint64_t bytes);
  void launchWith(const Kernel& kernel, Work work, void** arguments);
  void overwriteCache();

  Context& context_;
  const RunSettings& settings_;
  Job& job_;
  Recorder recorder_;
  std::list<Upload> uploads_;
  std::vector<DeviceBuffer> buffers_;
  std::vector<KernelReport> kernels_;
  bool launched_ = false;
  cudaEvent_t checkpointEvent_ = nullptr;
  double checkpointFraction_ = 0;
};

}  // namespace warpbench
