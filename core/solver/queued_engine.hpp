// The engine that runs each step of a Krylov method as a kernel, on any executor and operator.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/base/executor.hpp"
#include "core/kernels/krylov.hpp"
#include "core/solver/method.hpp"
#include "core/solver/watch.hpp"

namespace rowan::detail {

/// It owns the workspace, and the columns' states in the executor's memory. No primitive returns a
/// number to the host: only `next` and `look` wait for the stream.
template <class V>
class QueuedEngine {
 public:
  using N = Plain<V>;

  /// `preconditioner` may be null.
  QueuedEngine(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner, Watch watch);

  // What a method's iteration uses.

  bool preconditioned() const { return preconditioner_ != nullptr; }
  bool preconditioner_varies() const { return preconditioned() && !preconditioner_->is_linear(); }
  Packed<N> vector(Size k) const { return {static_cast<N*>(vectors_.get()) + k * pitch_}; }
  /// The distance from one vector to the next.
  Size pitch() const { return pitch_; }
  Wide<N>* scalars() const { return static_cast<Wide<N>*>(scalars_.get()); }

  /// Whether to queue another iteration. It may say so for a while after every column has paused.
  bool next();

  template <class Step>
  void sweep(const Step& step) {
    launch(exec_, Sweep<Step>{a_.rows(), cols_, states(), step});
  }

  /// Runs only the step's `finish`.
  template <class Step>
  void scalar_step(const Step& step) {
    launch(exec_, Sweep<Step>{0, cols_, states(), step});
  }

  /// y = A x, in every column.
  void multiply(Packed<N> x, Packed<N> y);

  /// y = A x, then a step that reads y: the pair that an engine may fuse.
  template <class Step>
  void multiply(Packed<N> x, Packed<N> y, const Step& step) {
    multiply(x, y);
    sweep(step);
  }

  /// Where M x goes: vector `k`, or x itself without a preconditioner. Then there need be no vector
  /// k.
  Packed<N> room_for(Packed<N> x, Size k) const { return preconditioned() ? vector(k) : x; }

  /// y = M x, in every column, where y is from `room_for`.
  void precondition(Packed<N> x, Packed<N> y);

  /// y = M x, then a step that reads y: the other pair that an engine may fuse.
  template <class Step>
  void precondition(Packed<N> x, Packed<N> y, const Step& step) {
    precondition(x, y);
    sweep(step);
  }

  // What the solver around the iteration uses.

  /// Makes room for `cols` right-hand sides. It allocates only for more than ever before.
  void reserve(const Needs& needs, Size cols);

  /// Fetches the columns' states, and shows them to the watch.
  std::span<const Monitor> look();

  void update(const System<V>& system, const UpdateOptions& options);

  Dense<V> dense(Packed<N> x) const;
  Watch& watch() { return watch_; }
  Prepared<V>* preconditioner() const { return preconditioner_.get(); }

 private:
  KrylovState<N>* states() const { return static_cast<KrylovState<N>*>(states_.get()); }

  Executor exec_;
  LinOp<V> a_;
  std::unique_ptr<Prepared<V>> preconditioner_;
  Watch watch_;

  Size cols_ = 0;
  Size reserved_cols_ = 0;
  Size reserved_vectors_ = 0;
  Size pitch_ = 0;
  std::shared_ptr<void> vectors_;
  std::shared_ptr<void> scalars_;
  std::shared_ptr<void> states_;
  std::vector<KrylovState<N>> fetched_;
  std::vector<Monitor> monitors_;
};

}  // namespace rowan::detail
