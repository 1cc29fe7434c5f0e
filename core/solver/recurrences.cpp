// Sets up the short recurrences beyond CG and BiCGStab.
#include <algorithm>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/kernels/cgs.hpp"
#include "core/kernels/fcg.hpp"
#include "core/kernels/idr.hpp"
#include "core/kernels/minres.hpp"
#include "core/kernels/pipelined_cg.hpp"
#include "core/solver/krylov.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Fcg& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, fcg::Iteration<Plain<V>>{});
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const PipelinedCg& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, pipelined_cg::Iteration<Plain<V>>{});
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Minres& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, minres::Iteration<Plain<V>>{});
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cgs& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, cgs::Iteration<Plain<V>>{});
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Idr& options, const System<V>& system,
                                     const std::string& path) {
  if (options.s < 1) throw ArgumentError(message(path, ": s must be at least 1"));
  // No more vectors than rows can be independent.
  const Size s = (std::min)(options.s, (std::max<Size>)(operator_of(system.a).all_rows(), 1));
  checked_product(path, s, s);  // the projections' size
  return prepare_krylov(options, system, path,
                        idr::Iteration<Plain<V>>{{}, s, operator_of(system.a).first_row()});
}

ROWAN_INSTANTIATE_METHOD(Fcg)
ROWAN_INSTANTIATE_METHOD(PipelinedCg)
ROWAN_INSTANTIATE_METHOD(Minres)
ROWAN_INSTANTIATE_METHOD(Cgs)
ROWAN_INSTANTIATE_METHOD(Idr)

}  // namespace rowan::detail
