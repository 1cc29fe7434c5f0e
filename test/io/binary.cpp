// The binary format.
#include <algorithm>
#include <complex>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "core/io/checksum.hpp"
#include "test/io/files.hpp"

namespace rowan::test {
namespace {

using Complex = std::complex<double>;

std::string from_hex(const std::string& text) {
  std::string bytes;
  for (std::size_t k = 0; k < text.size(); k += text[k] == ' ' ? 1 : 2) {
    if (text[k] != ' ') bytes += static_cast<char>(std::stoi(text.substr(k, 2), nullptr, 16));
  }
  return bytes;
}

// Files of version 1, made from docs/files.md with the xxHash library. They never change.

/// The Csr<double> [1.5 0 -2; 0 0.1 0].
std::string sparse_file() {
  return from_hex(
      "89524f57414e0d0a 0100000001020104 0200000000000000 0300000000000000"
      "0300000000000000 0000000000000000 0000000000000000 17af982c7f177905"
      "0000000002000000 0300000000000000 0000000000000000 0000000000000000"
      "0000000000000000 0000000000000000 0000000000000000 0000000000000000"
      "0000000002000000 0100000000000000 0000000000000000 0000000000000000"
      "0000000000000000 0000000000000000 0000000000000000 0000000000000000"
      "000000000000f83f 00000000000000c0 9a9999999999b93f 0000000000000000"
      "0000000000000000 0000000000000000 0000000000000000 0000000000000000"
      "966ccea0a2c51762");
}

/// The Dense<std::complex<float>> [1+2i 3+4i; 5+6i 7+8i].
std::string dense_file() {
  return from_hex(
      "89524f57414e0d0a 0100000002010200 0200000000000000 0200000000000000"
      "0400000000000000 0000000000000000 0000000000000000 fb28e7b21f149980"
      "0000803f00000040 0000404000008040 0000a0400000c040 0000e04000000041"
      "0000000000000000 0000000000000000 0000000000000000 0000000000000000"
      "aab25c10fd927c5a");
}

/// The file with a number replaced, and both checksums made to match.
template <class T>
std::string patched(std::string bytes, std::size_t offset, T number) {
  std::memcpy(&bytes[offset], &number, sizeof(T));
  for (const std::size_t end : {std::size_t{56}, bytes.size() - 8}) {
    detail::Checksum checksum;
    checksum.add({bytes.data(), end});
    const std::uint64_t sum = checksum.value();
    std::memcpy(&bytes[end], &sum, sizeof(sum));
  }
  return bytes;
}

/// Any bits at all: NaNs with payloads and subnormals among them.
template <class V>
std::vector<V> random_bits(Size count) {
  std::mt19937_64 bits(3);
  std::vector<V> values(static_cast<std::size_t>(count));
  auto* const bytes = reinterpret_cast<unsigned char*>(values.data());
  for (std::size_t k = 0; k < values.size() * sizeof(V); ++k) {
    bytes[k] = static_cast<unsigned char>(bits() % 4 == 0 ? 255 : bits());
  }
  return values;
}

/// Row i has i % 4 entries, each its own number.
template <class V, class I>
Csr<V, I> staircase(Size rows) {
  std::vector<Triplet<V>> entries;
  for (Size i = 0; i < rows; ++i) {
    for (Size j = 0; j < i % 4; ++j) {
      entries.push_back({i, 2 * j + i % 3, number<V>(static_cast<double>(entries.size() + 1))});
    }
  }
  return Csr<V, I>::from_triplets(reference(), rows, 7, entries);
}

class Binary : public FileTest {
 protected:
  testing::AssertionResult refuses(const std::string& bytes,
                                   const std::vector<std::string>& words) const {
    const std::string name = file(bytes);
    auto result = throws<FileError>([&] { read_csr<Complex>(reference(), name); }, words);
    if (!result) return result;
    return throws<FileError>([&] { read_dense<std::complex<float>>(reference(), name); }, words);
  }
};

template <class T>
class BinaryOfType : public Binary {};
TYPED_TEST_SUITE(BinaryOfType, ValueAndIndexTypes);

TEST(Checksum, IsXxh64HoweverTheBytesAreSplit) {
  const std::vector<std::pair<std::size_t, std::uint64_t>> sums{{0, 0xef46db3751d8e999},
                                                                {3, 0xe6a3234907d3c978},
                                                                {15, 0xffa14aca5e646ea4},
                                                                {32, 0xc6dc7ddef5bbe39d},
                                                                {111, 0x2a7e432ce9651e60}};
  for (const auto& [length, sum] : sums) {
    std::string bytes;
    for (std::size_t k = 0; k < length; ++k) bytes += static_cast<char>(7 * k + 200);
    for (std::size_t step = 1; step <= length + 1; ++step) {
      detail::Checksum checksum;
      for (std::size_t k = 0; k < length; k += step) checksum.add(bytes.substr(k, step));
      EXPECT_EQ(checksum.value(), sum) << length << " in steps of " << step;
    }
  }
}

TEST_F(Binary, ReadsAndWritesTheBytesOfVersion1) {
  const auto a =
      Csr<double>::from_triplets(reference(), 2, 3, {{0, 0, 1.5}, {0, 2, -2}, {1, 1, 0.1}});
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), file(sparse_file())), a));
  write_binary(path("b"), a);
  EXPECT_EQ(contents(path("b")), sparse_file());

  const MatrixFile dense(file(dense_file()));
  EXPECT_EQ(dense.header().layout, Layout::array);
  EXPECT_EQ(dense.header().field, Field::complex);
  const auto x = read_dense<std::complex<float>>(reference(), dense);
  EXPECT_EQ(x.to_vector(), (std::vector<std::complex<float>>{{1, 2}, {3, 4}, {5, 6}, {7, 8}}));
  write_binary(path("b"), x);
  EXPECT_EQ(contents(path("b")), dense_file());
  EXPECT_TRUE(throws<ArgumentError>([&] { read_dense<Complex>(reference(), dense); }, {"again"}));
}

