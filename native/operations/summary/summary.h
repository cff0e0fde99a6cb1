#pragma once

#include "runtime/operation.h"

// Reductions of large matrices to the few numbers that a report or a plot needs.
namespace warpbench::summary {

Operation operation();

}  // namespace warpbench::summary
