// Times one read of a file in a fresh process, for compare_read.py.
#include <bit>
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <type_traits>

#include "rowan/rowan.hpp"

namespace {

/// The sum of (2 k + 1) times the bits of element k, modulo 2^64.
template <class T>
std::uint64_t checksum(const rowan::Array<const T>& array) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  std::uint64_t sum = 0;
  for (rowan::Size k = 0; k < array.size(); ++k) {
    sum += static_cast<std::uint64_t>(2 * k + 1) * std::bit_cast<Bits>(array.data()[k]);
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: rowan-time-read FILE\n";
    return 2;
  }
  try {
    const auto exec = rowan::reference_executor();
    const auto start = std::chrono::steady_clock::now();
    const auto a = rowan::read_csr<double>(exec, argv[1]);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::cout << R"({"seconds": )" << time.count() << R"(, "matrix_bytes": )"
              << 4 * (a.rows() + 1) + 12 * a.nonzeros() << R"(, "checksums": [)"
              << checksum(a.row_offsets()) << ", " << checksum(a.col_indices()) << ", "
              << checksum(a.values()) << "]}\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
