// Refers to each backend's table of each family of kernels, and sees declarations only.
#include "backends.hpp"
#include "core/kernels/families.hpp"
#include "core/kernels/table.hpp"

namespace rowan::detail {

// No optimiser can know that the function ignores its argument.
using Sink = void (*)(void (*install)(KernelTable&));

template <class Backend, class... Family>
void refer_to_families(Sink sink, List<Family...> /*families*/) {
  (sink(&FamilyTable<Backend, Family>::install), ...);
}

template <class... Backend>
void refer_to_backends(Sink sink, List<Backend...> /*backends*/) {
  (refer_to_families<Backend>(sink, Families{}), ...);
}

void refer_to_tables(Sink sink) { refer_to_backends(sink, Backends{}); }

}  // namespace rowan::detail
