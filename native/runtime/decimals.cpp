#include "runtime/decimals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

namespace warpbench {
namespace {

double decimalOf([[maybe_unused]] std::string_view cell) {
// Apple's library cannot do this, so there the caller reads every cell.
#ifdef __cpp_lib_to_chars
  cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
  double value;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error == std::errc{} && end == cell.data() + cell.size()) return value;
#endif
  return NAN;
}

}  // namespace

void readDecimals(std::string cells, char mark, std::span<double> values) {
  if (mark != '.')
    for (char& letter : cells) letter = letter == mark ? '.' : letter == '.' ? mark : letter;
  size_t start = 0, count = 0;
  for (; count < values.size() && start <= cells.size(); ++count) {
    const std::string_view cell(cells.c_str() + start);
    values[count] = decimalOf(cell);
    start += cell.size() + 1;
  }
  if (count != values.size() || start != cells.size() + 1) std::fill(values.begin(), values.end(), NAN);
}

}  // namespace warpbench
