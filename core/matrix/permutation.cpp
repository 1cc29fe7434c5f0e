#include "rowan/permutation.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/matrix/format.hpp"
#include "core/matrix/permutation.hpp"
#include "core/matrix/single.hpp"

namespace rowan {
namespace detail {
namespace {

template <class I>
struct PermutationFormat {
  using Handle = Permutation<I>;

  Array<const I> indices;

  template <class V>
  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    single::multiply(exec, alpha, single::Gathered<Plain<V>, I>{input(x), indices.data()}, beta, y);
  }

  template <class V>
  void diagonal(const Executor& exec, const Dense<V>& d) const {
    map(exec, d.rows(), 1, single::FixedPoints<Plain<V>, I>{indices.data(), output(d)});
  }

  template <class V>
  static std::shared_ptr<Operator<V>> adjoint(const Handle& p) {
    return Access::impl(LinOp<V>(p.inverse()));
  }
};

template <class I>
Permutation<I> make_permutation(const Array<const I>& indices) {
  return make_matrix(indices.executor(), {indices.size(), indices.size()},
                     PermutationFormat<I>{indices});
}

template <class I>
Array<I> inverse_of(const Array<const I>& indices) {
  const auto inverse = Array<I>::uninitialized(indices.executor(), indices.size());
  map(indices.executor(), indices.size(), 1, single::Invert<I>{indices.data(), inverse.data()});
  return inverse;
}

/// An index, and the first two positions that hold it.
struct Repeat {
  Size index;
  Size first;
  Size second;
};

/// The smallest repeated index, among indices that are in range.
template <class I>
std::optional<Repeat> find_repeat(const Array<const I>& indices) {
  const Executor& exec = indices.executor();
  const Array<I> inverse = inverse_of(indices);
  const FirstRow repeated =
      reduce(exec, indices.size(), 1, single::FindRepeated<I>{{}, indices.data(), inverse.data()});
  if (!repeated.found()) return std::nullopt;
  const Size index = repeated.row;
  const auto position_from = [&](Size first) {
    const single::FindIndex<I> find{{}, indices.data(), first, index, index, true};
    return reduce(exec, indices.size(), 1, find).row;
  };
  const Size first = position_from(0);
  return Repeat{index, first, position_from(first + 1)};
}

}  // namespace

template <class I>
void check_permutation(std::string_view operation, const Array<const I>& indices) {
  const Size size = indices.size();
  const FirstRow outside = reduce(indices.executor(), size, 1,
                                  single::FindIndex<I>{{}, indices.data(), 0, 0, size - 1, false});
  if (outside.found()) {
    throw ArgumentError(message(operation, ": the index ", read_element(indices, outside.row),
                                " at position ", outside.row, " is outside 0 to ", size - 1));
  }
  if (const std::optional<Repeat> repeat = find_repeat(indices)) {
    throw ArgumentError(message(operation, ": the index ", repeat->index,
                                " is given twice, at positions ", repeat->first, " and ",
                                repeat->second));
  }
}

template void check_permutation(std::string_view, const Array<const std::int32_t>&);
template void check_permutation(std::string_view, const Array<const std::int64_t>&);

template <class S, class I>
Permutation<I> permutation_from_csr(const Csr<S, I>& a) {
  single::check_fits_ones({.operation = "Permutation::from_csr"}, a);
  if (const std::optional<Repeat> repeat = find_repeat(a.col_indices())) {
    throw ArgumentError(message("Permutation::from_csr: the entry (", repeat->second, ", ",
                                repeat->index, ") is the second in its column"));
  }
  return make_permutation(a.col_indices().clone());
}

template <class V, class I>
IfValue<V, Csr<V, I>> permutation_to_csr(const Permutation<I>& p) {
  const Executor& exec = p.executor();
  return make_csr<V, I>(exec, p.rows(), p.cols(), sequence<I>(exec, p.rows() + 1),
                        p.indices().clone(), ones<V>(exec, p.rows()));
}

#define ROWAN_INSTANTIATE_FROM(S, I) \
  template Permutation<I> permutation_from_csr<S, I>(const Csr<S, I>&);
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE_FROM)
#undef ROWAN_INSTANTIATE_FROM
#define ROWAN_INSTANTIATE_TO(V, I) \
  template Csr<V, I> permutation_to_csr<V, I>(const Permutation<I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE_TO)
#undef ROWAN_INSTANTIATE_TO

}  // namespace detail

template <class I>
Permutation<I> Permutation<I>::from_host(const Executor& exec, std::span<const I> indices) {
  const auto size = static_cast<Size>(indices.size());
  detail::check_sparse_sizes<I>("Permutation::from_host", size, size, size);
  const auto array = Array<I>::from_host(exec, indices);
  detail::check_permutation("Permutation::from_host", array);
  return detail::make_permutation(array);
}

template <class I>
Permutation<I> Permutation<I>::wrap(const Executor& exec, detail::Wrapped<const I> indices,
                                    const WrapOptions& options) {
  detail::check_sparse_sizes<I>("Permutation::wrap", indices.size, indices.size, indices.size);
  const auto array = Array<const I>::wrap(exec, indices, options.owner);
  if (options.check) detail::check_permutation("Permutation::wrap", array);
  return detail::make_permutation(array);
}

template <class I>
Array<const I> Permutation<I>::indices() const {
  return detail::format_of<detail::PermutationFormat<I>>(*this).indices;
}

template <class I>
Permutation<I> Permutation<I>::inverse() const {
  return detail::make_permutation(detail::inverse_of(indices()));
}

template <class I>
Permutation<I> Permutation<I>::to(const Executor& exec) const {
  return detail::make_permutation(indices().to(exec));
}

template <class I>
Permutation<I> Permutation<I>::on(const Executor& exec) const {
  detail::check_shares_memory("Permutation", *this, exec);
  return detail::make_permutation(detail::rebind(indices(), exec));
}

template class Permutation<std::int32_t>;
template class Permutation<std::int64_t>;

}  // namespace rowan
