// The two phases of a sparse product, for code that has patterns and values and needs no Csr.
#pragma once

#include <memory>
#include <string_view>

#include "core/algebra/rearrange.hpp"
#include "core/kernels/spgemm.hpp"

namespace rowan::detail {

/// The outcome of the symbolic phase.
template <class I>
struct Product {
  SparsePattern<I> c;
  std::shared_ptr<void> backend_plan;
};

/// `value_bytes` is what the caller is going to allocate for each entry. Throws as `multiply` does.
template <class I>
Product<I> find_pattern(std::string_view operation, const SparsePattern<I>& a,
                        const SparsePattern<I>& b, std::size_t value_bytes);

/// Writes the values of A B. The patterns are the planned ones, and nothing is checked.
template <class V, class I>
void sum_products(const Product<I>& product, const csr::Pattern<I>& a, const V* a_values,
                  const csr::Pattern<I>& b, const V* b_values, V* values) {
  if (product.c.nonzeros() == 0) return;
  launch(product.c.executor(),
         spgemm::Values<Plain<V>, I>{a, b, pattern_of(product.c), plain(a_values), plain(b_values),
                                     plain(values), product.backend_plan.get()});
}

}  // namespace rowan::detail
