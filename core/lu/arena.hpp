// Host storage for factors whose size is not known beforehand.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "rowan/array.hpp"

namespace rowan::detail::lu {

/// It grows without moving what it holds.
template <class T>
class Arena {
 public:
  struct Chunk {
    std::shared_ptr<void> memory;
    /// What was kept.
    T* begin;
    T* end;
  };

  /// `first` is the size of the first chunk.
  Arena(Executor host, Size first) : host_(std::move(host)), next_(first) {}

  /// Room for `count` elements, at least one, which the next call hands out again unless they are
  /// kept.
  T* reserve(Size count) {
    if (count > room_) {
      room_ = (std::max)(next_, 2 * count);
      next_ = (std::min)(2 * room_, largest_step);
      std::shared_ptr<void> memory = allocate(host_, room_, sizeof(T));
      T* const data = static_cast<T*>(memory.get());
      chunks_.push_back({std::move(memory), data, data});
    }
    return chunks_.back().end;
  }

  void keep(Size count) {
    chunks_.back().end += count;
    room_ -= count;
  }

  T* take(Size count) {
    T* const data = reserve(count);
    keep(count);
    return data;
  }

  const std::vector<Chunk>& chunks() const { return chunks_; }

 private:
  static constexpr Size largest_step = Size{1} << 24;

  Executor host_;
  Size next_;
  std::vector<Chunk> chunks_;
  Size room_ = 0;
};

}  // namespace rowan::detail::lu
