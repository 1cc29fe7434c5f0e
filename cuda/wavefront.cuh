// What kernels need whose rows wait for earlier rows, within one launch and without a barrier.
//
// Blocks draw their work by ticket, in an order in which nothing depends on anything later.
// Whatever a block waits for thus belongs to a block that is running, however the device schedules
// them.
//
// A value is its own flag: its place starts with all bits set, which is a NaN that nobody may
// publish. So neither side needs a fence. Each part of a complex number is checked by itself.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/kernels/number.hpp"
#include "cuda/launch.cuh"
#include "cuda/substitution_tuning.hpp"

namespace rowan::detail::cuda::wavefront {

inline constexpr int threads = tuning::wavefront_threads;
inline constexpr int warps = threads / tuning::warp_size;

using Ticket = unsigned long long;

__device__ inline bool is_pending(float a) { return __float_as_int(a) == -1; }
__device__ inline bool is_pending(double a) { return __double2hiint(a) == -1; }

template <class T>
__device__ bool is_pending(Complex<T> a) {
  return is_pending(a.re) || is_pending(a.im);
}

template <class N>
__device__ N pending() {
  return by_words(N{}, [](unsigned /*word*/, int /*index*/) { return ~0U; });
}

/// Reads what another thread may be writing, in global or shared memory.
template <class N>
__device__ N peek(const N* address) {
  if constexpr (is_complex<N>) {
    return {peek(&address->re), peek(&address->im)};
  } else {
    return *static_cast<const volatile N*>(address);
  }
}

template <class N>
__device__ N await(const N* address) {
  N value = peek(address);
  while (is_pending(value)) value = peek(address);
  return value;
}

/// The caller's data may hold the very NaN that means "pending". It becomes another.
template <class N>
__device__ void publish(N* address, N value) {
  if constexpr (is_complex<N>) {
    publish(&address->re, value.re);
    publish(&address->im, value.im);
  } else {
    *static_cast<volatile N*>(address) =
        is_pending(value) ? static_cast<N>(__int_as_float(0x7fc00000)) : value;
  }
}

/// The block's next ticket, counted from 0. It is also a barrier, before and after `between()`.
template <class Between>
__device__ Size draw(Ticket* counter, const Between& between) {
  __shared__ Ticket drawn;
  __syncthreads();
  if (threadIdx.x == 0) drawn = atomicAdd(counter, Ticket{1}) + 1;
  between();
  __syncthreads();
  return static_cast<Size>(drawn);
}

__device__ inline Size draw(Ticket* counter) {
  return draw(counter, [] {});
}

/// A ticket counter, followed by places for values.
template <class T>
struct Board {
  static constexpr std::size_t header = 256;

  Ticket* counter;
  T* places;

  static std::size_t bytes(Size count) {
    return header + static_cast<std::size_t>(count) * sizeof(T);
  }

  /// Queues the reset of `bytes(count)` bytes of memory.
  static Board cleared(Context& context, void* memory, Size count) {
    const DeviceGuard guard(context.device());
    check(cudaMemsetAsync(memory, 0xff, bytes(count), context.stream()), "cudaMemsetAsync");
    return {static_cast<Ticket*>(memory),
            reinterpret_cast<T*>(static_cast<char*>(memory) + header)};
  }
};

/// The grid for so many tickets, spread over so many levels.
inline Grid grid_for(const Context& context, Size tickets, Size levels) {
  const Size least = context.multiprocessors();
  const Size wanted = std::clamp(tickets * tuning::levels_in_flight / levels, least,
                                 least * tuning::sweep_blocks_per_multiprocessor);
  return {dim3(static_cast<unsigned>((std::min)(wanted, tickets))), threads};
}

}  // namespace rowan::detail::cuda::wavefront
