// What the reader of each file format offers.
#pragma once

#include <atomic>
#include <complex>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "rowan/algebra.hpp"
#include "rowan/csr.hpp"
#include "rowan/io.hpp"

namespace rowan::detail {

/// Takes a file's entries in batches, from any thread and at any time; their numbers give the
/// file's order. The entries lie inside the matrix, and a symmetry is not expanded. The sink may
/// change them.
template <class V>
using EntrySink = std::function<void(Size number, std::span<Triplet<V>> entries)>;

using AnyEntrySink = std::variant<EntrySink<float>, EntrySink<double>,
                                  EntrySink<std::complex<float>>, EntrySink<std::complex<double>>>;

/// A file whose header has been read. A format derives from it, and `MatrixFile` recognises it.
class MatrixReader {
 public:
  virtual ~MatrixReader() = default;

  virtual const std::string& path() const = 0;
  virtual const FileHeader& header() const = 0;

  /// The line that states the sizes; 0 if the format has no lines.
  virtual Size size_line() const = 0;

  /// The memory that `read` takes for itself, beyond buffers of a fixed size.
  virtual double scratch_bytes() const { return 0; }

  /// Passes on every entry, and never more than the header promises, or throws FileError.
  /// A complex file needs a complex sink.
  virtual void read(const AnyEntrySink& sink, int threads) = 0;

  /// As `read` on one thread, but it may leave out entries that neither lie in these rows nor have
  /// a mirror there, and takes no memory for those.
  virtual void read_rows(const AnyEntrySink& sink, IndexRange /*rows*/) { read(sink, 1); }

  /// True the first time only.
  bool claim() { return !claimed_.exchange(true); }

 private:
  std::atomic<bool> claimed_ = false;
};

inline bool holds(IndexRange range, Size index) {
  return index >= range.first && index - range.first < range.count;
}

/// The entries of some rows, with a symmetry expanded and duplicates left as they are. Throws as
/// `read_csr` does, but may miss a fault in other rows.
template <class V>
ROWAN_API std::vector<Triplet<V>> read_rows(const MatrixFile& file, IndexRange rows);

}  // namespace rowan::detail
