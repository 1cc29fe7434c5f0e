#include "core/base/primitives.hpp"

#include <bit>
#include <cstdint>
#include <limits>

#include "core/base/executor.hpp"
#include "core/kernels/primitives.hpp"

namespace rowan::detail {

template <class I>
Array<I> sequence(const Executor& exec, Size size, Size first, Size step) {
  const auto result = Array<I>::uninitialized(exec, size);
  map(exec, size, 1, primitive::Sequence<I>{first, step, result.data()});
  return result;
}

template <class I>
Size counts_to_offsets(const Array<I>& counts) {
  const Executor& exec = counts.executor();
  const Size last = counts.size() - 1;
  map(exec, 1, 1, primitive::Sequence<I>{0, 0, counts.data() + last});
  const Size total = reduce(exec, last, 1, primitive::Total<I>{{}, counts.data()});
  if (total <= std::numeric_limits<I>::max()) {
    launch(exec, primitive::Scan<I>{counts.size(), counts.data()});
  }
  return total;
}

template <class K, class I>
void sort_pairs(const Array<K>& keys, const Array<I>& values, Size key_limit) {
  if (keys.size() < 2 || key_limit < 2) return;
  const Executor& exec = keys.executor();
  const auto spare_keys = Array<K>::uninitialized(exec, keys.size());
  const auto spare_values = Array<I>::uninitialized(exec, keys.size());
  const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(key_limit - 1)));
  launch(exec, primitive::SortPairs<K, I>{keys.size(), bits, keys.data(), values.data(),
                                          spare_keys.data(), spare_values.data()});
}

#define ROWAN_INSTANTIATE(I)                                        \
  template Array<I> sequence<I>(const Executor&, Size, Size, Size); \
  template Size counts_to_offsets<I>(const Array<I>&);              \
  template void sort_pairs<std::int64_t, I>(const Array<std::int64_t>&, const Array<I>&, Size);
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE
template void sort_pairs(const Array<std::int32_t>&, const Array<std::int32_t>&, Size);

}  // namespace rowan::detail
