#include "core/io/gzip.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

#ifdef ROWAN_HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

namespace rowan::detail {

using namespace std::string_view_literals;

#ifdef ROWAN_HAVE_ZLIB

namespace {

class GzipInput : public Input {
 public:
  explicit GzipInput(std::unique_ptr<Input> packed)
      : Input(packed->path()), packed_(std::move(packed)), buffer_(std::size_t{1} << 16) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  GzipInput(const GzipInput&) = delete;
  GzipInput& operator=(const GzipInput&) = delete;
  ~GzipInput() override { inflateEnd(&stream_); }

 private:
  std::size_t produce(char* target, std::size_t count) override {
    std::size_t done = 0;
    while (done < count && (in_member_ || start_member())) {
      if (!refill()) throw FileError(path(), 0, "the gzip stream is truncated");
      const auto room = static_cast<uInt>(std::min(count - done, std::size_t{1} << 30));
      stream_.next_out = reinterpret_cast<Bytef*>(target + done);
      stream_.avail_out = room;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && status != Z_STREAM_END) {
        throw FileError(path(), 0,
                        message("the gzip stream is corrupt: ",
                                stream_.msg != nullptr ? stream_.msg : zError(status)));
      }
      in_member_ = status == Z_OK;
      done += room - stream_.avail_out;
    }
    return done;
  }

  /// Whether there are packed bytes left.
  bool refill() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<const Bytef*>(buffer_.data());
      stream_.avail_in = static_cast<uInt>(packed_->read(buffer_.data(), buffer_.size()));
    }
    return stream_.avail_in > 0;
  }

  bool start_member() {
    // Tape formats pad a stream with zeros.
    for (; refill() && *stream_.next_in == 0; --stream_.avail_in) ++stream_.next_in;
    in_member_ = stream_.avail_in > 0;
    if (in_member_) inflateReset(&stream_);
    return in_member_;
  }

  std::unique_ptr<Input> packed_;
  std::vector<char> buffer_;
  z_stream stream_{};
  bool in_member_ = true;
};

}  // namespace

std::unique_ptr<Input> gunzip(std::unique_ptr<Input> packed) {
  return std::make_unique<GzipInput>(std::move(packed));
}

GzipWriter::GzipWriter(const std::string& /*path*/) {}

GzipWriter::Piece GzipWriter::compress(std::string_view data) {
  z_stream stream{};
  constexpr int memory_level = 8;
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> release(&stream, &deflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(data.data());
  stream.avail_in = static_cast<uInt>(data.size());
  Piece piece{
      {}, static_cast<std::uint32_t>(crc32(0, stream.next_in, stream.avail_in)), std::ssize(data)};
  // The flush ends the piece on a whole byte, so that the next piece can follow it.
  constexpr uInt room = 1 << 16;
  do {
    piece.bytes.resize(stream.total_out + room);
    stream.next_out = reinterpret_cast<Bytef*>(piece.bytes.data() + stream.total_out);
    stream.avail_out = room;
    deflate(&stream, Z_SYNC_FLUSH);
  } while (stream.avail_out == 0);
  piece.bytes.resize(stream.total_out);
  return piece;
}

void GzipWriter::count(const Piece& piece) {
  checksum_ = static_cast<std::uint32_t>(
      crc32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.length)));
  length_ += piece.length;
}

#else

namespace {

constexpr std::string_view no_zlib = "gzip needs zlib, and Rowan was built without it (ROWAN_ZLIB)";

}  // namespace

std::unique_ptr<Input> gunzip(std::unique_ptr<Input> packed) {
  throw FileError(packed->path(), 0, message(no_zlib, "; unpack the file first"));
}

GzipWriter::GzipWriter(const std::string& path) {
  throw FileError(path, 0, message(no_zlib, "; choose a name that does not end in .gz"));
}

GzipWriter::Piece GzipWriter::compress(std::string_view /*data*/) {
  throw UnsupportedError(message(no_zlib));
}

void GzipWriter::count(const Piece& /*piece*/) { throw UnsupportedError(message(no_zlib)); }

#endif

// Deflate, with no name and no time, so that the same matrix gives the same file.
std::string_view GzipWriter::header() { return "\x1f\x8b\x08\0\0\0\0\0\0\xff"sv; }

std::string GzipWriter::trailer() const {
  std::string bytes("\x03\0"sv);  // An empty last block.
  for (const std::uint32_t word : {checksum_, static_cast<std::uint32_t>(length_)}) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

}  // namespace rowan::detail
