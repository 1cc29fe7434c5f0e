// Methods that wrap another, to change its precision, tell it of a null space, or run it on the
// parts of a distributed matrix.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "rowan/dense.hpp"
#include "rowan/lifetime.hpp"
#include "rowan/solver.hpp"
#include "rowan/types.hpp"

namespace rowan {

/// Runs `method` in single precision, on a copy of the matrix. Under single-precision vectors it
/// changes nothing.
struct Precision {
  Method method{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

class Vectors;

namespace detail {

struct VectorsData;

template <class V>
ROWAN_API Vectors vectors_of(const Dense<const V>& columns);

}  // namespace detail

/// A copy of the columns of a Dense of any type, as the value of an option.
class Vectors {
 public:
  Vectors() = default;

  template <class T>
  Vectors(const Dense<T>& columns) : Vectors(detail::vectors_of<std::remove_const_t<T>>(columns)) {}

 private:
  friend struct detail::Access;
  explicit Vectors(std::shared_ptr<const detail::VectorsData> impl) : impl_(std::move(impl)) {}

  detail::Shared<const detail::VectorsData> impl_;
};

/// Runs `method` on a singular matrix whose null space is known, as in a pure Neumann problem. x
/// has no part in that space. Where b has one, the status is `least_squares` at best. Throws
/// ArgumentError if the matrix does not take the basis to zero.
struct NullSpace {
  Method method{};
  /// Independent vectors that span it. None: the constants.
  Vectors basis{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Additive Schwarz, the preconditioner for a distributed matrix: each rank runs `method` on its
/// own rows and some of its neighbours'. On any other matrix it is just `method`.
struct Schwarz {
  /// None: `Ilu{}`.
  Method method{};
  /// The layers of neighbouring rows that a rank adds to its own.
  Size overlap = 0;
  /// Adds a correction from coarser levels, which keeps the iterations from growing with the ranks.
  bool coarse_correction = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
