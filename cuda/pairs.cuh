// How the products with several vectors deal them to lanes: a group of lanes takes a row, and each
// lane two neighbouring vectors, so that a row of x arrives in one access.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"
#include "cuda/load.cuh"
#include "cuda/stage.cuh"

namespace rowan::detail {

template <class S, class A>
__device__ Both<A, A> times(S stored, Both<A, A> x) {
  return {times(stored, x.first), times(stored, x.second)};
}

namespace cuda {

/// The entries of two neighbouring vectors in one row.
template <class N>
using Two = Both<N, N>;

/// Calls `multiply(some)` for the operands `k`, cut into as many vectors as half a warp takes.
template <class Operands, class Multiply>
void for_each_group_of_vectors(const Operands& k, const Multiply& multiply) {
  constexpr Size most = 32;
  for (Size first = 0; first < k.vectors; first += most) {
    Operands some = k;
    some.vectors = (std::min)(most, k.vectors - first);
    if (k.x.data != nullptr) some.x.data += first;
    some.y.data += first;
    multiply(some);
  }
}

/// The same address, which the compiler then keeps in registers and does not work out for each
/// load.
template <class T>
__device__ const T* kept(const T* address) {
  asm("" : "+l"(address));  // portable: nvcc alone compiles device code
  return address;
}

struct Pairing {
  /// A group has 2^width_bits lanes.
  int width_bits = 0;
  /// Whether every pair is whole, one access can move it, and the stride of x has 32 bits.
  bool aligned = false;

  template <class Operands>
  explicit Pairing(const Operands& k) {
    while (2 << width_bits < k.vectors) ++width_bits;
    constexpr std::size_t bytes = 2 * sizeof(k.alpha);
    aligned = (k.vectors | k.x.stride | k.y.stride) % 2 == 0 && is_aligned(k.x.data, bytes) &&
              is_aligned(k.y.data, bytes) && k.x.stride < Size{UINT32_MAX / bytes};
  }
};

/// The vectors `vector` and `vector + 1` of some operands. A lane that lacks one loads another in
/// its place, and stores nothing for it. With `Aligned`, the pairing is known to be.
template <class N, bool Aligned = false>
class Pair {
 public:
  template <class Operands>
  __device__ Pair(const Operands& k, int vector, bool aligned)
      : vector_(vector),
        count_(static_cast<int>(k.vectors) - vector),
        aligned_(Aligned || aligned),
        x_(reinterpret_cast<const char*>(kept(k.x.data + (count_ > 0 ? vector : 0)))),
        stride_bytes_(static_cast<Stride>(k.x.stride * sizeof(N))) {}

  __device__ bool exists() const { return count_ > 0; }

  template <class I>
  __device__ Two<N> load(I col) const {
    const auto* const x = reinterpret_cast<const N*>(
        x_ + std::size_t{static_cast<std::make_unsigned_t<I>>(col)} * stride_bytes_);
    if constexpr (!is_complex<N>) {
      if (aligned_) {
        const Wide two = __ldg(reinterpret_cast<const Wide*>(x));
        return {two.x, two.y};
      }
    }
    return {load_cached(x), load_cached(x + (count_ > 1 ? 1 : 0))};
  }

  /// y = alpha sum + beta y, in one row.
  template <class Operands>
  __device__ void store(const Operands& k, Size row, Two<N> sum) const {
    if (!exists()) return;
    N* const y = &k.y(row, vector_);
    if constexpr (!is_complex<N>) {
      if (aligned_ && k.beta == 0) {
        return __stcs(reinterpret_cast<Wide*>(y), Wide{k.alpha * sum.first, k.alpha * sum.second});
      }
    }
    blend(k.alpha, sum.first, k.beta, y[0]);
    if (count_ > 1) blend(k.alpha, sum.second, k.beta, y[1]);
  }

 private:
  using Wide = std::conditional_t<is_single<N>, float2, double2>;
  using Stride = std::conditional_t<Aligned, unsigned, std::size_t>;

  int vector_;
  int count_;
  bool aligned_;
  const char* x_;
  Stride stride_bytes_;
};

/// Two pairs of an aligned pairing, `apart` vectors from each other.
template <class N>
struct TwoPairs {
  Pair<N, true> low;
  Pair<N, true> high;

  template <class Operands>
  __device__ TwoPairs(const Operands& k, int vector, int apart)
      : low(k, vector, true), high(k, vector + apart, true) {}

  __device__ Two<Two<N>> load(unsigned col) const { return {low.load(col), high.load(col)}; }

  template <class Operands>
  __device__ void store(const Operands& k, Size row, Two<Two<N>> sum) const {
    low.store(k, row, sum.first);
    high.store(k, row, sum.second);
  }
};

/// This lane's vectors, in a group of 2^width_bits lanes.
template <int Pairs, class N, class Operands>
__device__ auto pairs_of(const Operands& k, int width_bits) {
  const int vector = 2 * (static_cast<int>(threadIdx.x) & ((1 << width_bits) - 1));
  if constexpr (Pairs == 1) {
    return Pair<N>(k, vector, false);
  } else {
    return TwoPairs<N>(k, vector, 2 << width_bits);
  }
}

}  // namespace cuda
}  // namespace rowan::detail
