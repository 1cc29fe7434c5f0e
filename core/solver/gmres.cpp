// Sets up the methods that keep a basis: GMRES, and GCR on top of it.
#include "core/kernels/gmres.hpp"

#include <algorithm>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/kernels/gcr.hpp"
#include "core/solver/krylov.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

/// A cycle is never longer than the space has dimensions or the solve has iterations.
Size cycle_length(Size restart, const Stop& stop, Size rows, const std::string& path) {
  if (restart < 1) throw ArgumentError(message(path, ": restart must be at least 1"));
  const Size longest = (std::min)(rows, stop.max_iterations.value_or(INT64_MAX));
  const Size length = (std::min)(restart, (std::max<Size>)(longest, 1));
  checked_product(path, length, length);  // the small problem's size
  return length;
}

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gmres& options, const System<V>& system,
                                     const std::string& path) {
  const gmres::Cycle cycle{cycle_length(options.restart, options.stop, system.a.rows(), path),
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
  const gmres::Cycle cycle{cycle_length(options.restart, options.stop, system.a.rows(), path)};
  return prepare_krylov(options, system, path, gcr::Iteration<Plain<V>>{cycle});
}

ROWAN_INSTANTIATE_METHOD(Gmres)
ROWAN_INSTANTIATE_METHOD(Gcr)

}  // namespace rowan::detail
