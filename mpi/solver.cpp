// A distributed solver is the serial one, set up for a rank's rows. Its engine learns from the
// operator that there are other ranks. What is left is to see that all of them run the same method.
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/kernels/list.hpp"
#include "core/solver/node.hpp"
#include "mpi/schwarz.hpp"
#include "rowan/config.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail::distributed {

template <class V>
struct SolverData {
  std::shared_ptr<Product<V>> a;
  std::shared_ptr<AdditiveSchwarz<V>> schwarz;
  Solver<V> solver;
};

namespace {

using Methods = List<Cg, Fcg, PipelinedCg, Minres, Cgs, Bicgstab, Idr, Gcr, Gmres>;

struct Slots {
  Method* preconditioner = nullptr;
  Callback* callback = nullptr;
};

Slots slots_in(MethodNode::Options& options) {
  return std::visit(
      []<class Options>([[maybe_unused]] Options& held) -> Slots {
        if constexpr (index_of<Options>(Methods{}) < length_of(Methods{})) {
          return {&held.preconditioner, &held.callback};
        } else {
          return {};
        }
      },
      options);
}

/// All that decides which messages a rank sends. `outer` has no preconditioner.
void check_same_everywhere(Communicator& ranks, const Method& outer, const Method& inner,
                           const Executor& exec) {
  std::string text = message(to_json(outer), exec.is_host() ? " host" : " device",
                             Access::impl(inner) != nullptr ? " preconditioned" : "");
  if (const auto* schwarz = options_of<Schwarz>(inner))
    text += message(schwarz->overlap, schwarz->coarse_correction ? "+" : "");
  if (!ranks.all_have(static_cast<Size>(std::hash<std::string>{}(text)))) {
    throw ArgumentError(
        "setup: the ranks differ in the method, in its options or those of Schwarz, or in whether "
        "they have a preconditioner or run on a device");
  }
}

template <class V>
SolverData<V> set_up(const Method& method, const std::shared_ptr<Product<V>>& a) {
  const MethodNode* node = Access::impl(method).get();
  MethodNode::Options options = node != nullptr ? node->options : Auto{};
  const Slots slots = slots_in(options);
  if (slots.preconditioner == nullptr) {
    throw UnsupportedError(
        message("setup: a distributed matrix takes cg, fcg, pipelined-cg, minres, ",
                "cgs, bicgstab, idr, gcr or gmres, not ", name_of(method)));
  }
  Communicator& ranks = a->shares()->ranks();
  const Method inner = std::exchange(*slots.preconditioner, {});
  const Schwarz* schwarz_options = options_of<Schwarz>(inner);
  check_same_everywhere(ranks, method_of(options), inner, a->executor());
  // A callback changes when a solver looks at its state.
  if (ranks.total(*slots.callback ? 1 : 0) > 0 && !*slots.callback) {
    *slots.callback = [](const Progress& /*progress*/) { return true; };
  }

  std::shared_ptr<AdditiveSchwarz<V>> schwarz;
  if (schwarz_options != nullptr) {
    schwarz = std::make_shared<AdditiveSchwarz<V>>(*schwarz_options, *a,
                                                   name_of(method) + ".preconditioner.schwarz");
    *slots.preconditioner = make_linop<V>(schwarz);
  } else if (a->rows() > 0) {
    *slots.preconditioner = inner;
  }
  return {a, schwarz, method_of(std::move(options)).setup(make_linop<V>(a), a->block())};
}

}  // namespace
}  // namespace detail::distributed

namespace mpi {

template <class V>
Solver<V>::Solver(const Method& method, const Matrix<V>& a) {
  using namespace detail::distributed;
  const std::shared_ptr<Product<V>>& product = detail::Access::impl(a);
  impl_ = product->shares()->ranks().together(
      [&] { return std::make_shared<SolverData<V>>(set_up(method, product)); });
}

template <class V>
SolveResult Solver<V>::solve(const Vector<const V>& b, const Vector<V>& x) const {
  return impl_->a->shares()->ranks().together([&] {
    if (impl_->schwarz) impl_->schwarz->reserve(b.cols());
    impl_->a->admit("solve", "b", b, "x", x);
    return impl_->solver.solve(b.local(), x.local());
  });
}

#define ROWAN_INSTANTIATE(V) template class Solver<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace mpi
}  // namespace rowan
