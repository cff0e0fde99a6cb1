#include "operations/splits/splits.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace warpbench::splits {
namespace {

// Puts the values of these rising ranks in their places, which is quicker than sorting them all.
void select(double* values, uint64_t begin, uint64_t end, std::span<const uint64_t> ranks) {
  if (ranks.empty()) return;
  const size_t middle = ranks.size() / 2;
  std::nth_element(values + begin, values + ranks[middle], values + end);
  select(values, begin, ranks[middle], ranks.first(middle));
  select(values, ranks[middle] + 1, end, ranks.subspan(middle + 1));
}

// As numpy.quantile's default, which interpolates between the two nearest values.
void quantilesOf(std::vector<double>& values, std::span<double> found) {
  std::ranges::fill(found, NAN);
  if (values.empty()) return;
  const auto placeOf = [&](size_t at) { return (at + 1.0) / (found.size() + 1.0) * (values.size() - 1.0); };
  std::vector<uint64_t> ranks;
  for (size_t at = 0; at < found.size(); ++at) {
    for (const double rank : {std::floor(placeOf(at)), std::ceil(placeOf(at))}) {
      if (ranks.empty() || rank > ranks.back()) ranks.push_back(static_cast<uint64_t>(rank));
    }
  }
  select(values.data(), 0, values.size(), ranks);
  for (size_t at = 0; at < found.size(); ++at) {
    const double place = placeOf(at), share = place - std::floor(place);
    const double low = values[static_cast<size_t>(place)],
                 high = values[static_cast<size_t>(std::ceil(place))], gap = high - low;
    found[at] = !std::isfinite(gap) ? high : share < 0.5 ? low + gap * share : high - gap * (1 - share);
  }
}

}  // namespace

// Gives `quantiles`, a row of `count` for each of the `columns` of `data`, or NaN for one with no value. They
// come from at most `mostRows` rows, one at random from each equal stretch.
Bundle quantiles(const Bundle& request, Job& job) {
  const Matrix& data = *request.matrix("data");
  const auto columns = request.matrix("columns")->rowsAs<int32_t>();
  const uint64_t count = request.count("count"), step = divideUp(data.rows, request.count("mostRows"));
  const MatrixPtr found = Matrix::allocate({columns.size(), count, Dtype::float64});
  const Random random(0, 0);
  parallelRanges(job, hardwareThreads(), columns.size(), 1, [&](uint64_t feature, uint64_t) {
    std::vector<double> values;
    for (uint64_t first = 0; first < data.rows; first += step) {
      const uint64_t row = step == 1 ? first : first + random.bits(first) % std::min(step, data.rows - first);
      const double value = cellsOf(data).number(row, columns[feature]);
      if (!std::isnan(value)) values.push_back(value);
    }
    quantilesOf(values, {found->data<double>() + feature * count, count});
  });
  return {{{"quantiles", found}}, {}};
}

}  // namespace warpbench::splits
