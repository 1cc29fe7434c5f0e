// Recognises a file's format, and turns its entries into a matrix.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/access.hpp"
#include "core/base/host_memory.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/io/binary.hpp"
#include "core/io/harwell_boeing.hpp"
#include "core/io/input.hpp"
#include "core/io/matrix_market.hpp"
#include "core/io/reader.hpp"
#include "core/io/system.hpp"
#include "core/io/text.hpp"
#include "core/matrix/assembly.hpp"
#include "core/matrix/csr.hpp"
#include "core/matrix/symmetry.hpp"
#include "rowan/error.hpp"
#include "rowan/io.hpp"

namespace rowan::detail {
namespace {

// Enough of a file's start to tell its format.
constexpr std::size_t signature_bytes = 512;

/// Collections ship matrices in archives, which deserve a better error than "unknown format".
void refuse_archives(Input& input) {
  struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view name;
  };
  constexpr std::array<Signature, 5> signatures{{{257, {"ustar\0", 6}, "tar"},
                                                 {257, {"ustar  \0", 8}, "tar"},
                                                 {0, "PK\x03\x04", "zip"},
                                                 {0, "\xfd\x37zXZ", "xz"},
                                                 {0, "BZh", "bzip2"}}};
  const std::string_view start = input.peek(signature_bytes);
  for (const auto& [offset, bytes, name] : signatures) {
    if (start.substr(std::min(offset, start.size())).starts_with(bytes)) {
      throw FileError(input.path(), 0, message("this is a ", name, " archive; unpack it first"));
    }
  }
}

std::unique_ptr<MatrixReader> open_reader(const std::string& path) {
  auto input = open_input(path);
  if (binary::recognises(input->peek(signature_bytes))) {
    return std::make_unique<binary::Reader>(std::move(input));
  }
  refuse_archives(*input);
  TextReader text(std::move(input));
  const std::string_view start = text.peek(signature_bytes);
  if (start.empty()) throw FileError(path, 0, "the file is empty");
  if (harwell_boeing::recognises(start)) return harwell_boeing::open(std::move(text));
  if (matrix_market::recognises(start)) return matrix_market::open(std::move(text));
  throw FileError(path, 1,
                  message("the format is unknown: the file starts with ",
                          quote(start.substr(0, start.find_first_of("\r\n"))),
                          ", not with a %%MatrixMarket banner, a Harwell-Boeing header or the "
                          "signature of a binary file"));
}

void check_memory(const MatrixReader& reader, double bytes, const ReadOptions& options) {
  const Size limit = options.memory_limit > 0 ? options.memory_limit : machine_memory();
  if (bytes <= static_cast<double>(limit)) return;
  const auto amount = [](double count) {
    constexpr double mebibyte = 1 << 20;
    if (count < 100 * mebibyte) return message(static_cast<Size>(count), " bytes");
    return count < 0x1p80 ? message(static_cast<Size>(count / mebibyte), " MiB")
                          : "over 2^80 bytes";
  };
  const FileHeader& header = reader.header();
  throw FileError(reader.path(), reader.size_line(),
                  message("reading a ", Shape{header.rows, header.cols}, " matrix with ",
                          header.entries, " entries takes ", amount(bytes),
                          ", above the memory limit of ", amount(static_cast<double>(limit))));
}

/// Checks what every kind of matrix needs, and runs `body(reader)` with its errors made public.
template <class V, class Body>
auto read_as(std::string_view operation, const MatrixFile& file, const ReadOptions& options,
             const Body& body) {
  if (options.memory_limit < 0 || options.threads < 0) {
    throw ArgumentError(message(operation, ": memory_limit and threads must not be negative"));
  }
  MatrixReader& reader = *Access::impl(file);
  if (reader.header().field == Field::complex && std::is_same_v<V, Real<V>>) {
    throw FileError(reader.path(), 0, "the values are complex, and cannot be read as a real type");
  }
  try {
    return body(reader);
  } catch (const EntryError& error) {
    throw FileError(reader.path(), 0, error.describe(1));
  } catch (const std::bad_alloc&) {
    throw AllocationError(message(operation, ": out of memory while reading ", reader.path()));
  }
}

void claim(MatrixReader& reader) {
  if (!reader.claim()) {
    throw ArgumentError(
        message("the entries of ", reader.path(), " have been read; open it again"));
  }
}

template <class V>
void read_entries(MatrixReader& reader, const ReadOptions& options, EntrySink<V> sink) {
  claim(reader);
  reader.read(AnyEntrySink(std::in_place_type<EntrySink<V>>, std::move(sink)), options.threads);
}

template <class V, class I>
Csr<V, I> sparse_from_binary(const Executor& exec, binary::Reader& reader,
                             const ReadOptions& options, double other_bytes) {
  const FileHeader& header = reader.header();
  check_memory(reader,
               static_cast<double>(header.rows + 1) * sizeof(I) +
                   static_cast<double>(header.entries) * (sizeof(I) + sizeof(V)) + other_bytes,
               options);
  const Executor host = host_for(exec);
  const auto offsets = Array<I>::uninitialized(host, header.rows + 1);
  const auto cols = Array<I>::uninitialized(host, header.entries);
  const auto values = Array<V>::uninitialized(host, header.entries);
  claim(reader);
  reader.read_csr(offsets.data(), cols.data(), values.data(), options.threads);
  return make_csr<V, I>(exec, header.rows, header.cols, offsets, cols, values);
}

/// `other_bytes` is the memory that the caller needs beside the result.
template <class V, class I>
Csr<V, I> read_sparse(const Executor& exec, MatrixReader& reader, const ReadOptions& options,
                      double other_bytes) {
  const FileHeader& header = reader.header();
  const bool array = header.layout == Layout::array;
  const double entries =
      static_cast<double>(header.entries) * (header.symmetry == Symmetry::general ? 1 : 2);
  constexpr std::string_view operation = "the index type is too narrow";
  try {
    check_sparse_sizes<I>(operation, header.rows, header.cols, array ? 0 : header.entries);
    if (auto* const stored = dynamic_cast<binary::Reader*>(&reader); stored != nullptr && !array) {
      return sparse_from_binary<V, I>(exec, *stored, options, other_bytes);
    }
    other_bytes += reader.scratch_bytes();
    check_memory(reader, Assembler<V, I>::peak_bytes(header.rows, entries) + other_bytes, options);
    Assembler<V, I> assembler(header.rows, header.cols, header.symmetry);
    read_entries<V>(reader, options, [&](Size number, std::span<Triplet<V>> batch) {
      const auto is_zero = [](const Triplet<V>& entry) { return entry.value == V{}; };
      const auto end = array ? std::remove_if(batch.begin(), batch.end(), is_zero) : batch.end();
      assembler.add(number, batch.first(static_cast<std::size_t>(end - batch.begin())));
    });
    return assembler.finish(operation, exec, options.threads);
  } catch (const OverflowError& error) {
    throw FileError(reader.path(), reader.size_line(), error.what());
  }
}

template <class V>
double dense_bytes(const FileHeader& header) {
  return static_cast<double>(header.rows) * static_cast<double>(header.cols) * sizeof(V);
}

template <class V>
Dense<V> dense_from_binary(const Executor& host, binary::Reader& reader,
                           const ReadOptions& options) {
  check_memory(reader, dense_bytes<V>(reader.header()), options);
  auto result = Dense<V>::uninitialized(host, reader.header().rows, reader.header().cols);
  claim(reader);
  reader.read_dense(result.data(), options.threads);
  return result;
}

/// The matrix is allocated only once the file has proved to hold its values.
template <class V>
Dense<V> dense_from_array(const Executor& host, MatrixReader& reader, const ReadOptions& options) {
  if (auto* const stored = dynamic_cast<binary::Reader*>(&reader)) {
    return dense_from_binary<V>(host, *stored, options);
  }
  const FileHeader& header = reader.header();
  check_memory(reader, dense_bytes<V>(header) + static_cast<double>(header.entries) * sizeof(V),
               options);
  std::mutex mutex;
  std::map<Size, std::vector<V>> batches;
  read_entries<V>(reader, options, [&](Size number, std::span<Triplet<V>> batch) {
    std::vector<V> values(batch.size());
    std::transform(batch.begin(), batch.end(), values.begin(),
                   [](const Triplet<V>& entry) { return entry.value; });
    const std::lock_guard lock(mutex);
    batches[number] = std::move(values);
  });

  auto result = Dense<V>::uninitialized(host, header.rows, header.cols);
  const auto at = [&](Size i, Size j) -> V& { return result.data()[i * result.stride() + j]; };
  if (header.symmetry == Symmetry::skew_symmetric) {
    for (Size i = 0; i < header.rows; ++i) at(i, i) = V{};
  }
  matrix_market::ArrayCursor cursor(header);
  for (const auto& batch : batches) {
    for (const V& value : batch.second) {
      if (header.symmetry != Symmetry::general) {
        at(cursor.col(), cursor.row()) = mirrored(value, header.symmetry);
      }
      at(cursor.row(), cursor.col()) = value;
      cursor.advance();
    }
  }
  return result;
}

template <class V>
Dense<V> dense_from_coordinates(const Executor& host, MatrixReader& reader,
                                const ReadOptions& options) {
  const auto sparse = read_sparse<V, Size>(host, reader, options, dense_bytes<V>(reader.header()));
  auto result = Dense<V>::uninitialized(host, sparse.rows(), sparse.cols());
  const Size* const offsets = sparse.row_offsets().data();
  const Size* const cols = sparse.col_indices().data();
  const V* const values = sparse.values().data();
  for (Size i = 0; i < result.rows(); ++i) {
    V* const row = result.data() + i * result.stride();
    std::fill_n(row, result.cols(), V{});
    for (Size k = offsets[i]; k < offsets[i + 1]; ++k) row[cols[k]] = values[k];
  }
  return result;
}

}  // namespace

