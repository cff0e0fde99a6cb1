#include <numeric>

#include "operations/subsets/subsets.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace warpbench::subsets {

// Standard normal predictors, each with `correlation` to the one before, and last the target: `coefficient`
// times each of `signals` random predictors, plus normal noise. `planted` has those predictors.
Bundle generate(const Bundle& request, Job& job) {
  const uint64_t rows = request.count("rows"), predictors = request.count("predictors"),
                 seed = request.count("seed");
  const double coefficient = request.number("coefficient"), noise = request.number("noise");
  const double correlation = request.number("correlation"), fresh = std::sqrt(1 - correlation * correlation);
  const Random picks(seed, 0), values(seed, 1), errors(seed, 2);

  std::vector<int32_t> planted(predictors);
  std::iota(planted.begin(), planted.end(), 0);
  std::ranges::sort(planted, {}, [&](int32_t predictor) { return picks.bits(predictor); });
  planted.resize(std::min(predictors, request.count("signals")));
  std::ranges::sort(planted);

  const MatrixPtr table = Matrix::allocate({rows, predictors + 1, Dtype::float64});
  parallelRanges(job, hardwareThreads(), rows, divideUp(1 << 18, predictors),
                 [&](uint64_t begin, uint64_t end) {
                   for (uint64_t row = begin; row < end; ++row) {
                     double* cells = table->data<double>() + row * table->columns;
                     for (uint64_t column = 0; column < predictors; ++column) {
                       const double draw = values.normal(row * predictors + column);
                       cells[column] = column == 0 ? draw : correlation * cells[column - 1] + fresh * draw;
                     }
                     cells[predictors] = noise * errors.normal(row);
                     for (const int32_t signal : planted) cells[predictors] += coefficient * cells[signal];
                   }
                 });
  return {{{"table", table}, {"planted", Matrix::copyOf<int32_t>(planted, Dtype::int32)}}, {}};
}

}  // namespace warpbench::subsets
