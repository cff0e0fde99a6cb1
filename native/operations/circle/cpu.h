#pragma once

#include "operations/circle/fit.h"

namespace warpbench::circle {

// One group's fit, with the passes over a long group shared among `workers` threads.
Fitted fitOnCpu(const Points& points, const Options& options, float* steps, unsigned workers, const Job& job);

// A fit that is ready for its first pass over all points, and `fromSample` has its start value already.
// Medians are no sums, so a robust one always has its start and scale.
template <bool robust>
Fit<robust> startOnCpu(const Points& points, const Options& options, float* steps, bool fromSample = false);

}  // namespace warpbench::circle
