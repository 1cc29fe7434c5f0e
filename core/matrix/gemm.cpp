// Checks a dense product, and brings it into the one form that the backends take.
#include "rowan/gemm.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/base/scalar.hpp"
#include "core/kernels/dense.hpp"
#include "core/kernels/gemm.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

/// BLAS cannot conjugate without transposing, so such a factor is copied, this many entries at a
/// time. Panels of that size are large enough for BLAS to run at its full speed.
constexpr Size panel_entries = Size{1} << 21;
constexpr Size min_panel_depth = 1024;

/// More elements than any memory holds, and few enough that their bytes can be counted.
constexpr double max_extent = 0x1p56;

/// An operand without its type: `lines` runs of `length` elements, `stride` apart.
struct Stored {
  const void* data;
  Size lines;
  Size length;
  Size stride;
  /// Whether the lines are the rows of op(operand).
  bool by_rows;
  bool conjugated;

  Size rows() const { return by_rows ? lines : length; }
  Size cols() const { return by_rows ? length : lines; }
  Footprint footprint(Size width) const { return {data, lines, length * width, stride * width}; }
};

Stored describe(std::string_view name, const DenseView<const void>& x, GemmOp op) {
  if (op < GemmOp::none || op > GemmOp::conjugate) {
    throw ArgumentError(message("gemm: ", name, " has the unknown GemmOp ", static_cast<int>(op)));
  }
  const bool row_major = x.order == StorageOrder::row_major;
  if (!row_major && x.order != StorageOrder::column_major) {
    throw ArgumentError(
        message("gemm: ", name, " has the unknown StorageOrder ", static_cast<int>(x.order)));
  }
  if (x.rows < 0 || x.cols < 0) {
    throw ArgumentError(message("gemm: ", name, " has the negative size ", Shape{x.rows, x.cols}));
  }
  const Size lines = row_major ? x.rows : x.cols;
  const Size length = row_major ? x.cols : x.rows;
  if (x.stride != 0 && x.stride < length) {
    throw ArgumentError(message("gemm: the stride ", x.stride, " of ", name, " is less than its ",
                                length, row_major ? " columns" : " rows"));
  }
  const bool transposed = op == GemmOp::transpose || op == GemmOp::conjugate_transpose;
  return {x.data,
          lines,
          length,
          x.stride == 0 || lines <= 1 ? length : x.stride,
          row_major != transposed,
          op == GemmOp::conjugate || op == GemmOp::conjugate_transpose};
}

struct Operands {
  Stored a;
  Stored b;
  Stored c;
};

Operands describe(const DenseView<const void>& a, const DenseView<const void>& b,
                  const DenseView<const void>& c, const GemmOptions& options) {
  const Operands x{describe("A", a, options.a), describe("B", b, options.b),
                   describe("C", c, GemmOp::none)};
  if (x.a.cols() != x.b.rows() || x.a.rows() != x.c.rows() || x.b.cols() != x.c.cols()) {
    throw DimensionError(message("gemm: op(A) is ", shape_of(x.a), " and op(B) is ", shape_of(x.b),
                                 ", but C is ", shape_of(x.c)));
  }
  return x;
}

/// What `Dense::wrap` has done for a Dense.
void check_memory(const Executor& exec, std::string_view name, const Stored& x,
                  std::size_t alignment) {
  if (x.lines == 0 || x.length == 0) return;
  if (static_cast<double>(x.lines) * static_cast<double>(x.stride) > max_extent) {
    throw ArgumentError(message("gemm: with its size and the stride ", x.stride, ", ", name,
                                " is larger than any memory"));
  }
  if (x.data == nullptr) throw ArgumentError(message("gemm: ", name, " is a null pointer"));
  if ((reinterpret_cast<std::uintptr_t>(x.data) & (alignment - 1)) != 0) {
    throw ArgumentError(message("gemm: ", name, " is not aligned to ", alignment, " bytes"));
  }
  context_of(exec).check_reachable(x.data);
}

void check_memory(const Executor& exec, const Operands& x, std::size_t alignment) {
  check_memory(exec, "A", x.a, alignment);
  check_memory(exec, "B", x.b, alignment);
  check_memory(exec, "C", x.c, alignment);
}

