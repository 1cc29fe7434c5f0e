#include "core/matrix/optimize.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "core/algebra/same_pattern.hpp"
#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/operands.hpp"
#include "core/kernels/optimize.hpp"
#include "core/matrix/csr.hpp"
#include "core/optimize/choose.hpp"

namespace rowan {
namespace detail {
namespace {

/// Stands for the pattern of a layout that has indices of its own. Keeping the Csr's as well would
/// take more memory than the Csr does.
class PatternHash {
 public:
  /// Waits for the stream.
  PatternHash(const Executor& exec, const layout::Pattern& a)
      : nonzeros_(a.nonzeros),
        offsets_(hash(exec, a.row_offsets, a.rows + 1)),
        cols_(hash(exec, a.col_indices, a.nonzeros)) {}

  bool operator==(const PatternHash&) const = default;

 private:
  static std::uint64_t hash(const Executor& exec, const std::int32_t* indices, Size size) {
    return size == 0 ? 0 : reduce(exec, (size + 1) / 2, 1, layout::HashIndices{{}, indices, size});
  }

  Size nonzeros_;
  std::uint64_t offsets_;
  std::uint64_t cols_;
};

using KnownPattern =
    std::variant<KeptPattern<std::int32_t>, KeptPattern<std::int64_t>, PatternHash>;

/// Where no other layout is faster.
template <class V, class I>
class CsrLayout final : public Layout<V> {
 public:
  explicit CsrLayout(const SparsePattern<I>& a)
      : a_(make_csr<V, I>(a.executor(), a.shape.rows, a.shape.cols, a.row_offsets, a.col_indices,
                          Array<V>::uninitialized(a.executor(), a.nonzeros()))),
        op_(a_) {}

  void load(const layout::Pattern& /*a*/, const V* values) override {
    context_of(a_.executor())
        .copy(Direction::within, values, a_.mutable_values().data(),
              static_cast<std::size_t>(bytes_of(a_.values())));
  }
  void multiply(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) const override {
    operator_of(op_).apply_scaled(alpha, x, beta, y);
  }
  Size dot_parts() const override { return operator_of(op_).dot_parts(); }
  void multiply_with_dots(const Plain<V>* x, Plain<V>* y,
                          const Dots<Plain<V>>& dots) const override {
    operator_of(op_).apply_with_dots(x, y, dots);
  }
  void diagonal(const Dense<V>& d) const override { operator_of(op_).diagonal(d); }
  Size bytes() const override {
    return bytes_of(a_.row_offsets()) + bytes_of(a_.col_indices()) + bytes_of(a_.values());
  }
  std::string description() const override { return "CSR"; }

 private:
  Csr<V, I> a_;
  LinOp<V> op_;
};

/// It is not capturable, since an update may move the values to another array.
template <class V>
class OptimizedOperator final : public Operator<V> {
 public:
  template <class I>
  OptimizedOperator(const Csr<V, I>& a, KnownPattern pattern, std::unique_ptr<Layout<V>> layout)
      : Operator<V>(a.executor(), a.rows(), a.cols()),
        pattern_(std::move(pattern)),
        layout_(std::move(layout)) {
    load(a);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }

  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    layout_->multiply(alpha, x, beta, y);
  }

  Size dot_parts() const override { return layout_->dot_parts(); }

  void apply_with_dots(const Plain<V>* x, Plain<V>* y, const Dots<Plain<V>>& dots) override {
    layout_->multiply_with_dots(x, y, dots);
  }

  bool diagonal(const Dense<V>& d) override {
    layout_->diagonal(d);
    return true;
  }

