#include "core/solver/queued_engine.hpp"

#include <algorithm>
#include <cstddef>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail {
namespace {

/// Vectors start an odd number of 256-byte lines apart, which keeps a GPU's loads aligned and
/// spreads equal rows of different vectors over a CPU's cache sets.
Size pitch_for(Size entries, Size width) {
  const Size line = 256 / width;
  return (((entries + line - 1) / line) | 1) * line;
}

template <class T>
std::shared_ptr<void> allocate_blocks(Context& context, Size blocks, Size block_length) {
  const Size count = checked_product("solve", blocks, block_length);
  return context.allocate(
      static_cast<std::size_t>(checked_product("solve", count, static_cast<Size>(sizeof(T)))));
}

}  // namespace

template <class V>
QueuedEngine<V>::QueuedEngine(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner,
                              Watch watch)
    : exec_(system.exec),
      a_(system.a),
      preconditioner_(std::move(preconditioner)),
      watch_(std::move(watch)) {}

template <class V>
bool QueuedEngine<V>::next() {
  if (watch_.blind()) {
    if (!watch_.has_budget()) return false;
  } else if (watch_.due()) {
    const std::span<const Monitor> columns = look();
    const auto iterating = [](const Monitor& column) { return column.iterating(); };
    if (watch_.interrupted() || std::none_of(columns.begin(), columns.end(), iterating)) {
      return false;
    }
  }
  watch_.count_iteration();
  return true;
}

template <class V>
void QueuedEngine<V>::multiply(Packed<N> x, Packed<N> y) {
  a_.apply(dense(x), dense(y));
}

template <class V>
void QueuedEngine<V>::precondition(Packed<N> x, Packed<N> y) {
  if (preconditioned()) preconditioner_->apply(dense(x), dense(y));
}

template <class V>
void QueuedEngine<V>::reserve(const Needs& needs, Size cols) {
  cols_ = cols;
  if (cols <= reserved_cols_ && needs.vectors <= reserved_vectors_) return;
  const Size most_cols = (std::max)(cols, reserved_cols_);
  const Size most_vectors = (std::max)(needs.vectors, reserved_vectors_);
  reserved_cols_ = reserved_vectors_ = 0;
  vectors_ = scalars_ = states_ = nullptr;
  Context& context = context_of(exec_);
  pitch_ = pitch_for(checked_product("solve", a_.rows(), most_cols), sizeof(V));
  vectors_ = allocate_blocks<V>(context, most_vectors, pitch_);
  scalars_ = allocate_blocks<Wide<N>>(context, needs.scalars, most_cols);
  states_ = allocate_blocks<KrylovState<N>>(context, 1, most_cols);
  // Operators see every column, stopped or not, so none may be uninitialised. Filling vector by
  // vector also puts each page near the thread that will use it.
  for (Size k = 0; k < most_vectors; ++k) {
    fill(V{}, packed_dense(exec_, reinterpret_cast<V*>(vector(k).data), pitch_, 1));
  }
  fetched_.assign(static_cast<std::size_t>(most_cols), {});
  monitors_.resize(fetched_.size());
  context.copy(Direction::from_host, fetched_.data(), states(),
               fetched_.size() * sizeof(KrylovState<N>));
  reserved_cols_ = most_cols;
  reserved_vectors_ = most_vectors;
}

template <class V>
std::span<const Monitor> QueuedEngine<V>::look() {
  const auto count = static_cast<std::size_t>(cols_);
  context_of(exec_).copy(Direction::to_host, states(), fetched_.data(),
                         count * sizeof(KrylovState<N>));
  std::copy_n(fetched_.begin(), count, monitors_.begin());
  const std::span<const Monitor> columns(monitors_.data(), count);
  watch_.look(columns);
  return columns;
}

template <class V>
void QueuedEngine<V>::update(const System<V>& system, const UpdateOptions& options) {
  if (preconditioner_ != nullptr && !options.keep_preconditioner) {
    preconditioner_->update(system.inner(), options);
  }
  a_ = system.a;
}

template <class V>
Dense<V> QueuedEngine<V>::dense(Packed<N> x) const {
  return packed_dense(exec_, reinterpret_cast<V*>(x.data), a_.rows(), cols_, vectors_);
}

#define ROWAN_INSTANTIATE(V) template class QueuedEngine<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)

}  // namespace rowan::detail
