// Turns entries in any order into a Csr.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rowan/csr.hpp"
#include "rowan/error.hpp"
#include "rowan/io.hpp"

namespace rowan::detail {

/// The entries at one position cannot be summed. `what()` continues "the entry (row, col) ".
class EntryError : public Error {
 public:
  EntryError(Size row, Size col, const std::string& cause) : Error(cause), row_(row), col_(col) {}

  /// The whole sentence, with indices that count from `base`.
  std::string describe(Size base) const;

 private:
  Size row_;
  Size col_;
};

/// Memory in a few large blocks that grow with demand, so that it can use huge pages and really
/// goes back to the system.
class Arena {
 public:
  void* allocate(std::size_t bytes);

 private:
  std::vector<std::shared_ptr<void>> blocks_;
  std::size_t used_ = 0;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
};

/// A counting sort in two levels. `add` groups a batch by bands of rows while it is in cache, and
/// `finish` sorts each band on its own. Both levels are stable, so duplicates are summed in the
/// order given, whatever the threads do.
template <class V, class I>
class Assembler {
 public:
  /// The sizes must fit I. With a symmetry, each entry off the diagonal also stands for its mirror.
  Assembler(Size rows, Size cols, Symmetry symmetry);

  /// The most bytes that assembly takes, the result included, with mirrors counted in `entries`.
  static double peak_bytes(Size rows, double entries);

  /// Copies entries that lie inside the matrix. Batches may come from any thread and at any time:
  /// their distinct numbers give the order.
  void add(Size number, std::span<const Triplet<V>> entries);

  /// Call once. Throws EntryError if a sum overflows or an entry is given beside its own mirror,
  /// and OverflowError.
  Csr<V, I> finish(std::string_view operation, const Executor& exec, int threads);

 private:
  struct Entry {
    /// Twice the row, plus 1 for a mirror.
    std::make_unsigned_t<I> tagged_row;
    I col;
    V value;
  };

  struct Batch {
    const Entry* entries = nullptr;
    Size first_band = 0;
    /// Band `first_band + k` holds the entries from `starts[k]` to `starts[k + 1]`.
    std::vector<Size> starts;
  };

  std::vector<std::span<const Entry>> runs_of(Size band) const;
  Size sort_band(Size band, Size start, I* offsets, I* cols, V* values) const;
  void check_triangles(Size band) const;

  Size rows_;
  Size cols_;
  Symmetry symmetry_;
  /// Row i lies in band `i >> shift_`.
  int shift_;

  std::mutex mutex_;
  Arena arena_;
  std::map<Size, Batch> batches_;
  bool has_lower_ = false;
  bool has_upper_ = false;
};

}  // namespace rowan::detail