TYPED_TEST(BinaryOfType, KeepsEveryBit) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  const std::string name = this->path();
  for (const Size rows : {0, 1, 2, 1000}) {
    const auto a = staircase<V, I>(rows);
    const auto values = random_bits<V>(a.nonzeros());
    std::copy(values.begin(), values.end(), a.mutable_values().data());
    const auto x = Dense<V>::from_host(reference(), rows, 5, random_bits<V>(5 * rows));
    on_each_executor([&](const Executor& exec) {
      write_binary(name, a.to(exec));
      const auto b = read_csr<V, I>(exec, name);
      EXPECT_EQ(b.executor().name(), exec.name());
      EXPECT_TRUE(same_bits(a, b));
      for (const Size cols : {0, 3, 5}) {
        write_binary(name, x.to(exec).columns(5 - cols, cols));
        const auto y = read_dense<V>(exec, name);
        EXPECT_EQ(y.executor().name(), exec.name());
        EXPECT_EQ(y.rows(), rows);
        EXPECT_TRUE(same_bits(y.to_vector(), x.columns(5 - cols, cols).to_vector()));
      }
    });
  }
}

TYPED_TEST(BinaryOfType, ReadsFromEveryOtherType) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  const auto expected = staircase<V, I>(50);
  const auto read = [&](const auto& a) {
    write_binary(this->path(), a);
    return read_csr<V, I>(reference(), this->path());
  };
  EXPECT_TRUE(same_bits(read(staircase<float, std::int64_t>(50)), expected));
  EXPECT_TRUE(same_bits(read(staircase<double, std::int32_t>(50)), expected));
  const auto z = Csr<Complex>::from_triplets(reference(), 1, 1, {{0, 0, {0.5, -3}}});
  if constexpr (std::is_same_v<V, Real<V>>) {
    EXPECT_TRUE(throws<FileError>([&] { read(z); }, {"complex"}));
  } else {
    EXPECT_EQ(read(z).values().to_vector(), std::vector<V>{number<V>(0.5, -3)});
    EXPECT_EQ(read_dense<V>(reference(), this->file(dense_file())).data()[3], number<V>(7, 8));
  }
}

TEST_F(Binary, ReadsManyPiecesTheSameOnAnyNumberOfThreads) {
  constexpr Size rows = 140'000;
  const auto a = staircase<double, std::int32_t>(rows);
  const auto b = staircase<float, std::int64_t>(rows);
  write_binary(path(), a);
  for (const int threads : {1, 4}) {
    EXPECT_TRUE(same_bits(read_csr<double>(reference(), path(), {.threads = threads}), a));
    EXPECT_TRUE(
        same_bits(read_csr<float, std::int64_t>(reference(), path(), {.threads = threads}), b));
  }
#ifdef ROWAN_TEST_ZLIB
  write_binary(path("a.gz"), a);
  const std::string packed = contents(path("a.gz"));
  EXPECT_LT(packed.size(), contents(path()).size() / 2);
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), file(packed)), a));
  EXPECT_TRUE(refuses(packed.substr(0, packed.size() - 3), {"truncated"}));
#endif
  a.mutable_values().data()[a.nonzeros() - 1] = 1e39;
  write_binary(path(), a);
  EXPECT_TRUE(throws<FileError>([&] { read_csr<float>(reference(), path()); }, {"(139999, 5)"}));
}

TEST_F(Binary, ReadsSparseAsDenseAndDenseAsSparse) {
  EXPECT_EQ(read_dense<double>(reference(), file(sparse_file())).to_vector(),
            (std::vector<double>{1.5, 0, -2, 0, 0.1, 0}));
  const auto a = staircase<double, std::int32_t>(10'000);
  write_binary(path(), a);
  write_binary(path(), read_dense<float>(reference(), path()));
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), path()), a));
}

