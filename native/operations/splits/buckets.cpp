#include <bit>
#include <mutex>

#include "operations/splits/splits.h"
#include "runtime/key_index.h"
#include "runtime/parallel.h"

namespace warpbench::splits {
namespace {

constexpr uint64_t mostBuckets = 1 << 24, lookAhead = 32;

template <class T>
void checkSize(const KeyIndex<T>& index) {
  if (index.size() <= mostBuckets) return;
  throw Error(errorCode::input, "There are over " + describeCount(mostBuckets) + " different buckets.",
              "bucket");
}

template <class T>
MatrixPtr distinctValues(const Matrix& matrix, uint64_t column, Job& job) {
  const Cells cells = cellsOf(matrix);
  std::mutex merging;
  KeyIndex<T> all;
  const uint64_t grain = std::clamp<uint64_t>(matrix.rows / (4 * hardwareThreads()), 1 << 16, 1 << 22);
  parallelRanges(job, hardwareThreads(), matrix.rows, grain, [&](uint64_t begin, uint64_t end) {
    KeyIndex<T> own;
    for (uint64_t row = begin; row < end; ++row) {
      if (row + lookAhead < end) __builtin_prefetch(&cells.at<T>(row + lookAhead, column));
      const T value = cells.at<T>(row, column);
      if (value == value) own.numberOf(value);
    }
    const std::lock_guard lock(merging);
    for (uint64_t number = 0; number < own.size(); ++number) all.numberOf(own[static_cast<int32_t>(number)]);
    checkSize(all);
  });
  const MatrixPtr values = Matrix::allocate({all.size(), 1, matrix.dtype});
  for (uint64_t number = 0; number < all.size(); ++number)
    values->data<T>()[number] = all[static_cast<int32_t>(number)];
  std::sort(values->data<T>(), values->data<T>() + all.size());
  return values;
}

}  // namespace

// Gives the dictionary's `slots` for `column` of `matrix`, and its different `values` in rising order. For a
// column of text the request has those already: the codes of its labels, in the labels' order.
Bundle findBuckets(const Bundle& request, Job& job) {
  const auto search = [&]<class T>(T) {
    return distinctValues<T>(*request.matrix("matrix"), request.count("column"), job);
  };
  const MatrixPtr values =
      request.has("values") ? request.matrix("values") : withType(request.matrix("matrix")->dtype, search);
  const MatrixPtr slots = Matrix::allocate({std::bit_ceil(4 * values->rows + 1), 2, Dtype::uint64});
  Dictionary::Slot* slot = slots->data<Dictionary::Slot>();
  const Dictionary dictionary{slot, slots->rows - 1, 0};
  for (uint64_t bucket = 0; bucket < values->rows; ++bucket) {
    const uint64_t key = cellsOf(*values).key(bucket, 0);
    uint64_t at = dictionary.homeOf(key);
    while (slot[at].place != 0) at = (at + 1) & dictionary.mask;
    slot[at] = {key, bucket + 1};
  }
  return {{{"slots", slots}, {"values", values}}, {}};
}

}  // namespace warpbench::splits
