#include "core/base/executor.hpp"

#include <utility>

#include "core/base/message.hpp"

namespace rowan {

std::string Executor::name() const { return impl_->context->name(); }

std::string Executor::description() const { return impl_->context->description(); }

bool Executor::is_host() const { return impl_->context->space().is_host(); }

bool Executor::shares_memory_with(const Executor& other) const {
  return impl_->context->space() == other.impl_->context->space();
}

Stream Executor::stream() const { return impl_->context->stream(); }

void Executor::synchronize() const { impl_->context->synchronize(); }

namespace detail {

Executor make_executor(std::shared_ptr<Context> context, KernelTable kernels) {
  return Access::make<Executor>(std::make_shared<const ExecutorState>(
      ExecutorState{std::move(context), std::move(kernels), {}}));
}

std::string memory_name(const Executor& exec) {
  const MemorySpace& space = context_of(exec).space();
  if (space.is_host()) return "host memory";
  return message("the memory of ", space.kind, " device ", space.device);
}

}  // namespace detail
}  // namespace rowan
