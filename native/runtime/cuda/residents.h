#pragma once

#include <algorithm>
#include <list>
#include <memory>

#include "runtime/cuda/pool.h"
#include "runtime/matrix.h"

namespace warpbench {

// The device copy of a host matrix.
struct Resident {
  std::weak_ptr<const Matrix> source;
  DeviceBuffer buffer;
  // False until an upload has run to its end.
  bool complete = false;
};

// Device copies that stay between runs. A run keeps one from eviction by holding its pointer.
class Residents {
 public:
  // Null when there is no copy. A copy that is found counts as just used.
  std::shared_ptr<Resident> find(const MatrixPtr& matrix) {
    const auto found =
        std::ranges::find_if(byAge_, [&](auto& copy) { return copy->source.lock() == matrix; });
    if (found == byAge_.end()) return nullptr;
    byAge_.splice(byAge_.end(), byAge_, found);
    return byAge_.back();
  }

  std::shared_ptr<Resident> add(const MatrixPtr& matrix, DeviceBuffer buffer) {
    return byAge_.emplace_back(std::make_shared<Resident>(Resident{matrix, std::move(buffer)}));
  }

  uint64_t evictableBytes() const {
    uint64_t bytes = 0;
    for (const auto& copy : byAge_) bytes += copy.use_count() == 1 ? copy->buffer.bytes() : 0;
    return bytes;
  }

  bool evictLeastRecent() {
    const auto found = std::ranges::find_if(byAge_, [](auto& copy) { return copy.use_count() == 1; });
    if (found == byAge_.end()) return false;
    byAge_.erase(found);
    return true;
  }

  // Drops the copies of matrices that have been closed, and says whether there were any.
  bool dropOrphans() {
    return byAge_.remove_if([](auto& copy) { return copy->source.expired(); }) > 0;
  }

 private:
  std::list<std::shared_ptr<Resident>> byAge_;
};

}  // namespace warpbench