template <class N>
bool needs_copy(const blas::Factor<N>& x) {
  return x.conjugated && !x.transposed;
}

/// The block of a factor that starts at `first`, in a form that BLAS takes.
template <class N>
blas::Factor<N> panel(const Executor& exec, blas::Factor<N> x, Shape first, Shape size, N* copy) {
  x.data = x.address(first.rows, first.cols);
  if (!needs_copy(x)) return x;
  map(exec, size.cols, size.rows, blas::Conjugate<N>{{x.data, x.stride}, {copy, size.rows}});
  return {copy, size.rows, false, false};
}

template <class N>
void multiply_by_panels(const Executor& exec, const blas::Gemm<N>& whole) {
  const bool copy_a = needs_copy(whole.a);
  const bool copy_b = needs_copy(whole.b);
  const Size widest = (std::max)(copy_a ? whole.m : 1, copy_b ? whole.n : 1);
  const Size depth = (std::min)(whole.k, (std::max)(min_panel_depth, panel_entries / widest));
  const Size height = copy_a ? (std::min)(whole.m, panel_entries / depth) : whole.m;
  const Size width = copy_b ? (std::min)(whole.n, panel_entries / depth) : whole.n;
  const auto bytes = [&](Size lines) {
    return static_cast<std::size_t>(lines * depth) * sizeof(N);
  };
  const Context::Scratch a(context_of(exec), bytes(copy_a ? height : 0));
  const Context::Scratch b(context_of(exec), bytes(copy_b ? width : 0));

  blas::Gemm<N> part = whole;
  for (Size p = 0; p < whole.k; p += depth) {
    part.k = (std::min)(depth, whole.k - p);
    for (Size j = 0; j < whole.n; j += width) {
      part.n = (std::min)(width, whole.n - j);
      part.b = panel(exec, whole.b, {p, j}, {part.k, part.n}, b.as<N>());
      for (Size i = 0; i < whole.m; i += height) {
        part.m = (std::min)(height, whole.m - i);
        part.a = panel(exec, whole.a, {i, p}, {part.m, part.k}, a.as<N>());
        part.c = whole.c + j * whole.c_stride + i;
        launch(exec, part);
      }
    }
    part.beta = cast<N>(1.0);
  }
}

template <class N>
void multiply(const Executor& exec, N alpha, const Operands& x, N beta, bool own) {
  const Stored& c = x.c;
  if (c.lines == 0 || c.length == 0) return;
  constexpr auto width = static_cast<Size>(sizeof(N));
  if (x.a.cols() > 0) {
    check_disjoint("gemm", "A and C", x.a.footprint(width), c.footprint(width));
    check_disjoint("gemm", "B and C", x.b.footprint(width), c.footprint(width));
  }
  const View<N> out{static_cast<N*>(const_cast<void*>(c.data)), c.stride};
  if (x.a.cols() == 0 || is_zero(alpha)) {
    // A complex 1 would turn the other part of an infinity into NaN.
    if (is_zero(beta - cast<N>(1.0))) return;
    if (is_zero(beta)) return map(exec, c.lines, c.length, dense::Fill<N>{N{}, out});
    return map(exec, c.lines, c.length, dense::Axpby<N>{beta, {out.data, out.stride}, N{}, out});
  }
  // The backends' C is column-major, and a row-major C = A B is Cᵀ = Bᵀ Aᵀ.
  const auto factor = [&](const Stored& f) {
    return blas::Factor<N>{static_cast<const N*>(f.data), f.stride, f.by_rows != c.by_rows,
                           is_complex<N> && f.conjugated};
  };
  const blas::Factor<N> left = factor(c.by_rows ? x.b : x.a);
  const blas::Factor<N> right = factor(c.by_rows ? x.a : x.b);
  const blas::Gemm<N> product{c.length, c.lines, x.a.cols(), alpha,      left,
                              right,    beta,    out.data,   out.stride, own};
  if constexpr (is_complex<N>) {
    if (needs_copy(product.a) || needs_copy(product.b)) return multiply_by_panels(exec, product);
  }
  launch(exec, product);
}

