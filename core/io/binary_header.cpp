// The header of a binary file.
#include <bit>

#include "core/base/message.hpp"
#include "core/io/binary.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::binary {
namespace {

constexpr Header current;
constexpr std::string_view signature(current.signature.data(), current.signature.size());

// Above any memory, and low enough that no count of bytes overflows.
constexpr Size most_elements = Size{1} << 56;

/// Empty if this release knows what the header describes.
std::string unknown_part(const Header& header) {
  const bool sparse = header.kind == Kind::csr;
  if (!sparse && header.kind != Kind::dense) {
    return message("the matrix kind ", static_cast<int>(header.kind));
  }
  if ((header.scalar != Scalar::float32 && header.scalar != Scalar::float64) || header.parts < 1 ||
      header.parts > 2) {
    return message("the value type ", static_cast<int>(header.scalar), " in ", header.parts,
                   " parts");
  }
  if (sparse ? header.index_bytes != 4 && header.index_bytes != 8 : header.index_bytes != 0) {
    return message("the index width ", header.index_bytes);
  }
  return header.reserved == current.reserved ? "" : "a reserved field";
}

bool has_valid_sizes(const Header& header) {
  if (header.rows < 0 || header.cols < 0 || header.entries < 0 || header.entries > most_elements) {
    return false;
  }
  if (header.kind == Kind::csr) return header.rows < most_elements;
  return (header.cols == 0 || header.rows <= most_elements / header.cols) &&
         header.entries == header.rows * header.cols;
}

Size file_bytes(const Header& header) {
  const Size offsets = header.kind == Kind::csr ? header.rows + 1 : 0;
  Size total = sizeof(Header) + sizeof(std::uint64_t);
  for (const Size bytes : {offsets * header.index_bytes, header.entries * header.index_bytes,
                           header.entries * value_bytes(header)}) {
    total += bytes + padding_after(bytes);
  }
  return total;
}

}  // namespace

std::uint64_t checksum_of(const Header& header) {
  Checksum checksum;
  checksum.add(bytes_of(&header, 1).substr(0, sizeof(Header) - sizeof(header.checksum)));
  return checksum.value();
}

void require_little_endian([[maybe_unused]] const std::string& path) {
  if constexpr (std::endian::native != std::endian::little) {
    throw FileError(path, 0, "the binary format needs a little-endian machine");
  }
}

bool recognises(std::string_view start) {
  // A transfer as text changes only the line end.
  const std::string_view name = start.substr(0, signature.size() - 2);
  if (!name.empty() && signature.starts_with(name)) return true;
  // With one wrong byte, the zeros of the version tell it from a title.
  if (start.size() < sizeof(Header) || start[11] != '\0') return false;
  int wrong = 0;
  for (std::size_t k = 0; k < signature.size(); ++k) wrong += start[k] == signature[k] ? 0 : 1;
  return wrong == 1;
}

Header read_header(Input& input) {
  require_little_endian(input.path());
  const auto fail = [&](const std::string& cause) { throw FileError(input.path(), 0, cause); };
  Header header;
  if (input.read(reinterpret_cast<char*>(&header), sizeof(Header)) < sizeof(Header)) {
    fail("the file is truncated: it ends inside its header");
  }
  if (header.signature != current.signature) {
    fail("the file is damaged: its signature has changed, as it does in a transfer as text");
  }
  const bool intact = header.checksum == checksum_of(header);
  if (header.version > current.version) {
    fail(message("the file has version ", header.version, " of the binary format, and this ",
                 "release reads up to version ", current.version, ": it needs a newer Rowan",
                 intact ? "" : ", or its header is damaged"));
  }
  if (!intact) fail("the file is damaged: the checksum of its header does not match");
  if (header.version == 0) fail("the header is invalid: there is no version 0");
  if (const std::string part = unknown_part(header); !part.empty()) {
    fail(message("the file uses ", part, ", which is invalid or needs a newer Rowan"));
  }
  if (!has_valid_sizes(header)) {
    fail(message("the header is invalid: it gives a ", Shape{header.rows, header.cols},
                 " matrix with ", header.entries, " entries"));
  }
  if (const auto bytes = input.size(); bytes && *bytes < file_bytes(header)) {
    fail(message("the file is truncated: it has ", *bytes, " of the ", file_bytes(header),
                 " bytes that its header promises"));
  }
  return header;
}

}  // namespace rowan::detail::binary
