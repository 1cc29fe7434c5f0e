#include "tools/inspect.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace rowan::cli {
namespace {

template <class V>
bool is_finite(V value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

template <class V, class I>
struct Arrays {
  const I* offsets;
  const I* cols;
  const V* values;

  V at(Size row, Size col) const {
    const I* const end = cols + offsets[row + 1];
    const I* const found = std::lower_bound(cols + offsets[row], end, col);
    return found != end && *found == col ? values[found - cols] : V{};
  }
};

template <class V>
void count_diagonal(V value, Facts& facts) {
  const bool real = std::imag(value) == 0;
  if (real && std::real(value) > 0) ++facts.positive_diagonal;
  if (real && std::real(value) < 0) ++facts.negative_diagonal;
  if (value == V{}) {
    ++facts.zero_diagonal;
  } else if (is_finite(value) && is_finite(V{1} / value)) {
    ++facts.invertible_diagonal;
  }
}

template <class V, class I>
void count_row(const Arrays<V, I>& a, Size row, Facts& facts) {
  const Size length = a.offsets[row + 1] - a.offsets[row];
  if (length == 0) ++facts.empty_rows;
  facts.shortest_row = row == 0 ? length : std::min(facts.shortest_row, length);
  facts.longest_row = std::max(facts.longest_row, length);
  if (row < facts.cols) count_diagonal(a.at(row, row), facts);
  for (Size k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    const V value = a.values[k];
    if (value == V{}) ++facts.explicit_zeros;
    if (!is_finite(value)) ++facts.not_finite;
    facts.bandwidth = std::max(facts.bandwidth, std::abs(a.cols[k] - row));
    if (!facts.symmetric && !facts.nearly_hermitian) continue;
    const V mirror = a.at(a.cols[k], row);
    facts.symmetric = facts.symmetric && value == mirror;
    if (value == std::conj(mirror)) continue;
    facts.hermitian = false;
    // In a definite matrix, this bounds the entry and the terms that it was summed from.
    const double scale =
        std::sqrt(std::abs(a.at(row, row))) * std::sqrt(std::abs(a.at(a.cols[k], a.cols[k])));
    facts.nearly_hermitian =
        facts.nearly_hermitian && std::abs(value - std::conj(mirror)) <= 1e-13 * scale;
  }
}

}  // namespace

bool needs_wide_indices(const FileHeader& header) {
  constexpr Size limit = std::numeric_limits<std::int32_t>::max() - 1;
  const Size copies = header.symmetry == Symmetry::general ? 1 : 2;
  return header.rows > limit || header.cols > limit || header.entries > limit / copies;
}

template <class V, class I>
Facts inspect(const Csr<V, I>& a) {
  Facts facts{.rows = a.rows(), .cols = a.cols(), .nonzeros = a.nonzeros()};
  facts.index_bits = 8 * sizeof(I);
  facts.bytes = (a.rows() + 1 + a.nonzeros()) * Size{sizeof(I)} + a.nonzeros() * Size{sizeof(V)};
  facts.symmetric = facts.hermitian = facts.nearly_hermitian = a.rows() == a.cols();
  const Arrays<V, I> arrays{a.row_offsets().data(), a.col_indices().data(), a.values().data()};
  for (Size row = 0; row < facts.rows; ++row) count_row(arrays, row, facts);
  facts.frobenius_norm = norm(Dense<const V>::wrap(
      a.executor(), a.nonzeros(), 1, {arrays.values, static_cast<std::size_t>(a.nonzeros())}));
  return facts;
}

template Facts inspect(const Csr<double, std::int32_t>&);
template Facts inspect(const Csr<double, std::int64_t>&);
template Facts inspect(const Csr<std::complex<double>, std::int32_t>&);
template Facts inspect(const Csr<std::complex<double>, std::int64_t>&);

std::string symmetry_word(const Facts& facts) {
  if (facts.rows != facts.cols) return "rectangular";
  if (facts.symmetric) return "symmetric";
  return facts.hermitian ? "Hermitian" : "not symmetric";
}

}  // namespace rowan::cli
