// Three mappings of threads to data. In each, neighbouring threads load neighbouring 16-byte packs, several
// at a time, and the matrix is read once in a single launch. Memory bandwidth limits them all.
//
//   teamPerLine    short contiguous lines: 1 to 32 lanes of a warp take a line
//   blocksPerLine  long contiguous lines: one block takes a line, or many blocks share it
//   acrossLines    interleaved lines: threads lie across a tile of lines, and blocks share its positions
#pragma once

#include "operations/argmax/window.h"
#include "runtime/cuda/grid.cuh"

namespace warpbench::argmax {

#ifndef SHUFFLE
#define SHUFFLE true
#endif
inline constexpr unsigned loadsInFlight = 4;

template <class T>
inline constexpr unsigned packAlong = 16 / sizeof(T);
// A thread keeps a candidate for each line of its pack, and registers allow four.
template <class T>
inline constexpr unsigned packAcross = std::min(packAlong<T>, 4u);

// How blocks share a tile of lines: each takes one of its `segments`, and the last to finish combines them.
template <class T>
struct Sharing {
  uint32_t segments;
  // The layers of a tile that the block's threads cover in one step.
  uint32_t mostLayers;
  Candidate<T>* partial;
  unsigned* tickets;
};

// Visits items first, first + stride, ... below `count`, with several loads under way before the first use.
template <class Item, unsigned inFlight, class Address, class Use>
__device__ void forEachLoaded(uint32_t first, uint32_t stride, uint32_t count, Address address, Use use) {
#pragma unroll 1
  for (uint32_t base = first; base < count; base += inFlight * stride) {
    WordOf<Item> words[inFlight];
#pragma unroll
    for (unsigned load = 0; load < inFlight; ++load) {
      if (base + load * stride < count) words[load] = loadWord(address(base + load * stride));
    }
#pragma unroll
    for (unsigned load = 0; load < inFlight; ++load) {
      if (base + load * stride < count) use(bitCast<Item>(words[load]), base + load * stride);
    }
  }
}

// The best of this thread's share of a contiguous line, as number `rank` of `ranks` threads.
template <class T>
__device__ Candidate<T> scanLine(const Window<T>& window, uint64_t line, uint32_t rank, uint32_t ranks) {
  using Packed = Pack<T, packAlong<T>>;
  const T* first = window.data + line * window.lineStride;
  // Elements before the first aligned pack, and after the last, are the edges.
  const uint32_t head =
      min(window.length, static_cast<uint32_t>(-reinterpret_cast<uintptr_t>(first) % 16 / sizeof(T)));
  const uint32_t packs = (window.length - head) / packAlong<T>;
  const uint32_t edges = window.length - packs * packAlong<T>;
  const auto edgePosition = [&](uint32_t edge) { return edge < head ? edge : edge + packs * packAlong<T>; };
  // Loaded now and used last, so that its latency passes behind the packs'.
  const T firstEdge = rank < edges ? first[edgePosition(rank)] : T{};

  Candidate<T> best;
  forEachLoaded<Packed, loadsInFlight>(
      rank, ranks, packs, [&](uint32_t pack) { return reinterpret_cast<const Packed*>(first + head) + pack; },
      [&](const Packed& packed, uint32_t pack) {
#pragma unroll
        for (unsigned item = 0; item < packAlong<T>; ++item) {
          best.consider(window.ranking.key(packed.items[item]), head + pack * packAlong<T> + item);
        }
      });
#pragma unroll 1
  for (uint32_t edge = rank; edge < edges; edge += ranks) {
    best.merge(
        {window.ranking.key(edge == rank ? firstEdge : first[edgePosition(edge)]), edgePosition(edge)});
  }
  return best;
}

// Merges with the candidate of the lane whose number differs by `distance`. The whole warp must call it.
template <class T>
__device__ void mergeWithLane(Candidate<T>& best, unsigned distance) {
  best.merge({static_cast<KeyOf<T>>(__shfl_xor_sync(allLanes, best.key, distance)),
              __shfl_xor_sync(allLanes, best.position, distance)});
}

// The best among each run of `lanes` lanes, in all of them.
template <class T>
__device__ Candidate<T> mergeLanes(Candidate<T> best, unsigned lanes) {
#pragma unroll 1
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) mergeWithLane(best, distance);
  return best;
}

