#include "core/kernels/batch.hpp"

#include <cstddef>

#include "reference/sweep.hpp"

namespace rowan::detail {
namespace reference {

template <class Body>
void run(Context& /*context*/, const batched::EachColumn<Body>& k) {
  for (Size item = 0; item < k.count; ++item) {
    for (Size col = 0; col < k.cols; ++col) k.body(batched::Alone{}, item, col);
  }
}

template <class Iteration>
void run(Context& context, const batched::Solve<Iteration>& k) {
  using N = typename Iteration::Number;
  const Context::Scratch vectors(context,
                                 static_cast<std::size_t>(k.vectors() * k.a.rows) * sizeof(N));
  const Context::Scratch scalars(context,
                                 static_cast<std::size_t>(k.needs.scalars) * sizeof(Wide<N>));
  const Workspace<N> workspace = k.workspace(vectors.as<N>(), k.a.rows, scalars.as<Wide<N>>());
  for (Size item = 0; item < k.count; ++item) {
    KrylovState<N> state;
    batched::Engine<N, batched::Alone> engine{
        {}, k.a, k.values + item * k.a.slots, workspace, state};
    for (Size col = 0; col < k.cols; ++col) k.solve_one(engine, item, col);
  }
}

}  // namespace reference

template struct FamilyTable<reference::Context, BatchKernels>;

}  // namespace rowan::detail
