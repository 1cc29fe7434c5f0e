// Refers to each backend's table of each family of kernels, and sees declarations only.
#include "backends.hpp"
#include "core/kernels/families.hpp"
#include "core/kernels/table.hpp"

namespace rowan::detail {

using Install = void (*)(KernelTable&);

template <class Backend, class... Family>
void refer_to_families(volatile Install& sink, List<Family...> /*families*/) {
  ((sink = &FamilyTable<Backend, Family>::install), ...);
}

template <class... Backend>
void refer_to_backends(volatile Install& sink, List<Backend...> /*backends*/) {
  (refer_to_families<Backend>(sink, Families{}), ...);
}

void refer_to_tables(volatile Install& sink) { refer_to_backends(sink, Backends{}); }

}  // namespace rowan::detail
