// A Dense as an operator, and by its diagonal, rows and columns.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/base/linop.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/kernels/dense.hpp"
#include "core/kernels/gemm.hpp"
#include "core/matrix/dense.hpp"
#include "rowan/error.hpp"
#include "rowan/gemm.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V>
class DenseOperator final : public Operator<V> {
 public:
  DenseOperator(const Dense<const V>& a, bool adjoint)
      : Operator<V>(a.executor(), adjoint ? a.cols() : a.rows(), adjoint ? a.rows() : a.cols()),
        a_(a),
        adjoint_(adjoint) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }

  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    gemm<V>(alpha, a_, on_executor(x, a_.executor()), beta, on_executor(y, a_.executor()),
            {.a = adjoint_ ? GemmOp::conjugate_transpose : GemmOp::none});
  }

  bool diagonal(const Dense<V>& d) override {
    using N = Plain<V>;
    const View<const N> entries{plain(a_.data()), a_.stride() + 1};
    const Size count = (std::min)(a_.rows(), a_.cols());
    if constexpr (is_complex<V>) {
      if (adjoint_) {
        map(a_.executor(), count, 1, blas::Conjugate<N>{entries, output(d)});
        return true;
      }
    }
    map(a_.executor(), count, 1, dense::Copy<N>{entries, output(d)});
    return true;
  }

  std::shared_ptr<Operator<V>> adjoint() override {
    return std::make_shared<DenseOperator>(a_, !adjoint_);
  }

  void reveal(const std::type_info& type, void* optional) override {
    if (adjoint_ || type != typeid(Dense<const V>)) return;
    *static_cast<std::optional<Dense<const V>>*>(optional) = a_;
  }

 private:
  Dense<const V> a_;
  bool adjoint_;
};

/// Runs a Reduction, and gives `result(sum)` for each column. Waits for the stream.
template <class Step, class Result>
auto reduce_columns(const Executor& exec, Shape shape, const Step& step, const Result& result) {
  using Sum = typename Step::Sum;
  std::vector<Sum> sums(static_cast<std::size_t>(shape.cols));
  if (shape.rows > 0 && shape.cols > 0) {
    const std::size_t bytes = sums.size() * sizeof(Sum);
    const Context::Scratch memory(context_of(exec), bytes);
    launch(exec, Sweep<Step>{shape.rows, shape.cols, memory.as<Sum>(), step});
    context_of(exec).copy(Direction::to_host, memory.as<Sum>(), sums.data(), bytes);
  }
  std::vector<decltype(result(Sum{}))> results(sums.size());
  std::transform(sums.begin(), sums.end(), results.begin(), result);
  return results;
}

}  // namespace
}  // namespace detail

template <class V>
LinOp<V> as_operator(const Dense<const V>& a) {
  return detail::make_linop<V>(std::make_shared<detail::DenseOperator<V>>(a, false));
}

template <class V>
detail::IfValue<V, void> add_scaled_identity(detail::As<V> alpha, const Dense<V>& a) {
  using namespace detail;
  map(a.executor(), (std::min)(a.rows(), a.cols()), 1,
      blas::Shift<Plain<V>>{plain(alpha), {plain(a.data()), a.stride() + 1}});
}

template <class V>
Dense<const V> row_range(const Dense<const V>& x, Size first, Size count) {
  using namespace detail;
  if (first < 0 || count < 0 || count > x.rows() - first) {
    throw ArgumentError(message("row_range: a ", shape_of(x), " matrix has no ", count,
                                " rows from row ", first, " on"));
  }
  const Size size = count == 0 || x.cols() == 0 ? 0 : (count - 1) * x.stride() + x.cols();
  auto storage =
      Access::make<Array<const V>>(x.executor(), x.data() + (size > 0 ? first * x.stride() : 0),
                                   size, Access::owner(Access::storage(x)));
  return Access::make<Dense<const V>>(std::move(storage), count, x.cols(), x.stride());
}

template <class V>
Dense<V> row_range(const Dense<V>& x, Size first, Size count) {
  return detail::Access::make<Dense<V>>(
      row_range(static_cast<const Dense<const V>&>(x), first, count));
}

template <class V>
std::vector<V> column_dots(const Dense<const V>& x, const Dense<const V>& y) {
  using namespace detail;
  if (x.rows() != y.rows() || x.cols() != y.cols()) {
    throw DimensionError(message("column_dots: x is ", shape_of(x), ", but y is ", shape_of(y)));
  }
  const Borrowed borrowed("column_dots", y.executor(), "x", x.executor());
  return reduce_columns(y.executor(), shape_of(y), dense::Dot<Plain<V>>{{}, input(x), input(y)},
                        [](Wide<Plain<V>> sum) { return from_plain<V>(sum); });
}

template <class V>
std::vector<Real<V>> column_norms(const Dense<const V>& x) {
  using namespace detail;
  return reduce_columns(x.executor(), shape_of(x), dense::Norm<Plain<V>>{{}, input(x)},
                        [](const Squares& sum) { return static_cast<Real<V>>(sum.root()); });
}

#define ROWAN_INSTANTIATE(V)                                                            \
  template LinOp<V> as_operator<V>(const Dense<const V>&);                              \
  template void add_scaled_identity<V>(detail::As<V>, const Dense<V>&);                 \
  template Dense<const V> row_range<V>(const Dense<const V>&, Size, Size);              \
  template Dense<V> row_range<V>(const Dense<V>&, Size, Size);                          \
  template std::vector<V> column_dots<V>(const Dense<const V>&, const Dense<const V>&); \
  template std::vector<Real<V>> column_norms<V>(const Dense<const V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
