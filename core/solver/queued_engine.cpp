#include "core/solver/queued_engine.hpp"

#include <algorithm>
#include <cstddef>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/matrix/csr.hpp"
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
                              Watch watch, bool optimize)
    : exec_(system.exec),
      a_(system.a),
      preconditioner_(std::move(preconditioner)),
      watch_(std::move(watch)),
      optimize_(optimize && !(preconditioner_ && preconditioner_->outweighs_products())),
      csr_(plain_csr(a_)) {
  if (Ranks* const ranks = operator_of(a_).ranks()) across_.emplace(*ranks, context_of(exec_));
  describe_preconditioner();
  suits_team_ = suits_team(csr_);
  if (!suits_team_) copy_matrix(csr_);
}

template <class V>
void QueuedEngine<V>::precondition(Packed<N> x, Packed<N> y) {
  if (!workspace_.preconditioned) return;
  if (a_.rows() == 0 && (preconditioner_ == nullptr || preconditioner_->ranks() == nullptr)) return;
  const auto apply = [&] { preconditioner_->apply(dense(x), dense(y)); };
  locally(Work(&apply));
}

template <class V>
void QueuedEngine<V>::locally(Work work) {
  across_ ? across_->ranks().attempt(work) : work();
}

template <class V>
void QueuedEngine<V>::agree_on_preconditioner() {
  static constexpr N no_factors{};
  describe_preconditioner();
  const bool has_say = a_.rows() > 0;
  const PreconditionerKind kind = across_->ranks().total(
      PreconditionerKind{has_say && workspace_.scaling, has_say && workspace_.preconditioned,
                         has_say && workspace_.varies});
  if (!has_say) workspace_.scaling = {&no_factors};
  if (kind.takes_a_pass || !kind.scales) workspace_.scaling = {};
  workspace_.preconditioned = kind.takes_a_pass;
  workspace_.varies = kind.varies;
}

template <class V>
Limits QueuedEngine<V>::start(bool as_operator, Size cols) {
  if (across_) agree_on_preconditioner();
  const Limits limits = watch_.start(as_operator);
  // The caller's graph may outlive the copy's layout.
  const bool wants_copy = csr_ && cols == 1 && !context_of(exec_).is_recording();
  if (wants_copy && !watch_.blind() && copy_.catch_up(*csr_)) replay_.forget();
  const bool on_copy = wants_copy && copy_.get() != nullptr;
  if (on_copy != on_copy_ || cols != cols_) replay_.forget();
  on_copy_ = on_copy;
  cols_ = cols;
  return limits;
}

template <class V>
void QueuedEngine<V>::verify_copy() {
  if (!on_copy_ || !watch_.blind()) return;
  const krylov::Verify<N> step = copy_.check_against(csr_.value());
  scalar_sweep(step.array.rows(), step);
}

template <class V>
bool QueuedEngine<V>::confirm_exactly(const Dense<const V>& b, const Dense<V>& x, Packed<N> r,
                                      bool is_last) {
  if (!csr_) return false;
  const vouch::Product<N> product{csr_->row_offsets().data(), csr_->col_indices().data(),
                                  plain(csr_->values().data()), input<V>(x)};
  const Size count = csr_->nonzeros() / product.chunk;
  const Context::Scratch scratch(context_of(exec_),
                                 static_cast<std::size_t>(count * cols_) * sizeof(vouch::Parts));
  auto* const chunks = scratch.as<vouch::Parts>();
  if (count > 0) scalar_sweep(count, vouch::SumChunks<N>{{}, product, a_.rows(), {chunks}});
  const double share = vouch::share_of_a_row(a_.rows());
  sweep(vouch::Exact<N>{{}, product, {chunks, cols_}, input(b), r, share, is_last});
  return true;
}

template <class V>
void QueuedEngine<V>::doubt(const Dense<V>& x, const Dense<V>& like_x, const Dense<V>& like_b) {
  scalar_sweep(
      a_.cols(),
      vouch::Scramble<N>{{}, input<V>(x), {plain(like_x.data())}, operator_of(a_).first_row()});
  a_.apply(like_x, like_b);
  sweep(vouch::Doubt<N>{{}, {plain(like_b.data())}});
}

template <class V>
void QueuedEngine<V>::reserve(const Needs& needs) {
  if (cols_ > reserved_cols_ || needs.vectors > reserved_.vectors) {
    const auto allocate = [&] { grow(needs); };
    locally(Work(&allocate));
  }
  if (across_) across_->ranks().agree();
}

template <class V>
void QueuedEngine<V>::grow(const Needs& needs) {
  const Size most_cols = (std::max)(cols_, reserved_cols_);
  const Size most_vectors = (std::max)(needs.vectors, reserved_.vectors);
  reserved_cols_ = reserved_.vectors = 0;
  replay_.forget();
  vectors_ = scalars_ = states_ = nullptr;
  Context& context = context_of(exec_);
  const Size pitch = pitch_for(checked_product("solve", a_.rows(), most_cols), sizeof(V));
  vectors_ = allocate_blocks<V>(context, most_vectors, pitch);
  scalars_ = allocate_blocks<Wide<N>>(context, needs.scalars, most_cols);
  states_ = allocate_blocks<KrylovState<N>>(context, 1, most_cols);
  workspace_.vectors = static_cast<N*>(vectors_.get());
  workspace_.pitch = pitch;
  workspace_.scalars = static_cast<Wide<N>*>(scalars_.get());
  // Operators see every column, stopped or not, so none may be uninitialised. Filling vector by
  // vector also puts each page near the thread that will use it.
  for (Size k = 0; k < most_vectors; ++k) {
    fill(V{}, packed_dense(exec_, reinterpret_cast<V*>(workspace_[k].data), pitch, 1));
  }
  // There are fewer sums in a message than vectors.
  if (across_) across_->reserve(checked_product("solve", most_vectors, most_cols));
  fetched_.assign(static_cast<std::size_t>(most_cols), {});
  monitors_.resize(fetched_.size());
  context.copy(Direction::from_host, fetched_.data(), states(),
               fetched_.size() * sizeof(KrylovState<N>));
  reserved_cols_ = most_cols;
  reserved_ = {most_vectors, needs.scalars};
}

