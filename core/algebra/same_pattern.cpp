#include "core/algebra/same_pattern.hpp"

#include <cstdint>

#include "core/base/operands.hpp"
#include "core/kernels/structure.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

template <class I>
bool same_elements(const Executor& exec, const Array<const I>& a, const Array<const I>& b) {
  if (a.data() == b.data()) return true;
  const Borrowed first("same_pattern", exec, "the first pattern", a.executor());
  const Borrowed second("same_pattern", exec, "the second pattern", b.executor());
  return !reduce(exec, a.size(), 1, structure::FindDifference<I>{{}, a.data(), b.data()}).found();
}

/// `Csr::wrap` gives both arrays one owner, so only the library's own can each be their own.
template <class I>
bool is_the_librarys(const SparsePattern<I>& pattern) {
  return Access::owner(pattern.row_offsets).get() == pattern.row_offsets.data() &&
         Access::owner(pattern.col_indices).get() == pattern.col_indices.data();
}

}  // namespace

template <class I>
bool same_pattern(const Array<const I>& offsets_a, const Array<const I>& cols_a,
                  const Array<const I>& offsets_b, const Array<const I>& cols_b) {
  const Executor& exec = offsets_a.executor();
  return offsets_a.size() == offsets_b.size() && cols_a.size() == cols_b.size() &&
         same_elements(exec, offsets_a, offsets_b) && same_elements(exec, cols_a, cols_b);
}

template <class I>
KeptPattern<I>::KeptPattern(const SparsePattern<I>& pattern)
    : kept_(pattern),
      original_offsets_(pattern.row_offsets.data()),
      original_cols_(pattern.col_indices.data()) {
  if (is_the_librarys(pattern)) return;
  kept_.row_offsets = pattern.row_offsets.clone();
  kept_.col_indices = pattern.col_indices.clone();
}

template <class I>
void KeptPattern<I>::check(std::string_view operation, std::string_view name,
                           const SparsePattern<I>& other) const {
  if (other.shape.rows != kept_.shape.rows || other.shape.cols != kept_.shape.cols) {
    throw DimensionError(message(operation, ": ", name, " is ", other.shape,
                                 ", but the plan was made for ", kept_.shape));
  }
  const Borrowed same_memory(operation, kept_.executor(), name, other.executor());
  if (other.nonzeros() != kept_.nonzeros()) {
    throw ArgumentError(message(operation, ": ", name, " has ", other.nonzeros(),
                                " entries, but the plan was made for a pattern with ",
                                kept_.nonzeros(), "; make a new plan"));
  }
  const bool is_original = !kept_.matrix.expired() &&
                           other.row_offsets.data() == original_offsets_ &&
                           other.col_indices.data() == original_cols_;
  if (!is_original &&
      !same_pattern(kept_.row_offsets, kept_.col_indices, other.row_offsets, other.col_indices)) {
    throw ArgumentError(message(
        operation, ": ", name, " has another pattern than the plan was made for; make a new plan"));
  }
}

#define ROWAN_INSTANTIATE(I)                                                   \
  template bool same_pattern<I>(const Array<const I>&, const Array<const I>&,  \
                                const Array<const I>&, const Array<const I>&); \
  template class KeptPattern<I>;
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
