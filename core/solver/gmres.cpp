// Sets up the methods that keep a basis: GMRES, and GCR on top of it.
#include "core/kernels/gmres.hpp"

#include "core/base/message.hpp"
#include "core/kernels/gcr.hpp"
#include "core/solver/cycle_length.hpp"
#include "core/solver/krylov.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gmres& options, const System<V>& system,
                                     const std::string& path) {
  const gmres::Cycle cycle{
      cycle_length(options.restart, options.stop, operator_of(system.a).all_rows(), path),
      options.flexible};
  if (options.basis != StoredAs::full && options.basis != StoredAs::float32) {
    throw ArgumentError(message(path, ": basis must be StoredAs::full or StoredAs::float32"));
  }
  if constexpr (!is_single<V>) {
    if (options.basis == StoredAs::float32) {
      return prepare_krylov(options, system, path, gmres::NarrowIteration<Plain<V>>{cycle});
    }
  }
  return prepare_krylov(options, system, path, gmres::Iteration<Plain<V>>{cycle});
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gcr& options, const System<V>& system,
                                     const std::string& path) {
  const gmres::Cycle cycle{
      cycle_length(options.restart, options.stop, operator_of(system.a).all_rows(), path)};
  return prepare_krylov(options, system, path, gcr::Iteration<Plain<V>>{cycle});
}

ROWAN_INSTANTIATE_METHOD(Gmres)
ROWAN_INSTANTIATE_METHOD(Gcr)

}  // namespace rowan::detail
