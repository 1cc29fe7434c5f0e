#include "core/io/checksum.hpp"

#include <bit>
#include <cstring>

namespace rowan::detail {
namespace {

constexpr std::uint64_t prime1 = 0x9e3779b185ebca87;
constexpr std::uint64_t prime2 = 0xc2b2ae3d27d4eb4f;
constexpr std::uint64_t prime3 = 0x165667b19e3779f9;
constexpr std::uint64_t prime4 = 0x85ebca77c2b2ae63;
constexpr std::uint64_t prime5 = 0x27d4eb2f165667c5;

template <class T>
std::uint64_t load(const char* p) {
  T word = 0;
  std::memcpy(&word, p, sizeof(T));
  return word;
}

std::uint64_t mix(std::uint64_t lane, std::uint64_t word) {
  return std::rotl(lane + word * prime2, 31) * prime1;
}

}  // namespace

Checksum::Checksum() : lanes_{prime1 + prime2, prime2, 0, ~prime1 + 1} {}

void Checksum::add_stripes(std::string_view bytes) {
  // In registers: `bytes` could alias the members.
  auto [a, b, c, d] = lanes_;
  const char* const end = bytes.data() + bytes.size();
  for (const char* p = bytes.data(); p != end; p += stripe_bytes) {
    a = mix(a, load<std::uint64_t>(p));
    b = mix(b, load<std::uint64_t>(p + 8));
    c = mix(c, load<std::uint64_t>(p + 16));
    d = mix(d, load<std::uint64_t>(p + 24));
  }
  lanes_ = {a, b, c, d};
}

void Checksum::add(std::string_view bytes) {
  const std::size_t held = length_ % stripe_bytes;
  length_ += bytes.size();
  if (held > 0) {
    const std::size_t taken = bytes.copy(tail_.data() + held, stripe_bytes - held);
    if (held + taken < stripe_bytes) return;
    add_stripes({tail_.data(), stripe_bytes});
    bytes.remove_prefix(taken);
  }
  const std::size_t whole = bytes.size() - bytes.size() % stripe_bytes;
  add_stripes(bytes.substr(0, whole));
  bytes.copy(tail_.data(), stripe_bytes, whole);
}

std::uint64_t Checksum::value() const {
  std::uint64_t sum = prime5;
  if (length_ >= stripe_bytes) {
    sum = std::rotl(lanes_[0], 1) + std::rotl(lanes_[1], 7) + std::rotl(lanes_[2], 12) +
          std::rotl(lanes_[3], 18);
    for (const std::uint64_t lane : lanes_) sum = (sum ^ mix(0, lane)) * prime1 + prime4;
  }
  sum += length_;
  const char* p = tail_.data();
  const char* const end = p + length_ % stripe_bytes;
  for (; end - p >= 8; p += 8) {
    sum = std::rotl(sum ^ mix(0, load<std::uint64_t>(p)), 27) * prime1 + prime4;
  }
  for (; end - p >= 4; p += 4) {
    sum = std::rotl(sum ^ (load<std::uint32_t>(p) * prime1), 23) * prime2 + prime3;
  }
  for (; p != end; ++p) sum = std::rotl(sum ^ (load<std::uint8_t>(p) * prime5), 11) * prime1;
  sum = (sum ^ (sum >> 33)) * prime2;
  sum = (sum ^ (sum >> 29)) * prime3;
  return sum ^ (sum >> 32);
}

}  // namespace rowan::detail