template <class V>
DenseView<const void> untyped(const Dense<const V>& x) {
  return {x.data(), x.rows(), x.cols(), StorageOrder::row_major, x.stride()};
}

template <template <class> class AnyView, class T>
DenseView<const void> untyped_view(const AnyView<T>& x) {
  return {x.data, x.rows, x.cols, x.order, x.stride};
}

std::string_view type_name(std::string_view operand, ValueType type) {
  switch (type) {
    case ValueType::float32:
      return "float32";
    case ValueType::float64:
      return "float64";
    case ValueType::complex64:
      return "complex64";
    case ValueType::complex128:
      return "complex128";
  }
  throw ArgumentError(
      message("gemm: ", operand, " has the unknown ValueType ", static_cast<int>(type)));
}

}  // namespace
}  // namespace detail

template <class V>
void gemm(detail::As<V> alpha, const Dense<const V>& a, const Dense<const V>& b, detail::As<V> beta,
          const Dense<V>& c, const GemmOptions& options) {
  using namespace detail;
  const Operands operands = describe(untyped(a), untyped(b), untyped<V>(c), options);
  // A small product is short enough for a needless check to show.
  const Context* const context = &context_of(c.executor());
  std::optional<Borrowed> first;
  std::optional<Borrowed> second;
  if (&context_of(a.executor()) != context) first.emplace("gemm", c.executor(), "A", a.executor());
  if (&context_of(b.executor()) != context) second.emplace("gemm", c.executor(), "B", b.executor());
  multiply(c.executor(), plain(alpha), operands, plain(beta), options.reproducible);
}

template <class V>
detail::IfValue<V, void> gemm(const Executor& exec, detail::As<V> alpha,
                              const DenseView<const detail::As<V>>& a,
                              const DenseView<const detail::As<V>>& b, detail::As<V> beta,
                              const DenseView<V>& c, const GemmOptions& options) {
  using namespace detail;
  const Operands operands = describe(untyped_view(a), untyped_view(b), untyped_view(c), options);
  check_memory(exec, operands, alignof(V));
  multiply(exec, plain(alpha), operands, plain(beta), options.reproducible);
}

void gemm(const Executor& exec, std::complex<double> alpha, const TaggedView<const void>& a,
          const TaggedView<const void>& b, std::complex<double> beta, const TaggedView<void>& c,
          const GemmOptions& options) {
  using namespace detail;
  const std::string_view names[] = {type_name("A", a.type), type_name("B", b.type),
                                    type_name("C", c.type)};
  if (a.type != c.type || b.type != c.type) {
    throw ArgumentError(message("gemm: A holds ", names[0], ", B ", names[1], " and C ", names[2],
                                ", but all must hold the same type"));
  }
  const Operands operands = describe(untyped_view(a), untyped_view(b), untyped_view(c), options);
  const auto multiply_as = [&](auto zero) {
    using N = decltype(zero);
    check_memory(exec, operands, alignof(N));
    multiply(exec, rounded_scalar<N>("gemm", "alpha", alpha), operands,
             rounded_scalar<N>("gemm", "beta", beta), options.reproducible);
  };
  switch (c.type) {
    case ValueType::float32:
      return multiply_as(float{});
    case ValueType::float64:
      return multiply_as(double{});
    case ValueType::complex64:
      return multiply_as(Complex<float>{});
    case ValueType::complex128:
      return multiply_as(Complex<double>{});
  }
}

std::string gemm_library(const Executor& exec) {
  const char* name = "rowan";
  detail::launch(exec, detail::blas::Library{&name});
  return name;
}

#define ROWAN_INSTANTIATE(V)                                                                       \
  template void gemm<V>(detail::As<V>, const Dense<const V>&, const Dense<const V>&,               \
                        detail::As<V>, const Dense<V>&, const GemmOptions&);                       \
  template void gemm<V>(const Executor&, detail::As<V>, const DenseView<const detail::As<V>>&,     \
                        const DenseView<const detail::As<V>>&, detail::As<V>, const DenseView<V>&, \
                        const GemmOptions&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
