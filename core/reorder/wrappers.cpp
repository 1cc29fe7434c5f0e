// Reordered, Matched and Equilibrated: a method on L A R, where L and R have one entry in each row.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/config/options.hpp"
#include "core/matrix/dense.hpp"
#include "core/reorder/hoist.hpp"
#include "core/reorder/transform.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "core/solver/replay.hpp"
#include "core/solver/vectors.hpp"
#include "core/solver/with_solve.hpp"
#include "rowan/algebra.hpp"

namespace rowan::detail {
namespace transformed {
namespace {

using Indices = std::vector<std::int32_t>;

Indices or_identity(Indices order, Size n) {
  if (order.empty()) {
    order.resize(static_cast<std::size_t>(n));
    std::iota(order.begin(), order.end(), 0);
  }
  return order;
}

Indices inverse_of(const Indices& order) {
  Indices places(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) places[order[k]] = static_cast<std::int32_t>(k);
  return places;
}

Array<const std::int32_t> upload(const Executor& exec, const Indices& indices) {
  return Array<std::int32_t>::from_host(exec, indices);
}

Rearranged<std::int32_t> reorder(const SparsePattern<std::int32_t>& a, const Transform& t,
                                 const std::string& path) {
  const Executor& exec = a.executor();
  const Size n = a.shape.rows;
  const auto rows = select_rows(path, a, upload(exec, or_identity(t.rows, n)), 0, n);
  return t.cols.empty() ? rows
                        : chain(rows, select_columns(path, rows.pattern, upload(exec, t.cols)));
}

/// 2^exponents[order[k]] for each k, as far as the type reaches.
template <class V>
Dense<V> scales(const Executor& exec, const std::vector<int>& exponents, const Indices& order) {
  constexpr int reach = std::numeric_limits<Real<V>>::max_exponent - 2;
  std::vector<V> values(order.size(), V{1});
  for (std::size_t k = 0; k < exponents.size(); ++k) {
    values[k] = std::ldexp(Real<V>{1}, std::clamp(exponents[order[k]], -reach, reach));
  }
  return Dense<V>::from_host(exec, std::ssize(values), 1, values);
}

/// y[k] = factors[k] x[sources[k]].
template <class V>
LinOp<V> one_in_each_row(const Indices& sources, const Dense<V>& factors) {
  const Executor& exec = factors.executor();
  const Size n = factors.rows();
  return make_csr<V, std::int32_t>(exec, n, n, upload(exec, or_identity({}, n + 1)),
                                   upload(exec, sources),
                                   Access::storage<Dense<const V>>(factors).clone());
}

/// y = last middle first x, where `middle` may be null.
template <class V>
class Sandwich final : public Operator<V> {
 public:
  Sandwich(const LinOp<V>& first, std::shared_ptr<Operator<V>> middle, LinOp<V> last)
      : Operator<V>(first.executor(), first.rows(), first.cols()),
        first_(first),
        middle_(std::move(middle)),
        last_(std::move(last)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    const Executor& exec = this->executor();
    const Size size = checked_product("apply", x.rows(), x.cols());
    // The second block starts as well aligned as the first.
    const Size pitch = (size + 63) / 64 * 64;
    const Context::Scratch scratch(context_of(exec),
                                   static_cast<std::size_t>(2 * pitch) * sizeof(V));
    const Dense<V> u = packed_dense(exec, scratch.as<V>(), x.rows(), x.cols());
    const Dense<V> v = packed_dense(exec, scratch.as<V>() + pitch, x.rows(), x.cols());
    operator_of(first_).apply(x, u);
    if (middle_ != nullptr) middle_->apply(u, v);
    operator_of(last_).apply(middle_ != nullptr ? v : u, y);
  }

  bool capturable() const override {
    return can_record(first_, this->executor()) && (middle_ == nullptr || middle_->capturable());
  }

  std::shared_ptr<Operator<V>> adjoint() override {
    std::shared_ptr<Operator<V>> middle = middle_ == nullptr ? nullptr : middle_->adjoint();
    if (middle_ != nullptr && middle == nullptr) return nullptr;
    return std::make_shared<Sandwich>(last_.adjoint().value(), std::move(middle),
                                      first_.adjoint().value());
  }

 private:
  LinOp<V> first_;
  std::shared_ptr<Operator<V>> middle_;
  LinOp<V> last_;
};

template <class V>
class Wrapper final : public Prepared<V> {
 public:
  Wrapper(const Method& method, const System<V>& system, const Csr<V>& p, const Transform& t,
          std::string path)
      : Prepared<V>(system),
        path_(std::move(path)),
        fact_(t.fact),
        rows_(or_identity(t.rows, p.rows())),
        pattern_(p),
        order_(reorder(pattern_.pattern(), t, path_)),
        row_scales_(scales<V>(system.exec, t.row_exponents, rows_)),
        col_scales_(scales<V>(system.exec, t.col_exponents, or_identity(t.cols, p.rows()))),
        method_(in_callers_rows(
            [&] { return prepare<V>(method, inner(system, p), path_ + ".method"); })),
        op_(one_in_each_row(rows_, row_scales_), method_,
            one_in_each_row(inverse_of(or_identity(t.cols, p.rows())),
                            scales<V>(system.exec, t.col_exponents, or_identity({}, p.rows())))) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override { op_.apply(x, y); }

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Csr<V> p = entries_of(system, path_);
    pattern_.check(path_, "the matrix", p);
    if (method_ != nullptr) in_callers_rows([&] { method_->update(inner(system, p), options); });
  }