inline constexpr unsigned foldRadix = 8;

// The best of `source[first]`, `source[first + stride]`, ... below `count`, of which there are at most eight.
template <class T>
__device__ Candidate<T> mergeEight(const Candidate<T>* source, uint32_t first, uint32_t stride,
                                   uint32_t count) {
  Candidate<T> loaded[foldRadix];
#pragma unroll
  for (unsigned load = 0; load < foldRadix; ++load) {
    loaded[load] = source[first + load * stride < count ? first + load * stride : first];
  }
#pragma unroll
  for (unsigned low = 0; low < 4; ++low) loaded[low].merge(loaded[low + 4]);
  loaded[0].merge(loaded[2]);
  loaded[1].merge(loaded[3]);
  loaded[0].merge(loaded[1]);
  return loaded[0];
}

// Reduces `depth` layers of `width` candidates in shared memory, and gives each line's best to `take`.
template <class T, class Take>
__device__ void foldLayers(uint32_t width, uint32_t depth, Take take) {
  Candidate<T>* shared = sharedArray<Candidate<T>>();
#pragma unroll 1
  do {
    __syncthreads();
    const uint32_t kept = (depth + foldRadix - 1) / foldRadix;
#pragma unroll 1
    for (uint32_t slot = threadRank(); slot < kept * width; slot += threadCount()) {
      const Candidate<T> best =
          depth == 1 ? shared[slot] : mergeEight(shared, slot, kept * width, depth * width);
      if (kept == 1) {
        take(slot, best);
      } else {
        shared[slot] = best;
      }
    }
    depth = kept;
  } while (depth > 1);
  __syncthreads();
}

// Takes a block's layers of candidates for a tile of `width` lines, and sees them into the result.
template <class T>
__device__ void finishTile(const Window<T>& window, const Sharing<T>& sharing, uint32_t tile,
                           uint32_t segment, uint32_t width, uint32_t depth) {
  if (sharing.segments > 1) {
    Candidate<T>* partial = sharing.partial + uint64_t{tile} * sharing.segments * width;
    foldLayers<T>(width, depth,
                  [&](uint32_t slot, Candidate<T> best) { partial[segment * width + slot] = best; });
    if (!arrivesLast(sharing.tickets[tile], sharing.segments)) return;

    depth = min((sharing.segments + foldRadix - 1) / foldRadix, sharing.mostLayers);
    const uint32_t slots = depth * width, count = sharing.segments * width;
#pragma unroll 1
    for (uint32_t slot = threadRank(); slot < slots; slot += threadCount()) {
      Candidate<T> best;
#pragma unroll 1
      for (uint32_t first = slot; first < count; first += foldRadix * slots) {
        best.merge(mergeEight(partial, first, slots, count));
      }
      sharedArray<Candidate<T>>()[slot] = best;
    }
  }
  const uint64_t firstLine = uint64_t{tile} * width;
  foldLayers<T>(width, depth, [&](uint32_t slot, Candidate<T> best) {
    if (firstLine + slot < window.lines) window.store(firstLine + slot, best);
  });
}

// Calls `scan(tile, segment)` for this block's share of the tiles' segments.
template <class T, class Scan>
__device__ void forEachSegment(uint32_t tiles, const Sharing<T>& sharing, Scan scan) {
#pragma unroll 1
  for (uint64_t item = blockRank(); item < tiles * sharing.segments; item += blockCount()) {
    const uint32_t tile = static_cast<uint32_t>(item) % tiles;
    // Otherwise its trip from memory would come at the very end, where nothing hides it.
    if (sharing.segments > 1 && threadRank() == 0) prefetchToCache(sharing.tickets + tile);
    scan(tile, static_cast<uint32_t>(item) / tiles);
  }
}

