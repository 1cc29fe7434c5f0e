// A thread takes one system of a batch after the other, and keeps each in its own cache.
#include "core/kernels/batch.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "omp/batch_engine.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

/// Calls `solve(engine, item, spare)` for each item, where `spare` has room for that many values.
template <class Iteration, class Body>
void for_each_system(Context& context, const batched::Solve<Iteration>& k, Size spare,
                     const Body& solve) {
  using N = typename Iteration::Number;
  // Every part starts on a cache line, and the zeros after one vector lie before the next.
  constexpr Size line = 64 / sizeof(N);
  const auto whole_lines = [](Size count) { return (count + line - 1) / line * line; };
  const Size margin = whole_lines(BatchStrips::margin), pitch = whole_lines(k.a.rows) + margin;
  const Size vectors = margin + k.vectors() * pitch;
  constexpr Size widening = std::is_same_v<Wide<N>, N> ? 1 : 2;
  const Size scalars = whole_lines(k.needs.scalars * widening);
  const Size each = vectors + scalars + whole_lines(spare) + 2 * line;
  const Size workers = (std::min<Size>)(context.threads(), k.count);
  const Context::Scratch rooms(context, static_cast<std::size_t>(workers * each) * sizeof(N));

  std::atomic<Size> next = 0;
  // A solve passes over its matrix some dozens of times.
  context.for_each_task(workers, 32 * k.count * (Size{k.a.slots} + k.a.rows), [&](Size worker) {
    N* const room = rooms.as<N>() + worker * each;
    std::fill_n(room, vectors + scalars, N{});
    const Workspace<N> workspace =
        k.workspace(room + margin, pitch, reinterpret_cast<Wide<N>*>(room + vectors));
    for (Size item = next++; item < k.count; item = next++) {
      KrylovState<N> state;
      batched::Engine<N, batched::Alone> engine{
          {}, k.a, k.values + item * k.a.slots, workspace, state};
      solve(engine, item, room + vectors + scalars);
    }
  });
}

}  // namespace

template <class Body>
void run(Context& context, const batched::EachColumn<Body>& k) {
  const Size tasks = (std::min)(k.count, tuning::max_sweep_tasks);
  context.for_each_task(tasks, k.count * k.rows * k.cols, [&](Size task) {
    for (Size item = k.count * task / tasks; item < k.count * (task + 1) / tasks; ++item) {
      for (Size col = 0; col < k.cols; ++col) k.body(batched::Alone{}, item, col);
    }
  });
}

template <class Iteration>
void run(Context& context, const batched::Solve<Iteration>& k) {
  using N = typename Iteration::Number;
#if defined(ROWAN_X86)
  if constexpr (!is_complex<N>) {
    if (has_avx2(context)) {
      const BatchStrips strips(k.a);
      const auto solve = [&](const auto& plain, Size item, N* spare) {
        StripEngine<N> engine{plain, strips, spare};
        engine.copy_values();
        for (Size col = 0; col < k.cols; ++col) k.solve_one(engine, item, col);
      };
      return for_each_system(context, k, std::ssize(strips.slots), solve);
    }
  }
#endif
  for_each_system(context, k, 0, [&](auto& engine, Size item, N* /*spare*/) {
    for (Size col = 0; col < k.cols; ++col) k.solve_one(engine, item, col);
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, BatchKernels>;

}  // namespace rowan::detail
