#include "core/kernels/table.hpp"

#include <utility>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

void KernelTable::add_family(std::size_t id, std::vector<KernelEntry> entries) {
  if (!families_.at(id).empty()) throw Error(message("two kernel families have the id ", id));
  families_.at(id) = std::move(entries);
}

void KernelTable::throw_missing(std::size_t id) {
  throw UnsupportedError(message("this executor has no kernels of family ", id));
}

}  // namespace rowan::detail
