// The vector operations of a batch.
#include "core/base/instantiate.hpp"
#include "core/batch/data.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V>
void check_same_items(std::string_view operation, const batch::Vector<const V>& x,
                      const batch::Vector<const V>& y) {
  if (x.count() != y.count() || x.rows() != y.rows() || x.cols() != y.cols()) {
    throw DimensionError(message(operation, ": x has ", items_of(x), ", but y has ", items_of(y)));
  }
}

template <class V>
batched::Factors<Plain<V>> item_factors(std::string_view operation, std::string_view name,
                                        const Dense<const V>& factors, const batch::Vector<V>& y) {
  if (factors.rows() != y.count() || (factors.cols() != 1 && factors.cols() != y.cols())) {
    throw DimensionError(message(operation, ": ", name, " is ", shape_of(factors),
                                 ", but needs a row for each of ", items_of(y),
                                 ", with one column or as many as they have"));
  }
  check_disjoint(operation, message(name, " and the result"), footprint(factors),
                 footprint<V>(y.stacked()));
  return {input(factors), factors.cols() != 1};
}

/// A number of type T for each column of each item. The body takes the result as its last member.
template <class T, class Body, class V, class... Inputs>
Dense<T> for_each_column(const batch::Vector<const V>& x, const Inputs&... inputs) {
  const auto result = Dense<T>::uninitialized(x.executor(), x.count(), x.cols());
  const Body body{x.rows(), inputs..., output(result)};
  if (x.cols() > 0) {
    launch(x.executor(), batched::EachColumn<Body>{x.count(), x.rows(), x.cols(), body});
  }
  return result;
}

}  // namespace
}  // namespace detail

namespace batch {

template <class V>
void scale(const rowan::Dense<const V>& alpha, const Vector<V>& x) {
  using namespace detail;
  const Borrowed borrowed("scale", x.executor(), "alpha", alpha.executor());
  map(x.executor(), x.stacked().rows(), x.cols(),
      batched::Axpby<Plain<V>>{x.rows(),
                               item_factors("scale", "alpha", alpha, x),
                               input<V>(x.stacked()),
                               {},
                               output(x.stacked())});
}

template <class V>
void axpby(const rowan::Dense<const V>& alpha, const Vector<const V>& x,
           const rowan::Dense<const V>& beta, const Vector<V>& y) {
  using namespace detail;
  check_same_items<V>("axpby", x, y);
  const Executor& exec = y.executor();
  const Borrowed first("axpby", exec, "alpha", alpha.executor());
  const Borrowed second("axpby", exec, "x", x.executor());
  const Borrowed third("axpby", exec, "beta", beta.executor());
  const Footprint from = footprint(x.stacked()), to = footprint<V>(y.stacked());
  if (from != to) check_disjoint("axpby", "x and y", from, to);
  map(exec, y.stacked().rows(), y.cols(),
      batched::Axpby<Plain<V>>{y.rows(), item_factors("axpby", "alpha", alpha, y),
                               input(x.stacked()), item_factors("axpby", "beta", beta, y),
                               output(y.stacked())});
}

template <class V>
rowan::Dense<V> dot(const Vector<const V>& x, const Vector<const V>& y) {
  using namespace detail;
  check_same_items("dot", x, y);
  const Borrowed borrowed("dot", y.executor(), "x", x.executor());
  return for_each_column<V, batched::InnerProduct<Plain<V>>>(y, input(x.stacked()),
                                                             input(y.stacked()));
}

template <class V>
rowan::Dense<Real<V>> norm(const Vector<const V>& x) {
  using namespace detail;
  return for_each_column<Real<V>, batched::Length<Plain<V>>>(x, input(x.stacked()));
}

#define ROWAN_INSTANTIATE(V)                                                       \
  template void scale<V>(const rowan::Dense<const V>&, const Vector<V>&);          \
  template void axpby<V>(const rowan::Dense<const V>&, const Vector<const V>&,     \
                         const rowan::Dense<const V>&, const Vector<V>&);          \
  template rowan::Dense<V> dot<V>(const Vector<const V>&, const Vector<const V>&); \
  template rowan::Dense<Real<V>> norm<V>(const Vector<const V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace batch
}  // namespace rowan
