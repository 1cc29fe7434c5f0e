// Lists of entries with global indices, on the host: the form in which set-up moves them between
// ranks. Its products run on the executor, with local indices.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/io/reader.hpp"
#include "mpi/partition.hpp"

namespace rowan::detail::distributed {

template <class V>
using Entries = std::vector<Triplet<V>>;

/// Local numbers for a rank's own indices, and after them for some others.
struct Numbering {
  IndexRange own;
  /// Sorted, and outside `own`.
  std::vector<Size> others{};

  /// With every column of the entries.
  template <class V>
  static Numbering of_columns(IndexRange own, const Entries<V>& entries) {
    Numbering numbering{own};
    std::vector<Size>& others = numbering.others;
    for (const Triplet<V>& entry : entries) {
      if (!holds(own, entry.col)) others.push_back(entry.col);
    }
    std::sort(others.begin(), others.end());
    others.erase(std::unique(others.begin(), others.end()), others.end());
    others.shrink_to_fit();
    return numbering;
  }

  Size count() const { return own.count + std::ssize(others); }

  /// -1 for an index that it lacks.
  Size local(Size index) const {
    if (holds(own, index)) return index - own.first;
    const auto found = std::lower_bound(others.begin(), others.end(), index);
    return found != others.end() && *found == index ? own.count + (found - others.begin()) : -1;
  }

  Size global(Size number) const {
    return number < own.count ? own.first + number : others.data()[number - own.count];
  }
};

/// Throws ArgumentError for an entry outside the matrix.
template <class V>
void check_entries(std::span<const Triplet<V>> entries, Size rows, Size cols);

/// Collective. Sends each entry to the rank that has its row, and returns this rank's.
template <class V>
Entries<V> to_owners(const Shares& rows, std::span<const Triplet<V>> entries);

/// How many of the indices each rank has.
std::vector<Size> counts_by_owner(const Shares& shares, const std::vector<Size>& indices);

/// Collective. Tells the owners of these sorted indices about them. Returns what the others want of
/// this rank, and leaves in `counts` how many each wants.
std::vector<Size> request(const Shares& shares, const std::vector<Size>& wanted,
                          std::vector<Size>& counts);

/// Collective. Some sorted rows of a matrix, of which `own` has this rank's in their order.
template <class V>
Entries<V> fetch_rows(const Shares& rows, const Entries<V>& own, const std::vector<Size>& wanted);

/// The entries that both numberings have.
template <class V>
Csr<V> numbered(const Executor& exec, const Entries<V>& entries, const Numbering& rows,
                const Numbering& cols);

/// The way back, row by row.
template <class V>
Entries<V> entries_of(const Csr<V>& a, const Numbering& rows, const Numbering& cols);

template <class V>
Entries<V> adjoint_of(Entries<V> entries);

}  // namespace rowan::detail::distributed
