// The checksum of the binary format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rowan::detail {

/// Yann Collet's XXH64 with the seed 0, of bytes that come in pieces. It keeps up with memory on
/// any 64-bit processor, with no special instructions. Requires a little-endian host.
class Checksum {
 public:
  Checksum();
  void add(std::string_view bytes);
  std::uint64_t value() const;

 private:
  static constexpr std::size_t stripe_bytes = 32;

  void add_stripes(std::string_view bytes);

  std::array<std::uint64_t, 4> lanes_;
  /// The last `length_ % stripe_bytes` bytes.
  std::array<char, stripe_bytes> tail_{};
  std::uint64_t length_ = 0;
};

}  // namespace rowan::detail