  template <class I>
  void update(const Csr<V, I>& a) {
    constexpr std::string_view operation = "Optimized::update";
    if (std::holds_alternative<KeptPattern<std::int64_t>>(pattern_) !=
        std::is_same_v<I, std::int64_t>) {
      throw ArgumentError(message(operation, ": A has ", 8 * sizeof(I),
                                  "-bit indices, unlike the matrix that was optimized"));
    }
    if (a.rows() != this->rows() || a.cols() != this->cols()) {
      throw DimensionError(message(operation, ": A is ", shape_of(a),
                                   ", but the matrix that was optimized is ",
                                   Shape{this->rows(), this->cols()}));
    }
    const Borrowed arrays(operation, this->executor(), "A", a.executor());
    if (const auto* kept = std::get_if<KeptPattern<I>>(&pattern_)) {
      kept->check(operation, "A", a);
    } else if (PatternHash(this->executor(), narrow_pattern(a)) !=
               std::get<PatternHash>(pattern_)) {
      throw ArgumentError(message(
          operation,
          ": A has another pattern than the matrix that was optimized; call optimize again"));
    }
    load(a);
  }

  const Layout<V>& layout() const { return *layout_; }

 private:
  /// Wider indices always get the CsrLayout, which does not look at the pattern.
  static layout::Pattern narrow_pattern(const Csr<V, std::int32_t>& a) { return pattern_of(a); }
  static layout::Pattern narrow_pattern(const Csr<V, std::int64_t>& /*a*/) { return {}; }

  template <class I>
  void load(const Csr<V, I>& a) {
    layout_->load(narrow_pattern(a), a.values().data());
  }

  KnownPattern pattern_;
  std::unique_ptr<Layout<V>> layout_;
};

template <class V>
OptimizedOperator<V>& state_of(const Optimized<V>& op) {
  return static_cast<OptimizedOperator<V>&>(operator_of<V>(op));
}

template <class V, class I>
Optimized<V> make_optimized(const Csr<V, I>& a, KnownPattern pattern,
                            std::unique_ptr<Layout<V>> layout) {
  std::shared_ptr<Operator<V>> state =
      std::make_shared<OptimizedOperator<V>>(a, std::move(pattern), std::move(layout));
  return Access::make<Optimized<V>>(std::move(state));
}

}  // namespace

template <class V>
bool optimizing_may_pay([[maybe_unused]] const LinOp<V>& a) {
  if constexpr (is_complex<V>) {
    return false;
  } else {
    const auto csr = a.template as<Csr<V, std::int32_t>>();
    return csr && layout::may_pay(*csr);
  }
}

template <class V>
std::optional<Optimized<V>> optimize_if_faster([[maybe_unused]] const LinOp<V>& a) {
  if constexpr (!is_complex<V>) {
    const auto csr = a.template as<Csr<V, std::int32_t>>();
    if (csr && layout::may_pay(*csr)) {
      const layout::Pattern pattern = pattern_of(*csr);
      if (auto chosen = layout::choose<V>(csr->executor(), pattern)) {
        return make_optimized(*csr, PatternHash(csr->executor(), pattern), std::move(chosen));
      }
    }
  }
  return std::nullopt;
}

template <class V, class I>
void update_optimized(const Optimized<V>& op, const Csr<V, I>& a) {
  state_of(op).update(a);
}

}  // namespace detail

template <class V>
std::string Optimized<V>::description() const {
  return detail::state_of(*this).layout().description();
}

template <class V>
Size Optimized<V>::bytes() const {
  return detail::state_of(*this).layout().bytes();
}

template <class V, class I>
detail::IfValue<V, Optimized<V>> optimize(const Csr<V, I>& a) {
  if (auto faster = detail::optimize_if_faster<V>(a)) return *faster;
  detail::KeptPattern<I> pattern(a);
  auto layout = std::make_unique<detail::CsrLayout<V, I>>(pattern.pattern());
  return detail::make_optimized<V, I>(a, std::move(pattern), std::move(layout));
}

#define ROWAN_INSTANTIATE(V)                                 \
  template class Optimized<V>;                               \
  template bool detail::optimizing_may_pay(const LinOp<V>&); \
  template std::optional<Optimized<V>> detail::optimize_if_faster(const LinOp<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE_INDEXED(V, I)                   \
  template Optimized<V> optimize<V, I>(const Csr<V, I>&); \
  template void detail::update_optimized<V, I>(const Optimized<V>&, const Csr<V, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE_INDEXED)
#undef ROWAN_INSTANTIATE_INDEXED

}  // namespace rowan