TEST_F(Binary, NarrowsOnlyWhatFits) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  write_binary(path(), Dense<double>::from_host(reference(), 2, 2, {0.1, -inf, 1e-300, 3e38}));
  EXPECT_EQ(read_dense<float>(reference(), path()).to_vector(),
            (std::vector<float>{0.1F, -std::numeric_limits<float>::infinity(), 0, 3e38F}));
  write_binary(path(), Dense<Complex>::from_host(reference(), 2, 2, {1, 2, {3, -4e38}, 1e39}));
  const std::vector<std::string> words{"(1, 0)", "too large for float"};
  using V = std::complex<float>;
  EXPECT_TRUE(throws<FileError>([&] { read_dense<V>(reference(), path()); }, words));
  EXPECT_TRUE(throws<FileError>([&] { read_csr<V>(reference(), path()); }, words));

  write_binary(path(), Csr<double, Size>::from_triplets(reference(), 1, Size{1} << 40, {}));
  EXPECT_TRUE(throws<FileError>([&] { read_csr<double>(reference(), path()); }, {"32-bit"}));
}

TEST_F(Binary, NamesEveryDamagedByteAndEveryCut) {
  for (const std::string& whole : {sparse_file(), dense_file()}) {
    for (std::size_t k = 0; k < whole.size(); ++k) {
      for (const int bit : {1, 0x40}) {
        std::string damaged = whole;
        damaged[k] = static_cast<char>(damaged[k] ^ bit);
        EXPECT_TRUE(refuses(damaged, {"damaged"})) << k;
      }
      EXPECT_TRUE(refuses(whole.substr(0, k), {k == 0 ? "empty" : "truncated"})) << k;
    }
    EXPECT_TRUE(refuses(whole + '\0', {"goes on"}));
    EXPECT_TRUE(refuses(std::string(whole).erase(6, 1), {"as text"}));
  }
}

TEST_F(Binary, NamesWhatNeedsANewerRelease) {
  EXPECT_TRUE(refuses(patched(sparse_file(), 8, 2), {"version 2", "newer"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 12, '\3'), {"kind 3", "newer"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 13, '\3'), {"value type 3", "newer"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 14, '\0'), {"0 parts"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 15, '\2'), {"index width 2"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 48, 1), {"reserved", "newer"}));
}

TEST_F(Binary, RefusesImpossibleSizesBeforeItAllocates) {
  for (const std::string& whole : {sparse_file(), dense_file()}) {
    for (const std::size_t offset : {16U, 24U, 32U}) {
      EXPECT_TRUE(refuses(patched(whole, offset, Size{-1}), {"header is invalid"}));
    }
    EXPECT_TRUE(refuses(patched(whole, 16, std::numeric_limits<Size>::max()), {"invalid"}));
  }
  EXPECT_TRUE(refuses(patched(dense_file(), 32, 3), {"2 x 2", "3 entries"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 32, Size{1} << 40), {"truncated"}));

  const auto read = [&](Size limit) {
    return read_csr<double>(reference(), file(sparse_file()), {.memory_limit = limit});
  };
  EXPECT_EQ(read(48).nonzeros(), 3);
  EXPECT_TRUE(throws<FileError>([&] { read(47); }, {"memory limit"}));
  EXPECT_TRUE(throws<FileError>(
      [&] { read_dense<Complex>(reference(), file(dense_file()), {.memory_limit = 63}); },
      {"memory limit"}));
}

TEST_F(Binary, RefusesAnInvalidPatternThatHasAValidChecksum) {
  EXPECT_TRUE(refuses(patched(sparse_file(), 64, 1), {"offsets run from 1 to 3"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 72, 2), {"offsets run from 0 to 2"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 68, 1 << 30), {"descend in row 1"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 68, -1), {"descend in row 0"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 128, 2), {"row 0", "repeated"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 128, -1), {"row 0", "outside"}));
  EXPECT_TRUE(refuses(patched(sparse_file(), 136, 3), {"row 1", "outside"}));
  // In 32 bits, this column would be 0.
  write_binary(path(), read_csr<double, Size>(reference(), file(sparse_file())));
  EXPECT_TRUE(refuses(patched(contents(path()), 128, Size{1} << 32), {"outside"}));
}

TEST_F(Binary, AcceptsExactlyThePatternsThatWrapAccepts) {
  const auto a = staircase<double, std::int32_t>(15);
  write_binary(path(), a);
  const std::string whole = contents(path());
  const auto values = a.values().to_vector();
  for (std::size_t k = 0; k < 16 + values.size(); ++k) {
    for (int index = -1; index < 23; ++index) {
      auto offsets = a.row_offsets().to_vector();
      auto cols = a.col_indices().to_vector();
      (k < 16 ? offsets[k] : cols[k - 16]) = index;
      const std::string name = file(patched(whole, 64 + 4 * k, index));
      EXPECT_EQ(bool(throws<FileError>([&] { read_csr<double>(reference(), name); })),
                bool(throws<ArgumentError>(
                    [&] { Csr<double>::wrap(reference(), 15, 7, offsets, cols, values); })))
          << k << " becomes " << index;
    }
  }
}

}  // namespace
}  // namespace rowan::test
