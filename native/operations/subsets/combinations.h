#pragma once

#include <numeric>

#include "operations/subsets/subsets.h"

namespace warpbench::subsets {

// The forced terms, and the optional ones at these rising places.
inline Subset withForced(const Problem& problem, const std::vector<int>& places) {
  Subset subset = problem.forced;
  for (const int place : places) subset.push_back(problem.optional[place]);
  std::inplace_merge(subset.begin(), subset.end() - std::ssize(places), subset.end());
  return subset;
}

// Every subset that the problem asks about, by size and then with the earlier columns first.
template <class Visit>
void forEachSubset(const Problem& problem, Visit visit) {
  const int items = static_cast<int>(problem.optional.size()),
            fixed = static_cast<int>(problem.forced.size());
  for (int taken = problem.minSize - fixed; taken <= problem.maxSize - fixed; ++taken) {
    std::vector<int> places(taken);
    std::iota(places.begin(), places.end(), 0);
    for (;;) {
      visit(withForced(problem, places));
      int moving = taken - 1;
      while (moving >= 0 && places[moving] == items - taken + moving) --moving;
      if (moving < 0) break;
      std::iota(places.begin() + moving, places.end(), places[moving] + 1);
    }
  }
}

// The one that `forEachSubset` visits at that turn.
inline Subset subsetAt(const Problem& problem, double turn) {
  const int items = static_cast<int>(problem.optional.size());
  int left = problem.minSize - static_cast<int>(problem.forced.size());
  for (; turn >= choices(items, left, left); ++left) turn -= choices(items, left, left);
  std::vector<int> places;
  for (int place = 0; left > 0; ++place) {
    const double withIt = choices(items - place - 1, left - 1, left - 1);
    if (turn < withIt) {
      places.push_back(place);
      --left;
    } else {
      turn -= withIt;
    }
  }
  return withForced(problem, places);
}

}  // namespace warpbench::subsets
