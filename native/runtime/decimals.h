// Converts the cells of a text file in bulk, for versions of Node whose Number() is slow on long ones.
#pragma once
#include <span>
#include <string>

namespace warpbench {

// `cells` has a NUL between neighbours. A value is NaN unless its whole cell is a number with that decimal
// mark, and all are if the cells are not as many as the values.
void readDecimals(std::string cells, char mark, std::span<double> values);

}  // namespace warpbench
