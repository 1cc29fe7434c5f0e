// Any bytes are a matrix or a FileError, in every way of reading them. The format is told by the
// content, so the seeds decide which parser is exercised.
#include <sys/mman.h>  // portable: built on Linux alone
#include <unistd.h>    // portable: likewise

#include <complex>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "core/io/binary.hpp"
#include "rowan/error.hpp"
#include "test/fuzz/promise.hpp"

namespace {

using namespace rowan;

/// No mutation would get past the checksums. A file whose last byte is odd keeps them as they are.
void mend_checksums(std::string& bytes) {
  detail::binary::Header header;
  constexpr std::size_t sum_bytes = sizeof(header.checksum);
  if (bytes.size() < sizeof(header) + sum_bytes || !bytes.starts_with("\x89ROWAN") ||
      bytes.back() % 2 != 0)
    return;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof(header));
  header.checksum = detail::binary::checksum_of(header);
  std::memcpy(bytes.data(), &header, sizeof(header));
  detail::Checksum whole;
  whole.add({bytes.data(), bytes.size() - sum_bytes});
  const std::uint64_t sum = whole.value();
  std::memcpy(bytes.data() + bytes.size() - sum_bytes, &sum, sum_bytes);
}

std::string file_of(const std::string& bytes) {
  static const int file = memfd_create("matrix", 0);
  expect(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the test's own file is written");
  return "/proc/self/fd/" + std::to_string(file);
}

template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> try {
  return read();
} catch (const FileError&) {
  return std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using V = std::complex<double>;
  static const Executor exec = reference_executor();
  std::string bytes(data, data + size);
  mend_checksums(bytes);
  const std::string path = file_of(bytes);
  const ReadOptions options{.memory_limit = 1 << 20, .threads = 1};
  const auto a = unless_refused([&] { return read_csr<V>(exec, path, options); });
  unless_refused([&] { return read_dense<float>(exec, path, options); });
  const auto header = unless_refused([&] { return MatrixFile(path).header(); });
  if (!header) return 0;
  const IndexRange lower{header->rows / 2, header->rows - header->rows / 2};
  const auto part = unless_refused([&] { return detail::read_rows<V>(MatrixFile(path), lower); });
  if (!a) return 0;

  // It throws for an invalid pattern.
  Csr<V>::wrap(exec, a->rows(), a->cols(), {a->row_offsets().data(), a->rows() + 1},
               {a->col_indices().data(), a->nonzeros()},
               {a->mutable_values().data(), a->nonzeros()});
  expect(part.has_value(), "some rows of a valid file can be read");
  const Csr<V> again = Csr<V>::from_triplets(exec, a->rows(), a->cols(), *part);
  expect(again.col_indices().to_vector() ==
             std::vector(a->col_indices().data() + a->row_offsets().data()[lower.first],
                         a->col_indices().data() + a->nonzeros()),
         "they have the entries that the whole matrix has there");
  return 0;
}