template <class V>
std::vector<Triplet<V>> read_rows(const MatrixFile& file, IndexRange rows) {
  return read_as<V>("read", file, {}, [&](MatrixReader& reader) {
    const FileHeader& header = reader.header();
    std::vector<Triplet<V>> kept;
    const EntrySink<V> keep = [&](Size /*number*/, std::span<Triplet<V>> batch) {
      for (const auto& [row, col, value] : batch) {
        if (header.layout == Layout::array && value == V{}) continue;
        if (holds(rows, row)) kept.push_back({row, col, value});
        if (header.symmetry != Symmetry::general && row != col && holds(rows, col)) {
          kept.push_back({col, row, mirrored(value, header.symmetry)});
        }
      }
    };
    claim(reader);
    reader.read_rows(AnyEntrySink(std::in_place_type<EntrySink<V>>, keep), rows);
    return kept;
  });
}

}  // namespace rowan::detail

namespace rowan {

MatrixFile::MatrixFile(const std::string& path) {
  try {
    impl_ = detail::open_reader(path);
  } catch (const std::bad_alloc&) {
    throw AllocationError(detail::message("out of memory while opening ", path));
  }
}

const FileHeader& MatrixFile::header() const { return impl_->header(); }

template <class V, class I>
detail::IfValue<V, Csr<V, I>> read_csr(const Executor& exec, const MatrixFile& file,
                                       const ReadOptions& options) {
  return detail::read_as<V>("read_csr", file, options, [&](detail::MatrixReader& reader) {
    return detail::read_sparse<V, I>(exec, reader, options, 0);
  });
}

template <class V>
Dense<V> read_dense(const Executor& exec, const MatrixFile& file, const ReadOptions& options) {
  return detail::read_as<V>("read_dense", file, options, [&](detail::MatrixReader& reader) {
    const Executor host = detail::host_for(exec);
    const Dense<V> result = reader.header().layout == Layout::array
                                ? detail::dense_from_array<V>(host, reader, options)
                                : detail::dense_from_coordinates<V>(host, reader, options);
    return exec.is_host() ? result : result.to(exec);
  });
}

#define ROWAN_INSTANTIATE(V, I) \
  template Csr<V, I> read_csr<V, I>(const Executor&, const MatrixFile&, const ReadOptions&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE(V)                                                            \
  template std::vector<Triplet<V>> detail::read_rows<V>(const MatrixFile&, IndexRange); \
  template Dense<V> read_dense<V>(const Executor&, const MatrixFile&, const ReadOptions&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
