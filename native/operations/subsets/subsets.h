#pragma once

#include "operations/subsets/design.h"
#include "operations/subsets/terms.h"
#include "runtime/run.h"

namespace warpbench::subsets {

enum class Search { list, exhaustive, pruned };

struct Problem {
  explicit Problem(const Bundle& request);

  Subset columnsOf(Members subset) const { return subsets::columnsOf(subset, terms); }
  // How many subsets there are of the sizes asked for.
  double subsetCount() const;

  Design design;
  std::span<const Term> terms;
  Subset forced, optional;
  uint64_t rowsUsed;
  Search search;
  int minSize, maxSize;
  size_t best;
};

// The request's list, as terms and as columns, and a result's models.
inline List listIn(const Bundle& bundle) { return {bundle.matrix("starts"), bundle.matrix("members")}; }
inline List columnListIn(const Bundle& request) {
  return {request.matrix("columnStarts"), request.matrix("columnMembers")};
}

// The ways to choose from `least` to `most` of `items`.
double choices(int items, int least, int most);

// Runs host work, which a GPU run puts on its timeline.
using OnHost = std::function<void(const std::string& name, const std::function<void()>& work)>;

Bundle runReference(const Bundle& request, CpuRun& run);
Bundle runTunedOnCpu(const Bundle& request, CpuRun& run);
GpuVariant heapVariant();
GpuVariant scratchVariant();
GpuVariant tunedVariant();

Bundle arrange(const Bundle& request, Job& job);
Bundle survey(const Bundle& request, Job& job);
Bundle resolveList(const Bundle& request, Job& job);
Bundle forecastExhaustive(const Bundle& request, Job& job);
Bundle forecastPruned(const Bundle& request, Job& job);
Bundle generate(const Bundle& request, Job& job);
Bundle verify(const Bundle& requestAndResult, Job& job);
Bundle diagnose(const Bundle& requestAndResult, Job& job);
Bundle summarise(const Bundle& requestAndResult, Job& job);
Bundle coefficients(const Bundle& resultAndRange, Job& job);
Bundle fitted(const Bundle& requestAndResult, Job& job);

Operation operation();

}  // namespace warpbench::subsets
