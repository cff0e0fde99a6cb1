// The searches: each warp walks subtrees of its own (see board.h). The exhaustive one is limited by float64
// arithmetic in its screens, and the pruned one by the latency of its short, dependent steps.
#include "operations/subsets/exhaustive_walk.h"
#include "operations/subsets/pruned_walk.h"
#include "operations/subsets/search.h"
#include "operations/subsets/tuned.h"
#include "operations/subsets/warp.cuh"

namespace warpbench::subsets {
namespace {

template <class Walk, class Team>
__device__ __forceinline__ void serve(const Board& board) {
  if (Team::rank() >= board.teams) return;
  Worker worker(Team(), board, static_cast<uint32_t>(Team::rank()));
  worker.serve(Walk{});
  if (worker.team.leads() && worker.work > 0) atomicAdd(&board.counters->work, worker.work);
}

__global__ void __launch_bounds__(256, 1) searchExhaustive(const __grid_constant__ Board board) {
  serve<ExhaustiveWalk, Warp<8>>(board);
}

__global__ void __launch_bounds__(1024) searchPruned(const __grid_constant__ Board board) {
  serve<PrunedWalk, Warp<2>>(board);
}

Kernel mainKernel(const Bundle& request, const GpuTarget& target) {
  const Problem problem(request);
  if (problem.search == Search::list) return listKernel(request, target);
  const bool isPruned = problem.search == Search::pruned;
  const void* function = reinterpret_cast<const void*>(isPruned ? searchPruned : searchExhaustive);
  const Extent threads = target.threadsOr(128);
  // More teams would split a pruned tree finer, and opening the extra nodes costs more than they gain.
  const Extent blocks = target.blocksOr(target.residentBlocks(function, threads) / (isPruned ? 2 : 1));
  return {isPruned ? "search pruned" : "search exhaustive",
          function,
          {blocks, threads},
          Declared{8, 8}.butIrregular()};
}

// Some milliseconds at first, so that the limits tighten early, and longer as the search goes on, so that its
// timeline stays short.
int64_t workInRound(const Problem& problem, const GpuInfo& device, int round) {
  const int64_t first = problem.search == Search::pruned ? 800'000 : 4'000'000;
  return first * std::min(1 + round / 32, 32) * 2 / std::max(2, device.float64Slowdown / 4);
}

Bundle searchOnGpu(const Problem& problem, const Reduced& reduced, const Kernel& kernel, GpuRun& run) {
  std::optional<Frontier> frontier;
  run.onHost("cross-products, stepwise start", [&] { frontier.emplace(problem, reduced, run.job()); });
  // Blocks beyond those that the device holds at once would only find the queue empty.
  const uint64_t blocks =
      std::min(kernel.geometry.blocks.count(),
               GpuTarget{run.device(), {}}.residentBlocks(kernel.function, kernel.geometry.threads));
  Board board = boardFor(problem, blocks * divideUp(kernel.geometry.threads.count(), warpLanes), 0,
                         run.spareBytes() / 2);
  board.crossProducts = run.send("cross-products", std::span(frontier->crossProducts));
  board.terms = run.send("terms", problem.terms);
  board.workspaces = run.allocate<double>("stacks", board.teams * board.workspaceEntries());
  board.offers = run.allocate<uint32_t>("offers", board.offerCapacity() * board.offerWords());
  board.spills = run.allocate<uint32_t>("spilt nodes", board.spillCapacity() * board.nodeWords());

  // One copy brings a round its zeroed counters, its limits and its nodes.
  const uint64_t limitsAt = sizeof(Counters), nodesAt = limitsAt + limitCount(problem) * sizeof(double);
  std::byte* queue =
      run.allocate("queue", nodesAt + nodeCapacity(board) * board.nodeWords() * sizeof(uint32_t));
  board.counters = reinterpret_cast<Counters*>(queue);
  board.limits = reinterpret_cast<double*>(queue + limitsAt);
  board.nodes = reinterpret_cast<uint32_t*>(queue + nodesAt);
  std::vector<std::byte> packed;
  int round = 0;
  const auto explore = [&](const std::vector<double>& limits, const Words& nodes) {
    packed.resize(nodesAt + nodes.size() * sizeof(uint32_t));
    std::ranges::copy(std::as_bytes(std::span(limits)), packed.begin() + limitsAt);
    std::ranges::copy(std::as_bytes(std::span(nodes)), packed.begin() + nodesAt);
    run.copyIn("limits and nodes", queue, packed.data(), packed.size());
    board.nodeCount = static_cast<uint32_t>(nodes.size() / board.nodeWords());
    board.workPerTeam = workInRound(problem, run.device(), round++);
    run.launch(kernel, {packed.size(), 0}, board);

    Outcome outcome;
    run.copyOut("counters", &outcome.counters, board.counters, sizeof(Counters));
    run.load(kernel).work.operations += 2 * outcome.counters.work;
    const auto fetch = [&](const char* name, Words& words, const uint32_t* source, uint64_t count) {
      words.resize(count);
      if (count > 0) run.copyOut(name, words.data(), source, count * sizeof(uint32_t));
    };
    fetch("offers", outcome.offers, board.offers, uint64_t{outcome.counters.offers} * board.offerWords());
    fetch("spilt nodes", outcome.spills, board.spills, uint64_t{outcome.counters.spills} * board.nodeWords());
    return outcome;
  };
  return search(
      *frontier, board, run.job(), [&](auto& name, auto& work) { run.onHost(name, work); }, explore);
}

Bundle runTuned(const Bundle& request, const Kernel& kernel, GpuRun& run) {
  const Problem problem(request);
  const Reduced reduced = reduceRows(request, run);
  return problem.search == Search::list ? scoreListOnGpu(request, reduced, kernel, run)
                                        : searchOnGpu(problem, reduced, kernel, run);
}

}  // namespace

GpuVariant tunedVariant() { return {mainKernel, runTuned}; }

}  // namespace warpbench::subsets
