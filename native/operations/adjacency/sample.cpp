// What a few random pairs of rows tell about the job before it runs.
#include <numeric>

#include "operations/adjacency/adjacency.h"
#include "operations/adjacency/filters.h"
#include "operations/adjacency/triangle_index.h"
#include "runtime/random.h"

namespace warpbench::adjacency {
namespace {

constexpr uint64_t mostPairs = 20'000, mostCoordinates = 1 << 22, leastGridRows = 4096;
// A pair in neighbouring cells costs about 20 times one in a tile, and an exact test about 100 times.
constexpr double mostGridShare = 0.05, mostOpenShare = 0.01;

std::vector<Cell> pairsOf(const Problem& problem) {
  const uint64_t all = problem.pairCount();
  const uint64_t count = std::min({all, mostPairs, divideUp(mostCoordinates, problem.rows.dimensions)});
  const Random random(0, 0);
  std::vector<Cell> pairs(count);
  for (uint64_t turn = 0; turn < count; ++turn) {
    const Cell cell = cellOfTriangle(count == all ? turn : random.bits(turn) % all);
    pairs[turn] = {cell.column, cell.row + 1};
  }
  return pairs;
}

// It covers the bulk of the points, with up to about two cells for each.
Grid gridFor(const Rows& rows, const std::vector<Cell>& pairs) {
  Grid grid{{0, 0, 0}, {1, 1, 1}, 0};
  double extents[3]{};
  for (uint32_t axis = 0; axis < rows.dimensions; ++axis) {
    std::vector<double> values;
    for (const Cell& pair : pairs)
      values.push_back(orZero(rows.at(values.size() % 2 ? pair.row : pair.column, axis)));
    std::ranges::sort(values);
    grid.origin[axis] = values[values.size() / 2];
    extents[axis] = std::min(1e300, 1.25 * (values[values.size() * 9 / 10] - values[values.size() / 10]));
  }
  grid.perWidth = 1 / std::max({rows.threshold * (1 + 0x1p-18), std::ranges::max(extents) * 0x1p-27, 1e-300});

  double* sides = grid.sides;
  for (uint32_t axis = 0; axis < rows.dimensions; ++axis)
    sides[axis] = std::ceil(extents[axis] * grid.perWidth) + 2;
  while (sides[0] * sides[1] * sides[2] > 2.0 * rows.count) {
    double& longest = *std::ranges::max_element(grid.sides);
    longest = std::floor(longest * 0.9);
  }
  // With a common factor, points along a diagonal would wrap into the same few cells.
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] < 3) sides[axis] = 1;
    const uint64_t earlier = (axis > 0 ? uint64_t{grid.side(0)} : 1) * (axis > 1 ? grid.side(1) : 1);
    while (std::gcd(earlier, grid.side(axis)) > 1) ++sides[axis];
  }
  return grid;
}

bool areInNeighbouringCells(const Grid& grid, const Rows& rows, const Cell& pair) {
  for (int axis = 0; axis < static_cast<int>(rows.dimensions); ++axis) {
    const uint32_t a = grid.placeOn(axis, rows.at(pair.row, axis)),
                   b = grid.placeOn(axis, rows.at(pair.column, axis));
    if ((a + grid.side(axis) + 1 - b) % grid.side(axis) > 2) return false;
  }
  return rows.isProper(pair.row) && rows.isProper(pair.column);
}

bool isOpenInFloat32(const Rows& rows, const Cell& pair) {
  using Filter = LineFilter<float>;
  float a[Filter::count], b[Filter::count];
  const Vector origin = originAt(rows, pair.row / tileSide * tileSide);
  Filter::describe(rows, pair.row, origin, a);
  Filter::describe(rows, pair.column, origin, b);
  const Verdict verdict = Filter::judge(
      a, [&](int at) { return b[at]; }, static_cast<float>(rows.threshold * rows.scale));
  return verdict.inside >= 0 && verdict.outside >= 0;
}

}  // namespace

// Gives the pairs' `distances`, `needsFloat64` for the line filter, and where that is less work than tiles a
// `grid`, with the `candidates` that a point meets in it.
Bundle sample(const Bundle& request, Job&) {
  const Problem problem(request);
  const Rows& rows = problem.rows;
  const std::vector<Cell> pairs = pairsOf(problem);
  const auto shareOf = [&](auto holds) {
    return static_cast<double>(std::ranges::count_if(pairs, holds)) / pairs.size();
  };
  std::vector<double> distances;
  for (const Cell& pair : pairs) distances.push_back(rows.distance(pair.row, pair.column));

  Bundle found{{{"distances", Matrix::copyOf<double>(distances, Dtype::float64)}}, {}};
  found.values["needsFloat64"] =
      rows.areLines && shareOf([&](const Cell& pair) { return isOpenInFloat32(rows, pair); }) > mostOpenShare;
  found.values["hostRoom"] = static_cast<double>(hostRoom());
  if (rows.dimensions > 3 || rows.count < leastGridRows) return found;
  const Grid grid = gridFor(rows, pairs);
  const double share = shareOf([&](const Cell& pair) { return areInNeighbouringCells(grid, rows, pair); });
  if (share > mostGridShare) return found;
  found.matrices["grid"] = Matrix::copyOf<Grid>({&grid, 1}, Dtype::float64);
  found.values["candidates"] = std::max(27.0, share * rows.count);
  return found;
}

}  // namespace warpbench::adjacency
