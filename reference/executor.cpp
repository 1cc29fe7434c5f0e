#include "core/base/executor.hpp"

#include <memory>

#include "core/kernels/families.hpp"
#include "reference/context.hpp"

namespace rowan {

Executor reference_executor(const ReferenceOptions& options) {
  using Backend = detail::reference::Context;
  return detail::make_executor(std::make_shared<Backend>(options.allocator),
                               detail::make_table<Backend>(detail::Families{}));
}

}  // namespace rowan
