// The kernel contract and the table that dispatches on it.
//
// A kernel is its argument struct, whose member type `Family` names its family. A family is a
// struct with a unique `id` and a list `Kernels`. Both of a kernel's indices are thereby fixed at
// compile time, so they hold across shared libraries, and a new kernel rebuilds only its family.
#pragma once

#include <array>
#include <cstddef>
#include <typeinfo>
#include <vector>

#include "core/kernels/list.hpp"

namespace rowan::detail {

class Context;

struct KernelEntry {
  void (*call)(Context& context, const void* kernel, const void* closure) = nullptr;
  /// The user's function, for a replaced kernel.
  const void* closure = nullptr;
  /// The kernel's struct, which names it in a profile.
  const std::type_info* type = nullptr;
};

class KernelTable {
 public:
  static constexpr std::size_t max_families = 96;

  /// Throws Error if the id is taken.
  ROWAN_API void add_family(std::size_t id, std::vector<KernelEntry> entries);

  template <class Family>
  bool has() const {
    return !families_[Family::id].empty();
  }

  /// Throws UnsupportedError if the backend has not installed the kernel's family.
  template <class Kernel>
  const KernelEntry& find() const {
    using Family = typename Kernel::Family;
    constexpr std::size_t index = index_of<Kernel>(typename Family::Kernels{});
    static_assert(index < length_of(typename Family::Kernels{}), "the family lacks this kernel");
    static_assert(Family::id < max_families);
    if (!has<Family>()) throw_missing(Family::id);
    return families_[Family::id][index];
  }

  template <class Kernel>
  void replace(KernelEntry entry) {
    entry.type = &typeid(Kernel);
    const_cast<KernelEntry&>(find<Kernel>()) = entry;
  }

  template <class Visit>
  void for_each_entry(const Visit& visit) {
    for (std::vector<KernelEntry>& family : families_) {
      for (KernelEntry& entry : family) visit(entry);
    }
  }

 private:
  [[noreturn]] ROWAN_API static void throw_missing(std::size_t id);

  std::array<std::vector<KernelEntry>, max_families> families_;
};

/// One backend's bodies for one family; `Backend` is the backend's context class. This is the only
/// symbol that leaves a backend's file, so no kernel's signature ever crosses an object file.
/// core/kernels/family_table.hpp has the definition.
template <class Backend, class Family>
struct FamilyTable {
  static void install(KernelTable& table);
};

/// A backend's factory calls this. Nothing registers by static initialiser, which a static link
/// would drop.
template <class Backend, class... Family>
KernelTable make_table(List<Family...> /*families*/) {
  KernelTable table;
  (FamilyTable<Backend, Family>::install(table), ...);
  return table;
}

}  // namespace rowan::detail
