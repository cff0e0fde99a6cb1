// Copies two columns into float64 points, with each group's points together and the groups in rising order.
#include <numeric>

#include "operations/circle/circle.h"
#include "runtime/key_index.h"
#include "runtime/parallel.h"

namespace warpbench::circle {
namespace {

constexpr int32_t noGroup = -1;

// Fills `groupOfRow`, and gives the distinct keys in rising order. With `ranks`, a key is its entry there.
// A key that is NaN, or whose rank is negative, has no group.
template <class T>
MatrixPtr numberGroups(const Matrix& keys, uint64_t column, const int32_t* ranks, int32_t* groupOfRow,
                       Job& job) {
  KeyIndex<T> index;
  for (uint64_t row = 0; row < keys.rows; ++row) {
    if (row % (1 << 20) == 0) job.report(0.6 * row / keys.rows);
    T key = keys.data<T>()[row * keys.rowStride() + column * keys.columnStride()];
    const bool missing = ranks ? ranks[static_cast<uint64_t>(key)] < 0 : key != key;
    if (ranks) key = static_cast<T>(ranks[static_cast<uint64_t>(key)]);
    groupOfRow[row] = missing ? noGroup : index.numberOf(key);
  }
  const HostArray<int32_t> order(index.size()), place(index.size());
  std::iota(order.data(), order.data() + index.size(), 0);
  std::sort(order.data(), order.data() + index.size(),
            [&](int32_t a, int32_t b) { return index[a] < index[b]; });
  const MatrixPtr sorted = Matrix::allocate({index.size(), 1, keys.dtype});
  for (uint64_t rank = 0; rank < index.size(); ++rank) {
    sorted->data<T>()[rank] = index[order[rank]];
    place[order[rank]] = static_cast<int32_t>(rank);
  }
  for (uint64_t row = 0; row < keys.rows; ++row) {
    if (groupOfRow[row] != noGroup) groupOfRow[row] = place[groupOfRow[row]];
  }
  return sorted;
}

// `placeOf(row)` is called once for each row, in order, and is null for a row to leave out.
template <class PlaceOf>
void copyPoints(const Bundle& request, Job& job, PlaceOf placeOf) {
  const Matrix& matrix = *request.matrix("matrix");
  const uint64_t x = request.count("x") * matrix.columnStride(),
                 y = request.count("y") * matrix.columnStride();
  withType(matrix.dtype, [&]<class T>(T) {
    for (uint64_t row = 0; row < matrix.rows; ++row) {
      if (row % (1 << 20) == 0) job.report(0.6 + 0.4 * row / matrix.rows);
      const T* cells = matrix.data<T>() + row * matrix.rowStride();
      if (Point* place = placeOf(row))
        *place = {static_cast<double>(cells[x]), static_cast<double>(cells[y])};
    }
  });
}

}  // namespace

// Gives `points`, and with `keys` also `starts`, `groupOfRow` and the groups' `keys`. Without them the rows
// are `groups` equal groups, as circle.cpp reads a matrix.
Bundle arrange(const Bundle& request, Job& job) {
  const Matrix& matrix = *request.matrix("matrix");
  if (!request.has("keys")) {
    const MatrixPtr points = Matrix::allocate({matrix.rows, 2, Dtype::float64});
    const uint64_t groups = request.count("groups"), size = matrix.rows / groups;
    copyPoints(request, job, [&](uint64_t row) {
      return points->data<Point>() + (matrix.order == Order::row ? row : row % groups * size + row / groups);
    });
    return {{{"points", points}}, {}};
  }

  const Matrix& keys = *request.matrix("keys");
  const MatrixPtr groupOfRow = Matrix::allocate({matrix.rows, 1, Dtype::int32});
  int32_t* groups = groupOfRow->data<int32_t>();
  const int32_t* ranks = request.has("ranks") ? request.matrix("ranks")->data<int32_t>() : nullptr;
  const MatrixPtr sorted = withType(keys.dtype, [&]<class T>(T) {
    return numberGroups<T>(keys, request.count("keyColumn"), ranks, groups, job);
  });

  const MatrixPtr starts = Matrix::allocate({sorted->rows + 1, 1, Dtype::uint64});
  uint64_t* start = starts->data<uint64_t>();
  for (uint64_t row = 0; row < matrix.rows; ++row) start[groups[row] + 1] += groups[row] != noGroup;
  std::partial_sum(start, start + starts->rows, start);
  const MatrixPtr points = Matrix::allocate({start[sorted->rows], 2, Dtype::float64});
  const HostArray<uint64_t> filled(sorted->rows);
  copyPoints(request, job, [&](uint64_t row) {
    const int32_t group = groups[row];
    return group == noGroup ? nullptr : points->data<Point>() + start[group] + filled[group]++;
  });
  return {{{"points", points}, {"starts", starts}, {"groupOfRow", groupOfRow}, {"keys", sorted}}, {}};
}

}  // namespace warpbench::circle
