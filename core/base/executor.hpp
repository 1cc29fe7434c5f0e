// What stands behind an Executor, and how core runs a kernel on it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/access.hpp"
#include "core/base/context.hpp"
#include "core/kernels/sweep.hpp"
#include "core/kernels/table.hpp"
#include "rowan/executor.hpp"

namespace rowan::detail {

struct ExecutorState {
  std::shared_ptr<Context> context;
  KernelTable kernels;
  /// Owns the closures of replaced kernels.
  std::vector<std::shared_ptr<const void>> closures;
};

/// The last step of a backend's factory.
ROWAN_API Executor make_executor(std::shared_ptr<Context> context, KernelTable kernels);

inline Context& context_of(const Executor& exec) { return *Access::impl(exec)->context; }

/// "host memory" or "the memory of cuda device 0", for messages.
std::string memory_name(const Executor& exec);

/// Queues a kernel: two indexed loads and one indirect call.
template <class Kernel>
void launch(const Executor& exec, const Kernel& kernel) {
  const ExecutorState& state = *Access::impl(exec);
  const KernelEntry& entry = state.kernels.find<Kernel>();
  entry.call(*state.context, &kernel, entry.closure);
}

template <class Body>
void map(const Executor& exec, Size rows, Size cols, const Body& body) {
  if (rows > 0 && cols > 0) launch(exec, Map<Body>{rows, cols, body});
}

/// Runs a Reduction and returns the sum over all columns. Waits for the stream.
template <class Step>
typename Step::Sum reduce(const Executor& exec, Size rows, Size cols, const Step& step) {
  using Sum = typename Step::Sum;
  Sum total{};
  if (rows == 0 || cols == 0) return total;
  Context& context = context_of(exec);
  const auto count = static_cast<std::size_t>(cols);
  const Context::Scratch sums(context, count * sizeof(Sum));
  launch(exec, Sweep<Step>{rows, cols, sums.as<Sum>(), step});
  std::vector<Sum> several(cols > 1 ? count : 0);
  context.copy(Direction::to_host, sums.as<Sum>(), cols > 1 ? several.data() : &total,
               count * sizeof(Sum));
  for (const Sum& sum : several) total = total + sum;
  return total;
}

}  // namespace rowan::detail
