// From a method's options to the kernel that solves a batch.
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/batch/data.hpp"
#include "core/solver/cycle_length.hpp"
#include "core/solver/node.hpp"
#include "core/solver/watch.hpp"

namespace rowan {
namespace detail {

struct BatchOptions {
  enum class Kind { cg, bicgstab, gmres };

  Kind kind;
  Watch watch;
  bool jacobi;
  Size restart = 0;
};

namespace {

template <class Options>
BatchOptions common_batch_options(BatchOptions::Kind kind, const Options& options,
                                  const Executor& exec, Size rows, bool single,
                                  const std::string& path) {
  const bool jacobi = options_of<Jacobi>(options.preconditioner) != nullptr;
  if (!jacobi && Access::impl(options.preconditioner) != nullptr) {
    throw UnsupportedError(message(path, ": a batch takes the preconditioner jacobi or none, not ",
                                   name_of(options.preconditioner)));
  }
  if (options.callback || options.stop.max_seconds) {
    throw UnsupportedError(message(path,
                                   ": a batch is solved in one kernel, which takes no callback ",
                                   "and no max_seconds; set max_iterations"));
  }
  return {kind, Watch(options.stop, {}, exec, rows, single, path), jacobi};
}

BatchOptions batch_options(const Method& method, const Executor& exec, Size rows, bool single) {
  using Kind = BatchOptions::Kind;
  const std::string path = name_of(method);
  if (const auto* cg = options_of<Cg>(method)) {
    return common_batch_options(Kind::cg, *cg, exec, rows, single, path);
  }
  if (const auto* bicgstab = options_of<Bicgstab>(method)) {
    return common_batch_options(Kind::bicgstab, *bicgstab, exec, rows, single, path);
  }
  const auto* gmres = options_of<Gmres>(method);
  if (gmres == nullptr) {
    throw UnsupportedError(message("setup: a batch takes cg, bicgstab or gmres, not ", path));
  }
  if (gmres->basis != StoredAs::full) {
    throw UnsupportedError(message(path, ": a batch keeps its basis in the vectors' type"));
  }
  BatchOptions options = common_batch_options(Kind::gmres, *gmres, exec, rows, single, path);
  options.restart = cycle_length(gmres->restart, gmres->stop, rows, path);
  return options;
}

template <class V, class Iteration>
void solve_batch(const BatchData<V>& a, const BatchOptions& options, Iteration iteration,
                 const Dense<const V>& b, const Dense<V>& x, std::vector<Monitor>& outcomes) {
  const Executor& exec = a.values.executor();
  const Plain<V> any{};
  Workspace<Plain<V>> kind;
  kind.scaling = {options.jacobi ? &any : nullptr};
  const Needs needs = iteration.needs(kind);
  // No backend's sum of its workspaces' bytes can then overflow.
  checked_product("solve", checked_product("solve", needs.vectors + 2, a.pattern.rows), 1 << 16);
  const std::size_t bytes = outcomes.size() * sizeof(Monitor);
  const Context::Scratch memory(context_of(exec), bytes);
  launch(exec, batched::Solve<Iteration>{a.pattern, plain(a.values.data()), a.count, b.cols(),
                                         input(b), output(x), iteration, options.watch.limits(),
                                         options.jacobi, needs, memory.as<Monitor>()});
  context_of(exec).copy(Direction::to_host, memory.as<Monitor>(), outcomes.data(), bytes);
}

}  // namespace
}  // namespace detail

namespace batch {

ColumnResult SolveResult::item(Size k, Size col) const {
  const Size cols = all_.cols() / count_;
  if (k < 0 || k >= count_ || col < 0 || col >= cols) {
    throw ArgumentError(detail::message("item: there is no column ", col, " of item ", k, " among ",
                                        count_, " items of ", cols, " columns"));
  }
  return all_.column(k * cols + col);
}

template <class V>
Solver<V>::Solver(const Method& method, const Matrix<V>& a) : a_(a) {
  using namespace detail;
  if (a.rows() != a.cols()) {
    throw DimensionError(message("setup: the batch has ", items_of(a), ", which must be square"));
  }
  options_ = std::make_shared<const BatchOptions>(
      batch_options(method, a.executor(), a.rows(), is_single<V>));
}

template <class V>
SolveResult Solver<V>::solve(const Vector<const V>& b, const Vector<V>& x) const {
  using namespace detail;
  using N = Plain<V>;
  const BatchOperands<V> operands("solve", a_, "b", b, "x", x);
  const BatchOptions& options = *options_;
  const Size systems = checked_product("solve", b.count(), b.cols());
  const bool is_empty = b.rows() == 0 || b.cols() == 0;
  std::vector<Monitor> outcomes(static_cast<std::size_t>(is_empty ? 1 : systems));
  const auto run = [&](auto iteration) {
    solve_batch(*Access::impl(a_), options, iteration, b.stacked(), x.stacked(), outcomes);
  };
  if (is_empty) {
    outcomes[0].start({}, options.watch.limits(), epsilon<N>);
  } else if (options.kind == BatchOptions::Kind::cg) {
    run(cg::Iteration<N>{});
  } else if (options.kind == BatchOptions::Kind::bicgstab) {
    run(bicgstab::Iteration<N>{});
  } else {
    run(gmres::Iteration<N>{{options.restart}});
  }
  return Access::make<SolveResult>(b.count(), options.watch.result(outcomes, systems));
}

#define ROWAN_INSTANTIATE(V) template class Solver<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace batch
}  // namespace rowan
