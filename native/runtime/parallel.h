#pragma once

#include <cstdint>
#include <functional>

#include "runtime/job.h"

namespace warpbench {

// The cores that this process may use.
unsigned hardwareThreads();

// Runs tasks 0 to count - 1 on up to `workers` threads, the caller's among them. The first exception
// stops further tasks and is rethrown here.
void parallelFor(unsigned workers, uint64_t count, const std::function<void(uint64_t)>& task);

// Cuts [0, count) into ranges of `grain`, with progress and a chance to cancel after each.
void parallelRanges(Job& job, unsigned workers, uint64_t count, uint64_t grain,
                    const std::function<void(uint64_t begin, uint64_t end)>& task);

}  // namespace warpbench
