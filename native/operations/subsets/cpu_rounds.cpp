#include "operations/subsets/cpu_rounds.h"

#include "operations/subsets/cpu_team.h"
#include "operations/subsets/exhaustive_walk.h"
#include "operations/subsets/pruned_walk.h"
#include "runtime/parallel.h"

namespace warpbench::subsets {

CpuRounds::CpuRounds(const Problem& problem, const Frontier& frontier, unsigned workers, int64_t workPerTeam)
    : board(boardFor(problem, workers, workPerTeam, physicalMemoryBytes() / 4)),
      search_(problem.search),
      workspaces_(board.teams * board.workspaceEntries()),
      offers_(board.offerCapacity() * board.offerWords()),
      spills_(board.spillCapacity() * board.nodeWords()) {
  board.crossProducts = frontier.crossProducts.data();
  board.terms = problem.terms.data();
  board.workspaces = workspaces_.data();
  board.offers = offers_.data();
  board.spills = spills_.data();
}

Outcome CpuRounds::operator()(const std::vector<double>& limits, const Words& nodes) {
  alignas(64) Counters counters{};
  board.counters = &counters;
  board.limits = limits.data();
  board.nodes = nodes.data();
  board.nodeCount = static_cast<uint32_t>(nodes.size() / board.nodeWords());
  parallelFor(board.teams, board.teams, [&](uint64_t rank) {
    Worker worker(CpuTeam{}, board, static_cast<uint32_t>(rank));
    if (search_ == Search::pruned) {
      vectorised([&] { worker.serve(PrunedWalk{}); });
    } else {
      vectorised([&] { worker.serve(ExhaustiveWalk{}); });
    }
    work += worker.work;
    latestWalk = worker.work - worker.openedAt;
  });
  return {counters, Words(board.offers, board.offers + counters.offers * board.offerWords()),
          Words(board.spills, board.spills + counters.spills * board.nodeWords())};
}

}  // namespace warpbench::subsets
