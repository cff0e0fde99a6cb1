#pragma once

#include "operations/circle/circle.h"
#include "runtime/cuda/feed.h"

namespace warpbench::circle {

// The groups as a kernel sees them. Points are numbered through all groups in turn.
class DeviceGroups {
 public:
  // Make it after the results' buffers.
  DeviceGroups(const Bundle& request, const Problem& problem, GpuRun& gpu)
      : host_(problem.groups),
        matrix_(*request.matrix("points")),
        starts_(host_.starts ? gpu.whole<uint64_t>(request, "starts") : nullptr),
        feed(gpu, request, "points", matrix_.bytes() / 16) {}

  uint64_t mostPoints() const { return feed.mostBytes() / pointBytes(); }
  uint64_t idealPoints() const {
    return (matrix_.order == Order::row ? feed.idealBytes() : feed.mostBytes()) / pointBytes();
  }

  // Kernels may read the points from `begin` to `end`. When streamed, the others' addresses lie outside the
  // buffer.
  Groups over(uint64_t begin, uint64_t end) {
    Groups groups = host_;
    groups.starts = starts_;
    if (matrix_.order == Order::row) {
      groups.all.data = feed.takeRows(begin, end - begin).data - begin * pointBytes();
    } else if (!feed.isStreamed()) {
      groups.all.data = feed.takeRows(0, matrix_.rows).data;
    } else {
      const auto gather = [&](std::byte* target, uint64_t from, uint64_t to) {
        for (uint64_t at = begin + from / sizeof(Point); at < begin + to / sizeof(Point);
             ++at, target += sizeof(Point)) {
          *reinterpret_cast<Point*>(target) = host_[at / host_.size][at % host_.size];
        }
      };
      groups.all = {feed.takeGathered((end - begin) * sizeof(Point), gather) - begin * sizeof(Point),
                    false,
                    0,
                    1,
                    2,
                    host_.all.count};
      groups.stride = 2 * host_.size;
    }
    return groups;
  }

 private:
  uint64_t pointBytes() const {
    return matrix_.order == Order::row ? matrix_.columns * sizeOf(matrix_.dtype) : sizeof(Point);
  }

  const Groups& host_;
  const Matrix& matrix_;
  const uint64_t* starts_;

 public:
  Feed feed;
};

}  // namespace warpbench::circle