// `lanes` is a power of two, and is 1 unless the block is whole warps.
template <class T>
__global__ void __launch_bounds__(1024) teamPerLine(const Window<T> window, unsigned lanes) {
  const unsigned shift = __ffs(lanes) - 1, lane = threadRank() & (lanes - 1);
  const unsigned teamsPerBlock = threadCount() >> shift;
  for (uint64_t base = uint64_t{blockRank()} * teamsPerBlock; base < window.lines;
       base += uint64_t{blockCount()} * teamsPerBlock) {
    const uint64_t line = base + (threadRank() >> shift);
    const bool exists = line < window.lines;
    const Candidate<T> best =
        mergeLanes(exists ? scanLine(window, line, lane, lanes) : Candidate<T>{}, lanes);
    if (exists && lane == 0) window.store(line, best);
  }
}

template <class T>
__global__ void __launch_bounds__(1024) blocksPerLine(const Window<T> window, const Sharing<T> sharing) {
  const unsigned shift = threadCount() % warpLanes == 0 ? 5 : 0;
  forEachSegment(window.lines, sharing, [&](uint32_t line, uint32_t segment) {
    const Candidate<T> best = mergeLanes(
        scanLine(window, line, segment * threadCount() + threadRank(), sharing.segments * threadCount()),
        1 << shift);
    if (threadRank() % (1 << shift) == 0) sharedArray<Candidate<T>>()[threadRank() >> shift] = best;
    finishTile(window, sharing, line, segment, 1, threadCount() >> shift);
  });
}

// A block is layers of `threadsAcross` threads. Each thread holds `pack` neighbouring lines.
template <class T, unsigned pack>
__global__ void __launch_bounds__(1024)
    acrossLines(const Window<T> window, const Sharing<T> sharing, uint32_t threadsAcross) {
  using Packed = Pack<T, pack>;
  const uint32_t width = threadsAcross * pack, depth = threadCount() / threadsAcross;
  const uint32_t layer = threadRank() / threadsAcross, offset = threadRank() % threadsAcross * pack;
  const uint32_t tiles = (static_cast<uint32_t>(window.lines) + width - 1) / width;
  forEachSegment(tiles, sharing, [&](uint32_t tile, uint32_t segment) {
    const uint32_t line = tile * width + offset;
    Candidate<T> best[pack];
    if (layer < depth && line < window.lines) {
      forEachLoaded<Packed, sizeof(Packed) == 16 ? loadsInFlight : 8>(
          segment * depth + layer, sharing.segments * depth, window.length,
          [&](uint32_t position) {
            return reinterpret_cast<const Packed*>(window.data + line + position * window.step);
          },
          [&](const Packed& packed, uint32_t position) {
#pragma unroll
            for (unsigned item = 0; item < pack; ++item)
              best[item].consider(window.ranking.key(packed.items[item]), position);
          });
    }
    // Where a warp holds several whole layers, shuffles merge them sooner than shared memory would.
    const bool inWarp =
        SHUFFLE && threadCount() % warpLanes == 0 && threadsAcross < warpLanes && __popc(threadsAcross) == 1;
#pragma unroll 1
    for (unsigned distance = threadsAcross; inWarp && distance < warpLanes; distance *= 2) {
#pragma unroll
      for (unsigned item = 0; item < pack; ++item) mergeWithLane(best[item], distance);
    }
    if (!inWarp || threadRank() % warpLanes < threadsAcross) {
      Candidate<T>* mine =
          sharedArray<Candidate<T>>() + (inWarp ? threadRank() / warpLanes : layer) * width + offset;
#pragma unroll
      for (unsigned item = 0; item < pack; ++item) mine[item] = best[item];
    }
    finishTile(window, sharing, tile, segment, width, inWarp ? threadCount() / warpLanes : depth);
  });
}

}  // namespace warpbench::argmax