template <class V>
void QueuedEngine<V>::iterate(Size length, Size period, const Replay::Step& step,
                              const Team& team) {
  Context& context = context_of(exec_);
  bool in_team = team && cols_ == 1 && suits_team_;
  const bool recordable =
      can_record(a_, exec_) && (!workspace_.preconditioned || preconditioner_->capturable());
  for (Size j = 0; j < length && goes_on(in_team);) {
    Size count = (std::min)(length - j, watch_.allowance(in_team));
    if (in_team) {
      in_team = team(j, count);
      if (!in_team) continue;
    } else if (recordable) {
      count = replay_.advance(context, period, j, count, step);
    } else {
      step(j);
      count = 1;
    }
    watch_.count_iterations(count);
    j += count;
  }
}

template <class V>
void QueuedEngine<V>::run(Work work) {
  // The caller's own code may want the threads for itself.
  if (!csr_ || workspace_.preconditioned || watch_.calls_back()) return work();
  context_of(exec_).run_as_team((csr_->rows() + csr_->nonzeros()) * cols_, work);
}

/// Whether to queue more iterations. It may say so for a while after every column has paused.
template <class V>
bool QueuedEngine<V>::goes_on(bool in_team) {
  if (watch_.allowance(in_team) > 0) return true;
  if (watch_.blind()) return false;
  const std::span<const Monitor> columns = look();
  const auto iterating = [](const Monitor& column) { return column.iterating(); };
  return !watch_.interrupted() && std::any_of(columns.begin(), columns.end(), iterating);
}

template <class V>
std::span<const Monitor> QueuedEngine<V>::look() {
  const auto count = static_cast<std::size_t>(cols_);
  const std::span<const Monitor> columns(monitors_.data(), count);
  const auto fetch = [&] {
    context_of(exec_).copy(Direction::to_host, states(), fetched_.data(),
                           count * sizeof(KrylovState<N>));
    std::copy_n(fetched_.begin(), count, monitors_.begin());
    watch_.look(columns);
  };
  locally(Work(&fetch));
  if (across_) across_->share_interruption(watch_);
  return columns;
}

template <class V>
void QueuedEngine<V>::update(const System<V>& system, const UpdateOptions& options) {
  const std::optional<Csr<V>> csr = plain_csr(system.a);
  const bool rebuilds = preconditioner_ != nullptr && !options.keep_preconditioner;
  const bool is_new = &operator_of(system.a) != &operator_of(a_);
  const bool has_copy = copy_.get() != nullptr;
  // The caller's own operator may have new numbers in its kernels' arguments.
  if (is_new || has_copy || !csr_ || (rebuilds && workspace_.preconditioned)) replay_.forget();
  if (rebuilds) {
    preconditioner_->update(system.inner(), options);
    describe_preconditioner();
  }
  const bool for_team = is_new ? suits_team(csr) : suits_team_;
  // A matrix whose copy was no faster is not inspected again at every step of a simulation.
  if (has_copy || !csr_) copy_matrix(for_team ? std::nullopt : csr);
  suits_team_ = for_team;
  a_ = system.a;
  csr_ = csr;
}

template <class V>
std::optional<Csr<V>> QueuedEngine<V>::plain_csr(const LinOp<V>& a) const {
  if (!can_record(a, exec_)) return std::nullopt;
  return a.template as<Csr<V>>();
}

template <class V>
bool QueuedEngine<V>::suits_team(const std::optional<Csr<V>>& csr) const {
  if (is_complex<V> || !csr || workspace_.preconditioned ||
      !Access::impl(exec_)->kernels.template has<TeamKernels>() ||
      csr->rows() + csr->nonzeros() > team::max_path_length) {
    return false;
  }
  return !reduce(exec_, csr->rows(), 1, team::FindDenseRow{{}, csr->row_offsets().data()}).found();
}

template <class V>
void QueuedEngine<V>::copy_matrix(const std::optional<Csr<V>>& csr) {
  if (optimize_ && csr) {
    copy_.take(*csr);
  } else {
    copy_.drop();
  }
}

template <class V>
void QueuedEngine<V>::describe_preconditioner() {
  if (preconditioner_ == nullptr) return;
  workspace_.scaling = {plain(preconditioner_->row_factors())};
  workspace_.preconditioned = !workspace_.scaling;
  workspace_.varies = !preconditioner_->is_linear();
}

template <class V>
Size QueuedEngine<V>::dot_parts() const {
  const LinOp<V>& a = iterated();
  return cols_ == 1 && runs_unchanged_on(a.executor(), exec_) ? operator_of(a).dot_parts() : 0;
}

template <class V>
team::Problem<Plain<V>> QueuedEngine<V>::problem() const {
  const Csr<V>& a = csr_.value();
  return {pattern_of(a), plain(a.values().data()), workspace_, reserved_.scalars, states()};
}

template <class V>
Dense<V> QueuedEngine<V>::dense(Packed<N> x) const {
  return packed_dense(exec_, reinterpret_cast<V*>(x.data), a_.rows(), cols_, vectors_);
}

#define ROWAN_INSTANTIATE(V) template class QueuedEngine<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
