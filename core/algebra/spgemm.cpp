#include "rowan/spgemm.hpp"

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "core/algebra/product.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/operands.hpp"
#include "core/base/primitives.hpp"
#include "core/matrix/csr.hpp"

namespace rowan {
namespace detail {
namespace {

constexpr std::string_view planned_multiply = "ProductPlan::multiply";

void check_fits_memory(std::string_view operation, const Executor& exec, Shape shape, Size entries,
                       std::size_t entry_bytes) {
  const Size capacity = context_of(exec).capacity();
  if (entries <= capacity / static_cast<Size>(entry_bytes)) return;
  throw AllocationError(message(operation, ": the ", shape, " product has ", entries,
                                " entries of ", entry_bytes, " bytes, but ", memory_name(exec),
                                " holds ", capacity, " bytes; multiply a block of rows at a time"));
}

}  // namespace

template <class I>
Product<I> find_pattern(std::string_view operation, const SparsePattern<I>& a,
                        const SparsePattern<I>& b, std::size_t value_bytes) {
  if (a.shape.cols != b.shape.rows) {
    throw DimensionError(message(operation, ": A is ", a.shape, " and B is ", b.shape,
                                 ", but B needs a row for each column of A"));
  }
  const Executor& exec = a.executor();
  const Borrowed borrowed(operation, exec, "B", b.executor());
  const Shape shape{a.shape.rows, b.shape.cols};
  if (a.nonzeros() == 0 || b.nonzeros() == 0) {
    return {{shape, sequence<I>(exec, shape.rows + 1, 0, 0), Array<I>::uninitialized(exec, 0)}, {}};
  }

  std::shared_ptr<void> plan;
  const auto offsets = Array<I>::uninitialized(exec, shape.rows + 1);
  launch(exec, spgemm::Count<I>{pattern_of(a), pattern_of(b), offsets.data(), &plan});
  const Size entries = counts_to_offsets(offsets);
  check_sparse_sizes<I>(message(operation, ": the product is too large"), shape.rows, shape.cols,
                        entries);
  check_fits_memory(operation, exec, shape, entries, sizeof(I) + value_bytes);

  const auto cols = Array<I>::uninitialized(exec, entries);
  if (entries > 0) {
    launch(exec,
           spgemm::Columns<I>{pattern_of(a), pattern_of(b), offsets.data(), cols.data(), &plan});
  }
  return {{shape, offsets, cols}, std::move(plan)};
}

template Product<std::int32_t> find_pattern(std::string_view, const SparsePattern<std::int32_t>&,
                                            const SparsePattern<std::int32_t>&, std::size_t);

namespace {

template <class V, class I>
void write_values(std::string_view operation, const Product<I>& product, const Csr<V, I>& a,
                  const Csr<V, I>& b, const Array<V>& values) {
  const Executor& exec = product.c.executor();
  const Borrowed borrowed_a(operation, exec, "A", a.executor());
  const Borrowed borrowed_b(operation, exec, "B", b.executor());
  const Borrowed borrowed_c(operation, exec, "C", values.executor());
  sum_products(product, pattern_of(a), a.values().data(), pattern_of(b), b.values().data(),
               values.data());
}

template <class V, class I>
Csr<V, I> summed(std::string_view operation, const Product<I>& product, const Csr<V, I>& a,
                 const Csr<V, I>& b) {
  const SparsePattern<I>& c = product.c;
  const auto values = Array<V>::uninitialized(c.executor(), c.nonzeros());
  // First, since making a matrix waits for the stream.
  Csr<V, I> result = make_csr<V, I>(c.executor(), c.shape.rows, c.shape.cols, c.row_offsets,
                                    c.col_indices, values);
  write_values(operation, product, a, b, values);
  return result;
}

template <class V>
Footprint footprint_of(const Array<const V>& values) {
  const Size bytes = values.size() * static_cast<Size>(sizeof(V));
  return {values.data(), 1, bytes, bytes};
}

}  // namespace

template <class I>
struct ProductState {
  ProductState(const SparsePattern<I>& left, const SparsePattern<I>& right)
      : product(find_pattern("ProductPlan", left, right, 0)), a(left), b(right), c(product.c) {}

  Product<I> product;
  KeptPattern<I> a;
  KeptPattern<I> b;
  KeptPattern<I> c;
};

template <class V, class I>
IfValue<V, std::shared_ptr<const ProductState<I>>> plan_product(const Csr<V, I>& a,
                                                                const Csr<V, I>& b) {
  return std::make_shared<const ProductState<I>>(SparsePattern<I>::of(a), SparsePattern<I>::of(b));
}

template <class V, class I>
IfValue<V, Csr<V, I>> planned_product(const ProductState<I>& plan, const Csr<V, I>& a,
                                      const Csr<V, I>& b) {
  plan.a.check(planned_multiply, "A", a);
  plan.b.check(planned_multiply, "B", b);
  const SparsePattern<I>& c = plan.product.c;
  check_fits_memory(planned_multiply, c.executor(), c.shape, c.nonzeros(), sizeof(I) + sizeof(V));
  return summed(planned_multiply, plan.product, a, b);
}

template <class V, class I>
IfValue<V, void> planned_product_into(const ProductState<I>& plan, const Csr<V, I>& a,
                                      const Csr<V, I>& b, const Csr<V, I>& c) {
  const Footprint target = footprint_of(c.values());
  check_disjoint(planned_multiply, "the values of C and A", target, footprint_of(a.values()));
  check_disjoint(planned_multiply, "the values of C and B", target, footprint_of(b.values()));
  plan.a.check(planned_multiply, "A", a);
  plan.b.check(planned_multiply, "B", b);
  plan.c.check(planned_multiply, "C", c);
  write_values(planned_multiply, plan.product, a, b, c.mutable_values());
}

}  // namespace detail

template <class V, class I>
detail::IfValue<V, Csr<V, I>> multiply(const Csr<V, I>& a, const Csr<V, I>& b) {
  using Pattern = detail::SparsePattern<I>;
  return detail::summed("multiply",
                        detail::find_pattern("multiply", Pattern::of(a), Pattern::of(b), sizeof(V)),
                        a, b);
}

#define ROWAN_INSTANTIATE(V, I)                                                         \
  template Csr<V, I> multiply<V, I>(const Csr<V, I>&, const Csr<V, I>&);                \
  template std::shared_ptr<const detail::ProductState<I>> detail::plan_product<V, I>(   \
      const Csr<V, I>&, const Csr<V, I>&);                                              \
  template Csr<V, I> detail::planned_product<V, I>(const detail::ProductState<I>&,      \
                                                   const Csr<V, I>&, const Csr<V, I>&); \
  template void detail::planned_product_into<V, I>(                                     \
      const detail::ProductState<I>&, const Csr<V, I>&, const Csr<V, I>&, const Csr<V, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
