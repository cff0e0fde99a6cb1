// A search runs in rounds. In each, teams (a warp, or a CPU thread) claim nodes from a queue and walk their
// subtrees. A team that has done its share of the round, or that sees others idle, hands back what is left of
// its subtree as new nodes. So launches are short and even, and the host can tighten the limits between them.
#pragma once

#include "operations/subsets/terms.h"
#include "operations/subsets/triangle.h"

namespace warpbench::subsets {

// A team keeps this many levels of its walk, and hands back what lies deeper.
inline constexpr int mostDepth = 24;
// The exhaustive walk screens all subsets of this many terms at once.
inline constexpr int denseTerms = 11;

struct Counters {
  uint32_t claimed, offers, spills;
  // In entries of triangles.
  unsigned long long work;
};

// A node is two masks of terms: those in every subset below it, and those still to be decided. An offer is
// a lower bound on the RSS, as two words, and one mask.
struct Board {
  const double* crossProducts;
  const Term* terms;
  int termCount, target, words, minSize, maxSize;

  // For each size in the exhaustive walk. In the pruned one, the largest among a size and the next few below.
  const double* limits;
  const uint32_t* nodes;
  uint32_t nodeCount;
  // Teams stop when there are `offerRoom` offers or `spillRoom` spills, with enough space left to do so.
  uint32_t *offers, *spills, offerRoom, spillRoom;
  Counters* counters;
  // In entries of triangles.
  int64_t workPerTeam;

  double* workspaces;
  uint32_t teams;
  int stackEntries;

  HOST_DEVICE int nodeWords() const { return 2 * words; }
  HOST_DEVICE int offerWords() const { return 2 + words; }
  HOST_DEVICE int limitAt(int size, int below) const { return size * (termCount + 1) + below; }
  uint64_t offerCapacity() const { return offerRoom + 2 * uint64_t{teams}; }
  uint64_t spillCapacity() const { return spillRoom + (mostDepth + 2) * uint64_t{teams}; }
  // The stack, and six lists with a place for each row.
  HOST_DEVICE uint64_t workspaceEntries() const { return stackEntries + 6 * (target + 2); }
};

HOST_DEVICE bool hasBit(const uint32_t* mask, int bit) { return mask[bit / 32] >> bit % 32 & 1; }
HOST_DEVICE void flipBit(uint32_t* mask, int bit) { mask[bit / 32] ^= 1u << bit % 32; }

}  // namespace warpbench::subsets
