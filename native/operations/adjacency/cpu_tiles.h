#pragma once

#include "operations/adjacency/adjacency.h"

namespace warpbench::adjacency {

// Fills the band from its diagonal on. With `mirrored` the band is the whole matrix, and both halves are
// filled.
void fillBand(const Problem& problem, const Band& band, bool mirrored, unsigned workers, Job& job);

}  // namespace warpbench::adjacency
