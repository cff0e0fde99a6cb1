#include "operations/splits/splits.h"
#include "runtime/parallel.h"

namespace warpbench::splits {

// Gives `pairs`: for each feature and threshold, the share of its values that go left, and the fall in Gini
// impurity with the buckets as classes. Also gives the rows that were `counted`, and the `blankAmounts` in
// the value column.
Bundle summarise(const Bundle& both, Job& job) {
  struct Pair {
    double leftShare, gain;
  };
  const Problem problem(both);
  const Tallies tallies = talliesIn(both);
  const uint64_t buckets = problem.dictionary.buckets;
  const MatrixPtr pairs = Matrix::allocate({problem.thresholds.size(), 2, Dtype::float64});
  parallelRanges(job, hardwareThreads(), pairs->rows, 64, [&](uint64_t begin, uint64_t end) {
    for (uint64_t pair = begin; pair < end; ++pair) {
      const Feature& feature = problem.featureOf(pair);
      const uint64_t *lefts = tallies.counts + feature.firstCell + (pair - feature.firstPair),
                     *alls = tallies.counts + feature.presentCell();
      double left = 0, all = 0, gaps = 0;
      for (uint64_t at = 0; at < buckets * tallies.cells; at += tallies.cells) {
        left += static_cast<double>(lefts[at]);
        all += static_cast<double>(alls[at]);
      }
      // The gain is also the weighted squared difference of the two sides' shares, which cancels nothing.
      const double right = all - left;
      for (uint64_t at = 0; at < buckets * tallies.cells && left > 0 && right > 0; at += tallies.cells) {
        const double gap =
            static_cast<double>(lefts[at]) / left - static_cast<double>(alls[at] - lefts[at]) / right;
        gaps += gap * gap;
      }
      pairs->data<Pair>()[pair] = {left / all, left / all * (right / all) * gaps};
    }
  });

  double counted = 0;
  for (uint64_t bucket = 0; bucket < buckets; ++bucket) {
    const uint64_t* cell = tallies.counts + bucket * tallies.cells + problem.featureOf(0).presentCell();
    counted += static_cast<double>(cell[0] + cell[1]);
  }

  std::atomic<uint64_t> blanks = 0;
  parallelRanges(job, hardwareThreads(), problem.hasSums() ? problem.rows : 0, 1 << 18,
                 [&](uint64_t begin, uint64_t end) {
                   uint64_t own = 0;
                   for (uint64_t row = begin; row < end; ++row)
                     own += std::isnan(problem.data.number(row, problem.valueColumn));
                   blanks += own;
                 });
  return {{{"pairs", pairs}}, {{"counted", counted}, {"blankAmounts", static_cast<double>(blanks)}}};
}

}  // namespace warpbench::splits
