#include "core/solver/fast_copy.hpp"

#include <utility>

#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/matrix/optimize.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

template <class V>
krylov::Fingerprint<Plain<V>> values_of(const Csr<V>& a) {
  return {{}, plain(a.values().data()), a.nonzeros()};
}

template <class V>
std::uint64_t fingerprint_of(const Csr<V>& a) {
  return reduce(a.executor(), values_of(a).rows(), 1, values_of(a));
}

/// False if the pattern is another.
template <class V>
bool refill(Optimized<V>& copy, const Csr<V>& a) {
  try {
    copy.update(a);
    return true;
  } catch (const ArgumentError&) {
    return false;
  }
}

}  // namespace

template <class V>
void FastCopy<V>::take(const Csr<V>& a) {
  std::optional<Optimized<V>> copy = std::exchange(copy_, std::nullopt);
  try {
    if (!copy || !refill(*copy, a)) {
      copy.reset();
      copy = optimize_if_faster<V>(a);
    }
  } catch (const AllocationError& error) {
    // Going on without it would let the result's last bits depend on the memory that is free. A
    // copy that could not be refilled keeps its old values and fingerprint, so the next call tries
    // again.
    copy_ = std::move(copy);
    throw AllocationError(message(error.what(),
                                  " for a solver's optimized copy of the matrix; set ",
                                  "the method's `optimize` to false"));
  }
  if (copy) fingerprint_ = fingerprint_of(a);
  copy_ = std::move(copy);
}

template <class V>
bool FastCopy<V>::catch_up(const Csr<V>& a) {
  if (!copy_ || fingerprint_of(a) == fingerprint_) return false;
  take(a);
  return true;
}

template <class V>
krylov::Verify<Plain<V>> FastCopy<V>::check_against(const Csr<V>& a) const {
  return {{}, values_of(a), fingerprint_};
}

#define ROWAN_INSTANTIATE(V) template class FastCopy<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
