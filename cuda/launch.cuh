// Launching a kernel, and moving any small struct between the threads of a warp.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "cuda/context.hpp"
#include "cuda/runtime.hpp"
#include "cuda/tuning.hpp"

namespace rowan::detail::cuda {

inline constexpr unsigned all_lanes = 0xffffffffU;

struct Grid {
  dim3 blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

/// Queues a kernel on the context's stream. It reports this launch's own status, never an error
/// that the caller's code has left on the runtime's record.
template <class... Parameters>
void queue(Context& context, void (*kernel)(Parameters...), const Grid& grid,
           std::type_identity_t<Parameters>... arguments) {
  const DeviceGuard guard(context.device());
  void* pointers[] = {&arguments...};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid.blocks,
                         dim3(static_cast<unsigned>(grid.threads)), pointers, grid.shared_bytes,
                         context.stream()),
        "launching a kernel");
}

inline Size blocks_for(Size items, Size per_block) { return (items + per_block - 1) / per_block; }

/// Replaces each 32-bit word of a value by `move(word, index)`.
template <class T, class Move>
__device__ T by_words(T value, const Move& move) {
  static_assert(sizeof(T) % sizeof(unsigned) == 0 && std::is_trivially_copyable_v<T>);
  constexpr int count = sizeof(T) / sizeof(unsigned);
  unsigned words[count];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int k = 0; k < count; ++k) words[k] = move(words[k], k);
  memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// Adds up the values of the lanes whose numbers differ only in the bits from `low` to below
/// `high`, both powers of two. Each of those lanes gets the sum. The whole warp must call it.
template <class T>
__device__ T sum_lanes(T value, int low, int high) {
  for (int bit = low; bit < high; bit *= 2) {
    value = value + by_words(value, [bit](unsigned word, int /*index*/) {
              return __shfl_xor_sync(all_lanes, word, bit);
            });
  }
  return value;
}

}  // namespace rowan::detail::cuda
