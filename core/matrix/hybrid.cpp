#include "rowan/hybrid.hpp"

#include <cstddef>

#include "core/base/instantiate.hpp"
#include "core/kernels/hybrid.hpp"
#include "core/matrix/coo.hpp"
#include "core/matrix/padded.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V, class I>
struct HybridFormat {
  using Handle = Hybrid<V, I>;

  Ell<V, I> ell;
  Coo<V, I> coo;

  const Padded<V, I>& padded() const { return format_of<EllFormat<V, I>>(ell); }

  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    padded().multiply(exec, alpha, x, beta, y);
    if (coo.nonzeros() > 0) operator_of<V>(coo).apply_scaled(alpha, x, V{1}, y);
  }

  void diagonal(const Executor& exec, const Dense<V>& d) const {
    padded().diagonal(exec, d);
    map(exec, coo.nonzeros(), 1,
        hybrid::RestDiagonal<Plain<V>, I>{coo.row_indices().data(), coo.col_indices().data(),
                                          plain(coo.values().data()), output(d)});
  }
};

/// Both parts are on one executor.
template <class V, class I>
Hybrid<V, I> joined(const Ell<V, I>& ell, const Coo<V, I>& coo) {
  return make_matrix(ell.executor(), shape_of(ell), HybridFormat<V, I>{ell, coo});
}

/// One more step costs a slot in every row, and saves a coordinate entry in each row that reaches
/// it. Ever fewer rows do, so the best width is the first at which that stops paying.
template <class I>
Size leanest_width(const Executor& exec, const csr::Pattern<I>& a, std::size_t value_bytes) {
  const auto slot_bytes = static_cast<Size>(value_bytes + sizeof(I));
  const auto entry_bytes = static_cast<Size>(value_bytes + 2 * sizeof(I));
  Size width = 0;
  // Fewer than half of the rows are longer than twice the mean.
  for (Size most = a.rows == 0 ? 0 : 2 * a.nonzeros / a.rows; width < most;) {
    const Size middle = width + (most - width) / 2;
    const Size longer = reduce(exec, a.rows, 1, hybrid::CountLonger<I>{{}, a.row_offsets, middle});
    if (longer * entry_bytes > a.rows * slot_bytes) {
      width = middle + 1;
    } else {
      most = middle;
    }
  }
  return width;
}

template <class I>
void check_order(const Slices<I>& first, const Array<const I>& rows, const Array<const I>& cols) {
  const FirstRow early =
      reduce(first.executor(), rows.size(), 1,
             hybrid::FindEarlyEntry<I>{{}, first.pattern(), rows.data(), cols.data()});
  if (early.found()) {
    throw ArgumentError(message("Hybrid::wrap: the entry (", read_element(rows, early.row), ", ",
                                read_element(cols, early.row),
                                ") of the Coo part must come after its row's entries in the Ell "
                                "part"));
  }
}

}  // namespace
}  // namespace detail

template <class V, class I>
Hybrid<V, I> Hybrid<V, I>::from_csr(const Csr<V, I>& a, const HybridOptions& options) {
  using namespace detail;
  const Executor& exec = a.executor();
  const csr::Pattern<I> whole = pattern_of(a);
  const Size width = options.width ? *options.width : leanest_width(exec, whole, sizeof(V));
  if (width < 0) {
    throw ArgumentError(message("Hybrid::from_csr: the width ", width, " is negative"));
  }
  const Array<I> offsets = sequence<I>(exec, whole.rows + 1, 0, 0);
  map(exec, whole.rows, 1, hybrid::AddRestLengths<I>{whole.row_offsets, width, offsets.data()});
  const Size rest = counts_to_offsets(offsets);
  const Ell<V, I> first = make_ell(a, width, whole.nonzeros - rest,
                                   {"Hybrid::from_csr", sizeof(V), "use a lower width"});

  const Array<I> rest_rows =
      row_indices_of<I>(exec, {whole.rows, whole.cols, rest, offsets.data(), nullptr});
  const auto rest_cols = Array<I>::uninitialized(exec, rest);
  const auto rest_values = Array<V>::uninitialized(exec, rest);
  map(exec, rest, 1,
      hybrid::CopyRest<Plain<V>, I>{false, whole.row_offsets, offsets.data(), rest_rows.data(),
                                    whole.col_indices, plain(a.values().data()), rest_cols.data(),
                                    plain(rest_values.data())});
  return joined(first, make_coo<V, I>(whole.rows, whole.cols, rest_rows, rest_cols, rest_values));
}

template <class V, class I>
Hybrid<V, I> Hybrid<V, I>::wrap(const Ell<V, I>& ell, const Coo<V, I>& coo) {
  using namespace detail;
  if (ell.rows() != coo.rows() || ell.cols() != coo.cols()) {
    throw DimensionError(message("Hybrid::wrap: the Ell part is ", shape_of(ell),
                                 ", but the Coo part is ", shape_of(coo)));
  }
  if (!ell.executor().shares_memory_with(coo.executor())) {
    throw MemorySpaceError(message("Hybrid::wrap: the Ell part is in ", memory_name(ell.executor()),
                                   ", but the Coo part is in ", memory_name(coo.executor())));
  }
  check_sparse_sizes<I>("Hybrid::wrap", ell.rows(), ell.cols(), ell.nonzeros() + coo.nonzeros());
  const Coo<V, I> rest = coo.on(ell.executor());
  check_order(format_of<EllFormat<V, I>>(ell).slices, rest.row_indices(), rest.col_indices());
  return joined(ell, rest);
}

template <class V, class I>
Csr<V, I> Hybrid<V, I>::to_csr() const {
  using namespace detail;
  const Executor& exec = this->executor();
  const Size count = this->rows();
  const Padded<V, I>& first = format_of<HybridFormat<V, I>>(*this).padded();
  const Csr<V, I> rest = coo().to_csr();
  const auto offsets = Array<I>::uninitialized(exec, count + 1);
  first.slices.count_entries(offsets.data());
  map(exec, count, 1, hybrid::AddRestLengths<I>{rest.row_offsets().data(), 0, offsets.data()});

  const auto to_cols = Array<I>::uninitialized(exec, counts_to_offsets(offsets));
  const auto to_values = Array<V>::uninitialized(exec, to_cols.size());
  first.extract(offsets.data(), to_cols.data(), to_values.data());
  map(exec, rest.nonzeros(), 1,
      hybrid::CopyRest<Plain<V>, I>{true, offsets.data(), rest.row_offsets().data(),
                                    coo().row_indices().data(), rest.col_indices().data(),
                                    plain(rest.values().data()), to_cols.data(),
                                    plain(to_values.data())});
  return make_csr<V, I>(exec, count, this->cols(), offsets, to_cols, to_values);
}

template <class V, class I>
Ell<V, I> Hybrid<V, I>::ell() const {
  return detail::format_of<detail::HybridFormat<V, I>>(*this).ell;
}

template <class V, class I>
Coo<V, I> Hybrid<V, I>::coo() const {
  return detail::format_of<detail::HybridFormat<V, I>>(*this).coo;
}

template <class V, class I>
Hybrid<V, I> Hybrid<V, I>::to(const Executor& exec) const {
  return detail::joined(ell().to(exec), coo().to(exec));
}

template <class V, class I>
Hybrid<V, I> Hybrid<V, I>::on(const Executor& exec) const {
  detail::check_shares_memory("Hybrid", *this, exec);
  return detail::joined(ell().on(exec), coo().on(exec));
}

#define ROWAN_INSTANTIATE(V, I) template class Hybrid<V, I>;
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
