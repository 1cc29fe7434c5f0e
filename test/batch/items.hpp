// Batches for tests, with each item's entries for the oracle.
#pragma once

#include <vector>

#include "test/oracle.hpp"

namespace rowan::test {

enum class BatchFormat { csr, ell, dense };
inline constexpr BatchFormat batch_formats[] = {BatchFormat::csr, BatchFormat::ell,
                                                BatchFormat::dense};

/// Matrices of one pattern.
template <class V>
struct Items {
  std::vector<Entries<V>> list;

  Size count() const { return std::ssize(list); }
  Size rows() const { return list[0].rows; }

  batch::Matrix<V> on(const Executor& exec, BatchFormat format = BatchFormat::csr) const {
    std::vector<V> values;
    for (const Entries<V>& item : list) {
      const Csr<V> a = item.on(reference());
      const std::vector<V> own = format == BatchFormat::csr ? a.values().to_vector()
                                 : format == BatchFormat::ell
                                     ? Ell<V>::from_csr(a).values().to_vector()
                                     : to_dense(a).to_vector();
      values.insert(values.end(), own.begin(), own.end());
    }
    const auto array = Array<V>::from_host(exec, values);
    const Csr<V> first = list[0].on(reference());
    if (format == BatchFormat::csr) return batch::Csr<V>(first.to(exec), count(), array);
    if (format == BatchFormat::ell)
      return batch::Ell<V>(Ell<V>::from_csr(first).to(exec), count(), array);
    return batch::Dense<V>(count(), first.rows(), first.cols(), array);
  }
};

/// Copies of a matrix whose diagonal grows from one to the next, and so takes fewer iterations.
template <class V>
Items<V> ever_heavier(const Entries<V>& a, Size count) {
  Items<V> items{std::vector<Entries<V>>(std::size_t(count), a)};
  for (std::size_t k = 0; k < items.list.size(); ++k) {
    for (Triplet<V>& entry : items.list[k].list) {
      if (entry.row == entry.col) entry.value *= number<V>(1 + 0.3 * double(k));
    }
  }
  return items;
}

/// Nine points on a grid, with random couplings.
template <class V>
Entries<V> nine_points(Size width, Size height, bool hermitian) {
  Entries<V> a{width * height, width * height};
  const std::vector<V> noise = random_values<V>(9 * a.rows, 3);
  for (Size row = 0; row < a.rows; ++row) {
    a.list.push_back({row, row, number<V>(9 + double(row % 4))});
    for (Size k = 0; k < 4; ++k) {
      const Size x = row % width + (k == 3 ? 1 : k - 1), y = row / width + (k == 3 ? 0 : 1);
      if (x < 0 || x >= width || y >= height) continue;
      const Exact value = -0.9 + 0.15 * Exact(noise[std::size_t(9 * row + k)]);
      const Exact back = hermitian ? std::conj(value) : 0.5 * value;
      a.list.push_back({row, y * width + x, number<V>(value.real(), value.imag())});
      a.list.push_back({y * width + x, row, number<V>(back.real(), back.imag())});
    }
  }
  return a;
}

template <class V>
batch::Vector<V> random_items(const Executor& exec, Size count, Size rows, Size cols,
                              std::uint64_t seed) {
  return {count, random_dense<V>(exec, count * rows, cols, seed)};
}

/// One column of one item, on the host.
template <class V>
Dense<V> item_of(const batch::Vector<const V>& x, Size k, Size col = 0) {
  const std::vector<V> all = x.stacked().column(col).to_vector();
  return column(reference(),
                std::vector<V>(all.begin() + k * x.rows(), all.begin() + (k + 1) * x.rows()));
}

}  // namespace rowan::test
