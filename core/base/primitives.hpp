// Scan and sort on an executor, for the library's own code.
#pragma once

#include "rowan/array.hpp"

namespace rowan::detail {

/// `size` indices: first, first + step, and so on. A step of 0 fills the array.
template <class I>
ROWAN_API Array<I> sequence(const Executor& exec, Size size, Size first = 0, Size step = 1);

/// Turns n counts, followed by one element that need not be initialised, into n + 1 offsets from 0.
/// Returns the total, and leaves the counts as they are if I cannot hold it: the caller must check.
/// Waits for the stream.
template <class I>
[[nodiscard]] ROWAN_API Size counts_to_offsets(const Array<I>& counts);

/// Sorts pairs by their keys, which lie from 0 to below `key_limit`, and keeps the order of equal
/// keys. K is at least as wide as I, which can count the pairs. It takes as much memory again while
/// it runs.
template <class K, class I>
ROWAN_API void sort_pairs(const Array<K>& keys, const Array<I>& values, Size key_limit);

}  // namespace rowan::detail
