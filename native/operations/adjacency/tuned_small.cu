// The tuned variant for a few hundred rows, where the whole time is one wait for memory and one pass through
// the code. A warp makes a strip, one word of each of two rows, with a lane for each column. Both halves
// are computed. Nothing is prepared or shared, since each step that waits for another would add to that time.
#include "operations/adjacency/gpu_graph.h"
#include "runtime/cuda/grid.cuh"

namespace warpbench::adjacency {
namespace {

constexpr uint32_t mostRows = 640, rowsPerWarp = 2;

struct Certainty {
  bool isInside, isOutside;
};

template <class T>
__device__ const T* cellsOf(const Rows& rows, uint32_t row) {
  return reinterpret_cast<const T*>(rows.data) + min(row, rows.count - 1) * rows.rowStride;
}

template <class T>
struct Point {
  Vector place;

  __device__ Point(const Rows& rows, uint32_t row) {
    const auto at = [&](uint32_t axis) -> double {
      return axis < rows.dimensions ? __ldg(cellsOf<T>(rows, row) + axis * rows.columnStride) : 0;
    };
    place = {at(0), at(1), at(2)};
  }

  __device__ Certainty judge(const Rows& rows, const Point& other) const {
    const Vector offset = rows.between(place, other.place);
    const bool isInside = dot(offset, offset) < rows.squareLimit;
    return {isInside, !isInside};
  }
};

// Packed rows hold nothing else, so they are aligned for loads of two numbers.
template <class T, bool isPacked>
struct Line {
  Vector place, direction;

  __device__ Line(const Rows& rows, uint32_t row) {
    const T* cells = cellsOf<T>(rows, row);
    const auto pairAt = [&](int column) {
      if constexpr (isPacked)
        return bitCast<Pack<T, 2>>(loadWord(reinterpret_cast<const Pack<T, 2>*>(cells + column)));
      else
        return Pack<T, 2>{
            {__ldg(cells + column * rows.columnStride), __ldg(cells + (column + 1) * rows.columnStride)}};
    };
    const auto first = pairAt(0), second = pairAt(2), third = pairAt(4);
    place = {first.items[0], first.items[1], second.items[0]};
    direction = {second.items[1], third.items[0], third.items[1]};
  }

  // Compares |w·n| with reach × |n|, where w joins the places and n is the cross product of the directions. A
  // pair is left open within the rounding error, where a square could leave float64's range, or where the
  // rule for parallel lines, which only ever gives a greater distance, could apply.
  __device__ Certainty judge(const Rows& rows, const Line& other) const {
    const Vector &a = direction, &b = other.direction, w = rows.between(place, other.place);
    const Vector n{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    const double triple = fabs(w.x * n.x + w.y * n.y + w.z * n.z), area = n.x * n.x + n.y * n.y + n.z * n.z;
    const double reach = rows.threshold * rows.scale, limit = reach * reach * area;
    const double size = sumOfSizes(a) * sumOfSizes(b), parallel = 2 * rows.parallelSine * size;
    const double error = size * (sumOfSizes(w) + reach) * 0x1p-46, most = triple + error,
                 least = triple - error;
    // & and not &&, whose branches would keep the next row's loads waiting.
    const bool isInRange = (size > 0x1p-400) & (size < 0x1p400);
    const bool isInside = isInRange & (most * most < limit) & (area > parallel * parallel);
    const bool isOutside = isInRange & (least * fabs(least) > limit);
    return {isInside, isOutside};
  }
};

template <class Shape>
__global__ void __launch_bounds__(1024)
    fillStrips(const __grid_constant__ Rows rows, const Band band, uint32_t strips) {
  const unsigned lane = threadRank() % warpLanes, warp = threadRank() / warpLanes,
                 warps = threadCount() / warpLanes;
  if (warp == warps) return;
#pragma unroll 1
  for (uint64_t strip = uint64_t{blockRank()} * warps + warp; strip < strips;
       strip += uint64_t{blockCount()} * warps) {
    const uint32_t across = static_cast<uint32_t>(band.stride), word = static_cast<uint32_t>(strip) % across,
                   top = band.firstRow + static_cast<uint32_t>(strip) / across * rowsPerWarp,
                   column = 32 * word + lane;
    const Shape own(rows, column);
    uint32_t inside = 0, open = 0;
#pragma unroll
    for (uint32_t at = 0; at < rowsPerWarp; ++at) {
      const auto [isInside, isOutside] = own.judge(rows, Shape(rows, top + at));
      const bool isPair = (column < rows.count) & (top + at < rows.count) & (top + at != column);
      inside |= static_cast<uint32_t>(isPair & isInside) << at;
      open |= static_cast<uint32_t>(isPair & !isInside & !isOutside) << at;
    }
#pragma unroll 1
    for (; open != 0; open &= open - 1)
      inside |= uint32_t{rows.areAdjacentRarely(top + lowestBit(open), column)} << lowestBit(open);
    uint32_t bits = 0;
#pragma unroll
    for (uint32_t at = 0; at < rowsPerWarp; ++at) {
      const uint32_t votes = __ballot_sync(allLanes, inside >> at & 1);
      if (lane == at) bits = votes;
    }
    if (lane < rowsPerWarp && top + lane < band.endRow) band.row(top + lane)[word] = bits;
  }
}

uint32_t stripsIn(const Problem& problem) {
  return static_cast<uint32_t>(divideUp(problem.rows.count, rowsPerWarp) * problem.wordsAcross());
}

template <class T>
auto functionFor(const Rows& rows) {
  if (!rows.areLines) return fillStrips<Point<T>>;
  return rows.rowStride == 6 && rows.columnStride == 1 ? fillStrips<Line<T, true>>
                                                       : fillStrips<Line<T, false>>;
}

}  // namespace

bool isSmall(const Problem& problem) {
  return problem.rows.count <= mostRows && (problem.rows.areLines || problem.rows.dimensions <= 3);
}

Kernel smallKernel(const Problem& problem, const GpuTarget& target) {
  const Extent threads = target.threadsOr(128);
  const uint64_t blocks = divideUp(stripsIn(problem), wholeWarpsIn(threads));
  return {"fill strips",
          reinterpret_cast<const void*>(problem.rows.isFloat32 ? functionFor<float>(problem.rows)
                                                               : functionFor<double>(problem.rows)),
          {target.blocksOr(blocks), threads},
          problem.declared()};
}

Bundle runSmall(const Bundle& request, const Kernel& kernel, GpuRun& run) {
  const Problem problem(request);
  const Rows rows = sendRows(request, problem, run);
  const Work work{problem.inputBytes() + problem.bitsLayout().bytes(),
                  problem.pairCount() * problem.operationsPerPair()};
  const auto fill = [&](const Band& band) { run.launch(kernel, work, rows, band, stripsIn(problem)); };
  return collectBands(problem, rows, rows.count, fill, run);
}

}  // namespace warpbench::adjacency
