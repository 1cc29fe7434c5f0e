#include "rowan/diagonal.hpp"

#include <cstdint>
#include <memory>
#include <string>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/matrix/format.hpp"
#include "core/matrix/single.hpp"
#include "rowan/identity.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V>
Dense<const V> as_column(const Array<const V>& values) {
  return Access::make<Dense<const V>>(values, values.size(), 1, 1);
}

/// Conjugates the values as it reads them, so that it always sees the current ones.
template <class V>
class ConjugateDiagonal final : public Operator<V> {
 public:
  explicit ConjugateDiagonal(const Diagonal<V>& d)
      : Operator<V>(d.executor(), d.rows(), d.cols()), original_(d), values_(d.values()) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }

  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    const single::Scaled<Plain<V>> term{input(x), plain(values_.data()), true};
    single::multiply(this->executor(), alpha, term, beta, y);
  }

  bool capturable() const override { return true; }

  bool diagonal(const Dense<V>& d) override {
    fill(V{1}, on_executor(d, this->executor()));
    apply(d, d);  // each entry of the product reads only its own
    return true;
  }

  std::shared_ptr<Operator<V>> adjoint() override { return Access::impl(original_); }

 private:
  LinOp<V> original_;
  Array<const V> values_;
};

template <class V>
struct DiagonalFormat {
  using Handle = Diagonal<V>;

  Array<const V> values;
  bool writable = true;

  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    const single::Scaled<Plain<V>> term{input(x), plain(values.data()), false};
    single::multiply(exec, alpha, term, beta, y);
  }

  void diagonal(const Executor& exec, const Dense<V>& d) const {
    copy(as_column(values), on_executor(d, exec));
  }

  template <class W>
  static std::shared_ptr<Operator<W>> adjoint(const Handle& d) {
    if constexpr (is_complex<W>) {
      return std::make_shared<ConjugateDiagonal<W>>(d);
    } else {
      return Access::impl(LinOp<W>(d));
    }
  }
};

template <class V>
Diagonal<V> make_diagonal(const Array<const V>& values, bool writable = true) {
  return make_matrix(values.executor(), {values.size(), values.size()},
                     DiagonalFormat<V>{values, writable});
}

template <class V>
struct IdentityFormat {
  using Handle = Identity<V>;

  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    single::multiply(exec, alpha, single::Same<Plain<V>>{input(x)}, beta, y);
  }

  void diagonal(const Executor& exec, const Dense<V>& d) const { fill(V{1}, on_executor(d, exec)); }

  template <class W>
  static std::shared_ptr<Operator<W>> adjoint(const Handle& identity) {
    return Access::impl(LinOp<W>(identity));
  }
};

Shape identity_shape(Size size) {
  if (size < 0) throw ArgumentError(message("Identity: the size ", size, " is negative"));
  return {size, size};
}

template <class V, class I>
Csr<V, I> csr_with_diagonal(const Array<V>& values) {
  const Executor& exec = values.executor();
  const Size size = values.size();
  return make_csr<V, I>(exec, size, size, sequence<I>(exec, size + 1), sequence<I>(exec, size),
                        values);
}

}  // namespace

template <class V, class I>
Diagonal<V> diagonal_from_csr(const Csr<V, I>& a) {
  single::check_fits({.operation = "Diagonal::from_csr", .on_diagonal = true, .may_be_empty = true},
                     a.cols(), a.row_offsets(), a.col_indices(), {});
  const auto values = Array<V>::uninitialized(a.executor(), a.rows());
  map(a.executor(), a.rows(), 1,
      csr::Diagonal<Plain<V>, Plain<V>, I>{
          pattern_of(a), plain(a.values().data()), {plain(values.data()), 1}});
  return make_diagonal(values);
}

template <class V, class I>
Csr<V, I> diagonal_to_csr(const Diagonal<V>& d) {
  check_sparse_sizes<I>("Diagonal::to_csr", d.rows(), d.cols(), d.rows());
  return csr_with_diagonal<V, I>(d.values().clone());
}

template <class V, class I>
Identity<V> identity_from_csr(const Csr<V, I>& a) {
  single::check_fits_ones({.operation = "Identity::from_csr", .on_diagonal = true}, a);
  return {a.executor(), a.rows()};
}

template <class V, class I>
Csr<V, I> identity_to_csr(const Identity<V>& identity) {
  check_sparse_sizes<I>("Identity::to_csr", identity.rows(), identity.cols(), identity.rows());
  check_room("Identity::to_csr", identity.executor(), shape_of(identity),
             bytes_of<V>(identity.rows()) + 2 * bytes_of<I>(identity.rows()));
  return csr_with_diagonal<V, I>(ones<V>(identity.executor(), identity.rows()));
}

#define ROWAN_INSTANTIATE_CONVERSIONS(V, I)                       \
  template Diagonal<V> diagonal_from_csr<V, I>(const Csr<V, I>&); \
  template Csr<V, I> diagonal_to_csr<V, I>(const Diagonal<V>&);   \
  template Identity<V> identity_from_csr<V, I>(const Csr<V, I>&); \
  template Csr<V, I> identity_to_csr<V, I>(const Identity<V>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE_CONVERSIONS)
#undef ROWAN_INSTANTIATE_CONVERSIONS

}  // namespace detail

template <class V>
Diagonal<V> Diagonal<V>::from_host(const Executor& exec, std::span<const V> values) {
  return detail::make_diagonal(Array<V>::from_host(exec, values));
}

template <class V>
Diagonal<V> Diagonal<V>::wrap_array(const Executor& exec, detail::WrappedValues<V> values,
                                    const WrapOptions& options) {
  return detail::make_diagonal(Array<const V>::wrap(exec, values.elements, options.owner),
                               values.writable);
}

template <class V>
Array<const V> Diagonal<V>::values() const {
  return detail::format_of<detail::DiagonalFormat<V>>(*this).values;
}

template <class V>
Array<V> Diagonal<V>::mutable_values() const {
  const auto& format = detail::format_of<detail::DiagonalFormat<V>>(*this);
  return detail::writable_values("Diagonal", format.values, format.writable);
}

template <class V>
Diagonal<V> Diagonal<V>::to(const Executor& exec) const {
  return detail::make_diagonal(values().to(exec));
}

template <class V>
Diagonal<V> Diagonal<V>::on(const Executor& exec) const {
  detail::check_shares_memory("Diagonal", *this, exec);
  const auto& format = detail::format_of<detail::DiagonalFormat<V>>(*this);
  return detail::make_diagonal(detail::rebind(format.values, exec), format.writable);
}

template <class V>
Identity<V>::Identity(const Executor& exec, Size size)
    : Identity(
          detail::make_matrix(exec, detail::identity_shape(size), detail::IdentityFormat<V>{})) {}

#define ROWAN_INSTANTIATE(V)  \
  template class Diagonal<V>; \
  template class Identity<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
