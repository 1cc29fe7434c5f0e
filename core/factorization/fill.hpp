// Which entries incomplete factors hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/algebra/same_pattern.hpp"
#include "rowan/incomplete.hpp"

namespace rowan::detail::incomplete {

using Positions = SparsePattern<std::int32_t>;

/// How many entries the factors can have.
struct Room {
  /// For values of `value_bytes`, with all that a method keeps for each.
  static Room on(const Executor& exec, std::size_t value_bytes, std::string path);

  /// Throws AllocationError, or OverflowError beyond 32-bit indices. `option` is the one to lower.
  void check(Size entries, const char* option) const;

  Size most_entries;
  std::string path;
};

/// The entries whose column less their row is from `first` to `last`.
Positions band_of(const Positions& a, Size first, Size last);

/// The pattern of ILU(k), for a level above 0. The first is found on the executor, and higher ones
/// on the host.
Positions fill_by_level(const Positions& a, Size level, const Room& room);

template <class V>
struct ThresholdFactors {
  Positions pattern;
  Array<V> values;
};

/// ILUT of a finite matrix, on the host. The factors lie on the matrix's executor.
template <class V>
ThresholdFactors<V> fill_by_threshold(const Csr<V>& a, const Ilut& options, const Room& room);

/// Throws the NumericalError for a row that cannot be factored.
[[noreturn]] void refuse_row(const std::string& path, Size row, bool pivot_is_zero);

}  // namespace rowan::detail::incomplete
