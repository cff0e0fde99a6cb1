// What both walks need of a team during one round. All lanes of a team take the same path through it.
#pragma once

#include "operations/subsets/board.h"

namespace warpbench::subsets {

// What a step costs beside its entries, and the least that a team does before it gives work away.
inline constexpr int stepWork = 200, leastWork = 6000;

// A node whose fixed terms have been eliminated. Its free terms are the first `terms` of `Worker::termAt`, in
// the order of their rows.
struct Opened {
  int fixed, terms, rows;
  bool isFullRank;
};

template <class Team>
class Worker {
 public:
  HOST_DEVICE Worker(const Team& team, const Board& board, uint32_t rank)
      : team(team), board(board), stack(board.workspaces + rank * board.workspaceEntries()) {}

  // Walks nodes until there are none left, or it is time to stop.
  template <class Walk>
  HOST_DEVICE void serve(Walk walk) {
    while (!stopping_) {
      const uint32_t index = team.claim(board.counters->claimed);
      if (index >= board.nodeCount) return;
      node = board.nodes + uint64_t{index} * board.nodeWords();
      claimedAt_ = work;
      walk(*this);
      stopping_ |= work >= board.workPerTeam;
    }
  }

  HOST_DEVICE int listLength() const { return board.target + 2; }
  template <class T>
  HOST_DEVICE T* list(int which) const {
    return reinterpret_cast<T*>(stack + board.stackEntries + which * listLength());
  }
  HOST_DEVICE int* termAt() const { return list<int>(0); }
  HOST_DEVICE int widthOf(int term) const { return board.terms[term].width; }

  // Leaves the node's triangle in `entries`. Factors come last, so that a walk is rid of them first.
  HOST_DEVICE Opened open(double* entries) {
    int* columnAt = list<int>(1);
    Opened opened{0, 0, 1, true};
    int rows = 1;
    const auto append = [&](int first, int end) {
      for (; first < end; ++first, ++rows) {
        if (team.leads()) columnAt[rows] = first;
      }
    };
    team.sync();
    for (int factors = 0; factors < 2; ++factors) {
      for (int term = 0; term < board.termCount; ++term) {
        if (!hasBit(node + board.words, term) || (widthOf(term) > 1) != factors) continue;
        if (team.leads()) termAt()[opened.terms] = term;
        ++opened.terms;
        append(board.terms[term].first, board.terms[term].first + widthOf(term));
      }
    }
    opened.rows = rows;
    int base = 1;
    for (int term = 0; term < board.termCount; ++term) {
      if (!hasBit(node, term)) continue;
      const Term fixed = board.terms[term];
      append(fixed.first - (base & fixed.hasBase), fixed.first + fixed.width);
      base &= !fixed.hasBase;
      ++opened.fixed;
    }
    if (team.leads()) columnAt[0] = board.target;
    team.sync();

    const double* products = board.crossProducts;
    team.fill(entries, rows,
              [=](int row, int column, int) { return products[entryAt(columnAt[row], columnAt[column])]; });
    opened.isFullRank = eliminate(team, entries, rows, rows - opened.rows, 1, entries);
    charge(int64_t{rows - opened.rows + 1} * triangle(rows) / 2);
    beginWalk();
    return opened;
  }

  // Opening a node is no progress, so the longer it took, the longer the team walks before it hands anything
  // back.
  HOST_DEVICE void beginWalk() {
    nextLook_ = work + leastWork + (work - claimedAt_) / 2;
    openedAt = work;
  }

  HOST_DEVICE void charge(int64_t entries) { work += entries + stepWork; }

  // Once true, the walk hands back all that it has left. It comes to that only after some progress.
  HOST_DEVICE bool mustStop() {
    if (work >= nextLook_ && !stopping_) {
      nextLook_ = work + leastWork;
      stopping_ =
          work >= board.workPerTeam || team.peek(board.counters->claimed) > board.nodeCount + board.teams / 2;
    }
    return stopping_;
  }

  // `write` fills in the mask, on one lane.
  template <class Write>
  HOST_DEVICE void offer(double rss, Write write) {
    const uint32_t index = team.claim(board.counters->offers);
    stopping_ |= index >= board.offerRoom;
    if (!team.leads()) return;
    uint32_t* offer = board.offers + uint64_t{index} * board.offerWords();
    const uint64_t bits = bitCast<uint64_t>(rss);
    offer[0] = static_cast<uint32_t>(bits);
    offer[1] = static_cast<uint32_t>(bits >> 32);
    write(offer + 2);
  }

  // Hands back a node. `write` fills in a mask of its fixed terms, or `withFree` of all its terms.
  template <class Write>
  HOST_DEVICE void spill(const int* free, int count, bool withFree, Write write) {
    const uint32_t index = team.claim(board.counters->spills);
    stopping_ |= index >= board.spillRoom;
    if (!team.leads()) return;
    uint32_t* spilt = board.spills + uint64_t{index} * board.nodeWords();
    write(spilt);
    for (int word = 0; word < board.words; ++word) spilt[board.words + word] = 0;
    for (int at = 0; at < count; ++at) {
      flipBit(spilt + board.words, free[at]);
      if (withFree) flipBit(spilt, free[at]);
    }
  }

  const Team team;
  const Board& board;
  double* const stack;
  const uint32_t* node = nullptr;
  int64_t work = 0, openedAt = 0;

 private:
  int64_t claimedAt_ = 0, nextLook_ = 0;
  bool stopping_ = false;
};

}  // namespace warpbench::subsets
