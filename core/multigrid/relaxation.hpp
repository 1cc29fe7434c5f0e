// What improves x on one level: a smoother, or the solver of the last.
#pragma once

#include <memory>

#include "core/multigrid/level.hpp"
#include "core/solver/method.hpp"

namespace rowan::detail::amg {

/// Where in a cycle a relaxation runs. At the `start`, x counts as zero and is not read.
enum class Leg { start, down, up };

template <class V>
class Relaxation {
 public:
  Relaxation() = default;
  virtual ~Relaxation() = default;
  Relaxation(const Relaxation&) = delete;
  Relaxation& operator=(const Relaxation&) = delete;

  virtual void relax(Leg leg, Operator<V>& a, const Dense<const V>& b, const Dense<V>& x) = 0;

  /// That of Aᴴ, whose way down is the adjoint of this one's way up. Null if there is none.
  virtual std::shared_ptr<Relaxation> adjoint() = 0;

  /// Whether it has analysed the pattern, and takes new values by `update`. Others are made anew.
  virtual bool is_kept() const { return false; }

  /// If it throws, nothing has changed.
  virtual void update(const Csr<V>& /*a*/) {}

  /// The method behind it, if any.
  virtual const Prepared<V>* method() const { return nullptr; }
};

/// The plan's smoother. One that is kept refers to the level's matrix.
template <class V>
std::shared_ptr<Relaxation<V>> smoother_for(const Level<V>& level, const Plan& plan);

/// The solver of a last level, or null if the smoother has to do.
template <class V>
std::shared_ptr<Relaxation<V>> solver_for(const Level<V>& level, const Plan& plan);

}  // namespace rowan::detail::amg
