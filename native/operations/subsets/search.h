// The host's side of a search, the same for both back ends.
#pragma once

#include "operations/subsets/board.h"
#include "operations/subsets/shortlist.h"

namespace warpbench::subsets {

using Words = std::vector<uint32_t>;

// What a round came to.
struct Outcome {
  Counters counters{};
  Words offers, spills;
};

// All of a board but its addresses. It has fewer `teams` if their stacks would take over `mostBytes`.
Board boardFor(const Problem& problem, uint64_t teams, int64_t workPerTeam, uint64_t mostBytes);
uint64_t limitCount(const Problem& problem);
// The most nodes that one round is given.
inline uint64_t nodeCapacity(const Board& board) { return 4 * board.spillCapacity(); }

// Cross-products, a shortlist that has been seeded, and the nodes that remain.
class Frontier {
 public:
  Frontier(const Problem& problem, const Reduced& reduced, const Job& job);

  std::vector<double> limits(double (Shortlist::*limitOf)(int) const = &Shortlist::limit) const;
  void absorb(const Words& offers, const Job& job);
  void push(std::span<const uint32_t> nodes);
  // Splits the largest nodes of an exhaustive search until there are `wanted`. A team that hands work back
  // parts with one term's subtree at a time, which is too slow a start when there are hundreds.
  void spread(uint64_t wanted);
  // The smallest nodes first, which keeps the queue short: a large one is split only when they are gone.
  Words take(uint64_t most);
  // The share of all subsets that no node covers any longer.
  double progress() const;
  int freeTermsOf(const uint32_t* node) const;

  const std::vector<double> crossProducts;
  Shortlist shortlist;
  std::vector<Words> byFreeTerms;

 private:
  void plant(const Subset& fixed, const Subset& free);

  const Problem& problem_;
  const int words_;
};

using Explore = std::function<Outcome(const std::vector<double>& limits, const Words& nodes)>;

// Runs rounds to the end. When it is cancelled it gives the best so far, with the value `incomplete`.
Bundle search(Frontier& frontier, const Board& board, Job& job, const OnHost& onHost, const Explore& explore);

// Calls `work`, and says whether it was cancelled.
template <class Work>
bool isCancelledDuring(Work work) {
  try {
    work();
    return false;
  } catch (const Error& error) {
    if (error.code != errorCode::cancelled) throw;
    return true;
  }
}

}  // namespace warpbench::subsets