  bool is_linear() const override { return method_ == nullptr || method_->is_linear(); }
  bool capturable() const override { return op_.capturable(); }
  std::shared_ptr<Operator<V>> adjoint() override { return op_.adjoint(); }
  Description describe() const override { return {{fact_}, {{"method", method_.get()}}}; }

 private:
  System<V> inner(const System<V>& system, const Csr<V>& p) const {
    const Csr<V> a = with_values(order_.pattern, gather(p.values(), order_.source));
    scale_rows<V>(row_scales_, a);
    scale_columns<V>(col_scales_, a);
    return {a, a, system.exec, system.is_inner};
  }

  template <class Work>
  auto in_callers_rows(const Work& work) const {
    try {
      return work();
    } catch (const NumericalError& error) {
      const Size row = error.row();
      if (row < 0 || row >= std::ssize(rows_) || rows_[row] == row) throw;
      throw NumericalError(
          message(error.what(), " (row ", row, " was row ", rows_[row], " before ", path_, ")"),
          rows_[row]);
    }
  }

  std::string path_;
  std::string fact_;
  Indices rows_;
  KeptPattern<std::int32_t> pattern_;
  Rearranged<std::int32_t> order_;
  Dense<V> row_scales_, col_scales_;
  std::shared_ptr<Prepared<V>> method_;
  Sandwich<V> op_;
};

/// A wrapper that runs as its hoisted tree.
template <class V>
class Hoisted final : public Iterative<V> {
 public:
  Hoisted(const Method& tree, const System<V>& system, const std::string& path)
      : Iterative<V>(system), root_(with_solve(prepare<V>(tree, system, path), system)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override { root_->apply(x, y); }
  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override {
    return root_->solve(b, x);
  }
  void update(const System<V>& system, const UpdateOptions& options) override {
    root_->update(system, options);
  }
  bool is_linear() const override { return root_->is_linear(); }
  bool capturable() const override { return root_->capturable(); }
  std::shared_ptr<Operator<V>> adjoint() override { return root_->adjoint(); }
  Description describe() const override { return {{}, {{"runs as", root_.get()}}}; }

 private:
  std::unique_ptr<Iterative<V>> root_;
};

template <class V>
Magnitudes magnitudes_of(const Csr<V>& a, bool with_values) {
  Magnitudes result{a.row_offsets().to_vector(), a.col_indices().to_vector(), {}};
  if (!with_values) return result;
  result.values.reserve(result.col_indices.size());
  for (const V& value : a.values().to_vector()) result.values.push_back(magnitude(plain(value)));
  return result;
}

/// A multigrid's vectors are in the caller's order and scale, and would mislead it in any other.
void refuse_vectors(const Method& method, const std::string& path) {
  if (Access::impl(method) == nullptr) return;
  if (const Amg* amg = options_of<Amg>(method);
      amg != nullptr &&
      (data_of(amg->near_null_space) != nullptr || data_of(amg->coordinates) != nullptr)) {
    throw ArgumentError(
        message(path, ": it would not reorder or scale the near_null_space or coordinates of ",
                "the Amg in it; leave the wrapper out"));
  }
  MethodNode::Options options = Access::impl(method)->options;
  for (const Option& option : options_in(options)) {
    if (Method* const* slot = std::get_if<Method*>(&option.target)) refuse_vectors(**slot, path);
  }
}

template <class V, class Options>
std::unique_ptr<Prepared<V>> wrap(const Options& options, const System<V>& system,
                                  const std::string& path) {
  if (const std::optional<Method> tree = hoisted(options)) {
    return std::make_unique<Hoisted<V>>(*tree, system, path);
  }
  refuse_vectors(options.method, path);
  const Csr<V> p = entries_of(system, path);
  const Transform t =
      transform_for(options, magnitudes_of(p, !std::is_same_v<Options, Reordered>), path);
  std::unique_ptr<Prepared<V>> wrapper =
      std::make_unique<Wrapper<V>>(options.method, system, p, t, path);
  if (system.is_inner) return wrapper;
  return refinement(std::move(wrapper), system, stop_within(options.method), path);
}

}  // namespace
}  // namespace transformed

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Reordered& options, const System<V>& system,
                                     const std::string& path) {
  return transformed::wrap(options, system, path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Matched& options, const System<V>& system,
                                     const std::string& path) {
  return transformed::wrap(options, system, path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Equilibrated& options, const System<V>& system,
                                     const std::string& path) {
  return transformed::wrap(options, system, path);
}

ROWAN_INSTANTIATE_METHOD(Reordered)
ROWAN_INSTANTIATE_METHOD(Matched)
ROWAN_INSTANTIATE_METHOD(Equilibrated)

}  // namespace rowan::detail
