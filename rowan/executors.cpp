// The only file that names every backend.
#include <string>
#include <string_view>
#include <vector>

#include "core/base/message.hpp"
#include "rowan/error.hpp"
#include "rowan/executor.hpp"

namespace rowan {

std::vector<std::string> executor_names() { return {"reference", "omp", "cuda"}; }

Executor executor_by_name(std::string_view name) {
  if (name == "reference") return reference_executor();
  if (name == "omp") {
#if defined(ROWAN_HAVE_OMP)
    return omp_executor();
#else
    throw UnsupportedError("this build has no omp executor; configure it with -DROWAN_OMP=ON");
#endif
  }
  if (name == "cuda") {
#if defined(ROWAN_HAVE_CUDA)
    return cuda_executor();
#else
    throw UnsupportedError("this build has no cuda executor; configure it with -DROWAN_CUDA=ON");
#endif
  }
  throw ArgumentError(
      detail::message("there is no executor \"", name, "\"; the names are reference, omp, cuda"));
}

Executor best_executor() {
#if defined(ROWAN_HAVE_OMP)
  const auto on_host = [] { return omp_executor(); };
#else
  const auto on_host = [] { return reference_executor(); };
#endif
#if defined(ROWAN_HAVE_CUDA)
  try {
    return cuda_executor();
  } catch (const Error&) {  // no driver, no device, no code for it, or no room on it
    return on_host();
  }
#else
  return on_host();
#endif
}

}  // namespace rowan
