// The definition of FamilyTable, for the backend file that gives a family's bodies and then says
//   template struct FamilyTable<omp::Context, DenseKernels>;
#pragma once

#include <vector>

#include "core/base/context.hpp"
#include "core/kernels/table.hpp"

namespace rowan::detail {

/// A body is a function `run` in the namespace of the backend's context.
template <class Backend, class Kernel>
concept HasBody = requires(Backend& context, const Kernel& kernel) { run(context, kernel); };

template <class Backend, class Kernel>
void call_body(Context& context, const void* kernel, const void* /*closure*/) {
  static_assert(HasBody<Backend, Kernel>, "this backend has no body for this kernel");
  run(static_cast<Backend&>(context), *static_cast<const Kernel*>(kernel));
}

template <class Backend, class... Kernel>
std::vector<KernelEntry> entries_for(List<Kernel...> /*kernels*/) {
  return {KernelEntry{&call_body<Backend, Kernel>, nullptr, &typeid(Kernel)}...};
}

template <class Backend, class Family>
void FamilyTable<Backend, Family>::install(KernelTable& table) {
  table.add_family(Family::id, entries_for<Backend>(typename Family::Kernels{}));
}

}  // namespace rowan::detail
