// Writes a matrix's arrays as a binary file.
#include <initializer_list>
#include <new>
#include <type_traits>
#include <vector>

#include "core/base/host_threads.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/io/binary.hpp"
#include "core/io/gzip.hpp"
#include "core/io/output.hpp"
#include "core/matrix/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::binary {
namespace {

// Large enough to compress well on its own.
constexpr std::size_t written_piece_bytes = std::size_t{1} << 19;

class PieceWriter : public PipelineWorker {
 public:
  PieceWriter(OutputFile& file, GzipWriter& gzip, const std::vector<std::string_view>& pieces)
      : file_(file), gzip_(gzip), pieces_(pieces) {}

  bool take(Size piece) override {
    number_ = static_cast<std::size_t>(piece);
    return number_ < pieces_.size();
  }

  void work() override { packed_ = GzipWriter::compress(pieces_[number_]); }

  void commit() override {
    gzip_.count(packed_);
    file_.write(packed_.bytes);
  }

 private:
  OutputFile& file_;
  GzipWriter& gzip_;
  const std::vector<std::string_view>& pieces_;
  std::size_t number_ = 0;
  GzipWriter::Piece packed_;
};

void write_pieces(const std::string& path, const std::vector<std::string_view>& pieces,
                  Size entries) {
  std::optional<GzipWriter> gzip;
  if (names_gzip(path)) gzip.emplace(path);
  OutputFile file(path);
  if (gzip) {
    file.write(GzipWriter::header());
    run_pipeline(threads_for(entries, 0),
                 [&] { return std::make_unique<PieceWriter>(file, *gzip, pieces); });
    file.write(gzip->trailer());
  } else {
    for (const std::string_view piece : pieces) file.write(piece);
  }
  file.commit();
}

void write_file(const std::string& path, Header header,
                std::initializer_list<std::string_view> arrays) {
  require_little_endian(path);
  header.checksum = checksum_of(header);
  try {
    static constexpr std::array<char, alignment> zeros{};
    std::vector<std::string_view> pieces{bytes_of(&header, 1)};
    for (const std::string_view array : arrays) {
      for (std::size_t k = 0; k < array.size(); k += written_piece_bytes) {
        pieces.push_back(array.substr(k, written_piece_bytes));
      }
      if (const Size count = padding_after(std::ssize(array)); count > 0) {
        pieces.push_back(bytes_of(zeros.data(), count));
      }
    }
    Checksum checksum;
    for (const std::string_view piece : pieces) checksum.add(piece);
    const std::uint64_t sum = checksum.value();
    pieces.push_back(bytes_of(&sum, 1));
    write_pieces(path, pieces, header.entries);
  } catch (const std::bad_alloc&) {
    throw AllocationError(message("write_binary: out of memory while writing ", path));
  }
}

template <class V>
Header header_for(Kind kind, std::uint8_t index_bytes, Size rows, Size cols, Size entries) {
  Header header;
  header.kind = kind;
  header.scalar = std::is_same_v<Real<V>, float> ? Scalar::float32 : Scalar::float64;
  header.parts = std::is_same_v<V, Real<V>> ? 1 : 2;
  header.index_bytes = index_bytes;
  header.rows = rows;
  header.cols = cols;
  header.entries = entries;
  return header;
}

}  // namespace
}  // namespace rowan::detail::binary

namespace rowan {

namespace binary = detail::binary;

template <class V, class I>
detail::IfValue<V, void> write_binary(const std::string& path, const Csr<V, I>& matrix) {
  const Executor& exec = matrix.executor();
  const Csr<V, I> a = exec.is_host() ? matrix : matrix.to(detail::host_for(exec));
  binary::write_file(
      path, binary::header_for<V>(binary::Kind::csr, sizeof(I), a.rows(), a.cols(), a.nonzeros()),
      {binary::bytes_of(a.row_offsets().data(), a.rows() + 1),
       binary::bytes_of(a.col_indices().data(), a.nonzeros()),
       binary::bytes_of(a.values().data(), a.nonzeros())});
}

template <class V>
void write_binary(const std::string& path, const Dense<const V>& matrix) {
  const Executor& exec = matrix.executor();
  const Dense<const V> a = exec.is_host() && matrix.stride() == matrix.cols()
                               ? matrix
                               : Dense<const V>(matrix.to(detail::host_for(exec)));
  const Size count = a.rows() * a.cols();
  binary::write_file(path, binary::header_for<V>(binary::Kind::dense, 0, a.rows(), a.cols(), count),
                     {binary::bytes_of(a.data(), count)});
}

#define ROWAN_INSTANTIATE(V, I) \
  template void write_binary<V, I>(const std::string&, const Csr<V, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE(V) \
  template void write_binary<V>(const std::string&, const Dense<const V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
