#pragma once

#include <cstring>

#include "runtime/error.h"
#include "runtime/host_buffer.h"

namespace warpbench {

// Numbers the distinct values of a column in order of appearance. It is an open-addressed hash table in
// mapped memory, since the standard ones take theirs from the heap. NaN is not a key.
template <class T>
class KeyIndex {
 public:
  int32_t numberOf(T key) {
    key += 0;  // Makes -0 the same key as 0.
    int32_t& slot = slotOf(key);
    if (slot > 0) return slot - 1;
    if (size_ == INT32_MAX - 1) throw Error(errorCode::input, "A column has too many different values.");
    keys_[size_++] = key;
    slot = static_cast<int32_t>(size_);
    if (2 * size_ == capacity_) grow();
    return static_cast<int32_t>(size_ - 1);
  }

  uint64_t size() const { return size_; }
  T operator[](int32_t number) const { return keys_[number]; }

 private:
  // Holds a key's number plus one, or zero when it is free.
  int32_t& slotOf(T key) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof(T));
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    for (uint64_t at = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 >> 24;; ++at) {
      int32_t& slot = slots_[at & (capacity_ - 1)];
      if (slot == 0 || keys_[slot - 1] == key) return slot;
    }
  }

  void grow() {
    capacity_ *= 2;
    const HostArray<T> earlier = std::exchange(keys_, HostArray<T>(capacity_ / 2));
    std::memcpy(keys_.data(), earlier.data(), size_ * sizeof(T));
    slots_ = HostArray<int32_t>(capacity_);
    for (uint64_t number = 0; number < size_; ++number)
      slotOf(keys_[number]) = static_cast<int32_t>(number + 1);
  }

  uint64_t size_ = 0, capacity_ = 1024;
  HostArray<T> keys_{capacity_ / 2};
  HostArray<int32_t> slots_{capacity_};
};

}  // namespace warpbench
