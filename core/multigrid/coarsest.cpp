#include "core/multigrid/coarsest.hpp"

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"

namespace rowan::detail::amg {
namespace {

/// Gauss-Jordan elimination with complete pivoting, in place. Once no entry that is left exceeds
/// `noise`, that block counts as the identity times `sign`.
template <class W>
void invert(std::vector<W>& a, std::size_t n, double noise, double sign) {
  std::vector<std::pair<std::size_t, std::size_t>> swaps;
  const auto swap_rows = [&](std::size_t one, std::size_t other) {
    for (std::size_t j = 0; j < n; ++j) std::swap(a[one * n + j], a[other * n + j]);
  };
  const auto swap_cols = [&](std::size_t one, std::size_t other) {
    for (std::size_t i = 0; i < n; ++i) std::swap(a[i * n + one], a[i * n + other]);
  };
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t row = k, col = k;
    double largest = 0;
    for (std::size_t i = k; i < n; ++i) {
      for (std::size_t j = k; j < n; ++j) {
        // The diagonal wins ties, which keeps a Hermitian matrix so.
        const double size = (i == j ? 4 : 1) * real_part(inner(a[i * n + j], a[i * n + j]));
        if (size <= largest) continue;
        largest = size;
        row = i;
        col = j;
      }
    }
    if (largest <= 4 * noise * noise) {
      row = col = k;
      for (std::size_t i = k; i < n; ++i) a[i * n + k] = a[k * n + i] = W{};
      a[k * n + k] = cast<W>(sign);
    }
    swap_rows(k, row);
    swap_cols(k, col);
    swaps.emplace_back(row, col);
    W* const pivots = &a[k * n];
    const W inverse = cast<W>(1.0) / std::exchange(pivots[k], cast<W>(1.0));
    for (std::size_t j = 0; j < n; ++j) pivots[j] = pivots[j] * inverse;
    for (std::size_t i = 0; i < n; ++i) {
      if (i == k) continue;
      W* const target = &a[i * n];
      const W factor = std::exchange(target[k], W{});
      for (std::size_t j = 0; j < n; ++j) target[j] -= factor * pivots[j];
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    swap_rows(k, swaps[k].second);
    swap_cols(k, swaps[k].first);
  }
}

}  // namespace

template <class V>
Csr<V> dense_inverse(const Level<V>& level) {
  using W = Wide<Plain<V>>;
  const Executor& exec = level.a.executor();
  const Size rows = level.a.rows();
  const auto n = static_cast<std::size_t>(rows);
  const std::vector<Int> offsets = level.a.row_offsets().to_vector();
  const std::vector<Int> cols = level.a.col_indices().to_vector();
  const std::vector<V> values = level.a.values().to_vector();
  const std::vector<V> diagonal = level.diagonal.to_vector();

  // In these units, rounding is alike in all entries.
  std::vector<double> units = level.sizes ? level.sizes->to_vector() : std::vector<double>(n);
  for (std::size_t i = 0; i < n; ++i) {
    units[i] = 1 / std::sqrt(level.sizes ? units[i] : magnitude(plain(diagonal[i])));
  }
  std::vector<W> dense(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (Int k = offsets[i]; k < offsets[i + 1]; ++k) {
      dense[i * n + cols[k]] = units[cols[k]] * (units[i] * cast<W>(plain(values[k])));
    }
  }
  const double noise =
      (is_single<V> ? 2 : 200) * epsilon<Plain<V>> * std::sqrt(static_cast<double>(rows));
  invert(dense, n, noise, n > 0 && real_part(dense[0]) < 0 ? -1 : 1);

  std::vector<V> inverse(n * n);
  std::vector<Int> all_cols(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      inverse[i * n + j] = from_plain<V>(units[j] * (units[i] * dense[i * n + j]));
      all_cols[i * n + j] = static_cast<Int>(j);
    }
  }
  return make_csr<V, Int>(exec, rows, rows, sequence<Int>(exec, rows + 1, 0, rows),
                          Array<Int>::from_host(exec, all_cols),
                          Array<V>::from_host(exec, inverse));
}

#define ROWAN_INSTANTIATE(V) template Csr<V> dense_inverse<V>(const Level<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
