#pragma once

#include <cmath>

#include "runtime/portable.h"

namespace warpbench::adjacency {

HOST_DEVICE constexpr uint64_t triangle(uint64_t rows) { return rows * (rows + 1) / 2; }

struct Cell {
  uint32_t row, column;
};

// The cell of a lower triangle, diagonal included, that is number `index` when counted along its rows. Past
// 2^53 the square root can be off by one, which the integer comparisons put right.
HOST_DEVICE Cell cellOfTriangle(uint64_t index) {
  uint64_t row = static_cast<uint64_t>((sqrt(8 * static_cast<double>(index) + 1) - 1) / 2);
  row -= triangle(row) > index;
  row += triangle(row + 1) <= index;
  return {static_cast<uint32_t>(row), static_cast<uint32_t>(index - triangle(row))};
}

// The tiles on and above the diagonal of a square of `side` tiles. They are numbered from the last row up.
struct UpperTiles {
  uint64_t side;

  HOST_DEVICE Cell operator[](uint64_t index) const {
    const Cell cell = cellOfTriangle(index);
    return {static_cast<uint32_t>(side - 1 - cell.row), static_cast<uint32_t>(side - 1 - cell.column)};
  }
  // The number of those in this row and below.
  uint64_t from(uint64_t row) const { return triangle(side - row); }
};

}  // namespace warpbench::adjacency
