#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>
#include <limits>
#include <locale>
#include <random>
#include <string>
#include <vector>

#include "test/io/files.hpp"

#ifdef ROWAN_TEST_ZLIB
#include <zlib.h>
#endif

namespace rowan::test {
namespace {

using Complex = std::complex<double>;

/// The edges of the type, and then random bit patterns.
template <class V>
std::vector<V> awkward_values(std::size_t count) {
  using T = Real<V>;
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  std::vector<T> parts;
  for (const T edge :
       {T{0}, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()}) {
    parts.insert(parts.end(), {edge, -edge});
  }
  std::mt19937_64 bits(3);
  while (parts.size() < count * sizeof(V) / sizeof(T)) {
    const T part = std::bit_cast<T>(static_cast<Bits>(bits()));
    if (!std::isnan(part)) parts.push_back(part);
  }
  std::vector<V> values(count);
  std::copy(parts.begin(), parts.end(), reinterpret_cast<T*>(values.data()));
  return values;
}

template <class V, class I = std::int32_t>
Csr<V, I> awkward_matrix(const Executor& exec, Size count) {
  std::vector<Triplet<V>> entries;
  for (const V value : awkward_values<V>(static_cast<std::size_t>(count))) {
    const Size k = std::ssize(entries);
    entries.push_back({k / 7 * 2, k % 7 * 3, value});
  }
  return Csr<V, I>::from_triplets(exec, count, 20, entries);
}

template <class T>
class RoundTrip : public FileTest {};
TYPED_TEST_SUITE(RoundTrip, ValueAndIndexTypes);

TYPED_TEST(RoundTrip, KeepsEveryBit) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  on_each_executor([&](const Executor& exec) {
    const auto a = awkward_matrix<V, I>(exec, 2000);
    write_matrix_market(this->path(), a);
    EXPECT_TRUE(same_bits(read_csr<V, I>(exec, this->path()), a));

    const auto view = Dense<V>::from_host(exec, 100, 5, awkward_values<V>(500)).columns(0, 3);
    write_matrix_market(this->path(), view);
    EXPECT_TRUE(same_bits(read_dense<V>(exec, this->path()).to_vector(), view.to_vector()));
  });
}

class Write : public FileTest {
 protected:
  template <class Matrix>
  std::string text_of(const Matrix& matrix, const WriteOptions& options = {}) const {
    write_matrix_market(path(), matrix, options);
    return contents(path()).substr(std::string("%%MatrixMarket matrix ").size());
  }

  template <class V>
  static Csr<V> square(std::initializer_list<Triplet<V>> entries) {
    return Csr<V>::from_triplets(reference(), 2, 2, entries);
  }
};

TEST_F(Write, GivesTheTextOfTheFormat) {
  const auto a = square<double>({{0, 0, 1e18}, {0, 1, -2}, {1, 0, -2}});
  EXPECT_EQ(text_of(a), "coordinate real general\n2 2 3\n1 1 1e+18\n1 2 -2\n2 1 -2\n");
  EXPECT_EQ(text_of(a, {Symmetry::hermitian, Field::integer}),
            "coordinate integer symmetric\n2 2 2\n1 1 1000000000000000000\n2 1 -2\n");
  EXPECT_EQ(text_of(square<float>({{1, 0, 1}}), {.field = Field::pattern}),
            "coordinate pattern general\n2 2 1\n2 1\n");
  EXPECT_EQ(text_of(square<Complex>({{0, 1, {1, 2}}, {1, 0, {1, -2}}}), {Symmetry::hermitian}),
            "coordinate complex hermitian\n2 2 1\n2 1 1 -2\n");
  EXPECT_EQ(text_of(square<double>({})), "coordinate real general\n2 2 0\n");

  const auto skew = Dense<double>::from_host(reference(), 2, 2, {0, -0.1, 0.1, 0});
  EXPECT_EQ(text_of(skew), "array real general\n2 2\n0\n0.1\n-0.1\n0\n");
  EXPECT_EQ(text_of(skew, {Symmetry::skew_symmetric}), "array real skew-symmetric\n2 2\n0.1\n");
  EXPECT_EQ(
      text_of(Dense<double>::filled(reference(), 1, 1, std::nan("")), {.field = Field::complex}),
      "array complex general\n1 1\nnan 0\n");
  EXPECT_EQ(text_of(Dense<double>::zeros(reference(), 0, 3)), "array real general\n0 3\n");
}

TEST_F(Write, RefusesStorageThatWouldChangeTheMatrix) {
  file("old");
  const auto refuses = [&](const auto& matrix, const WriteOptions& options,
                           const std::string& cause) {
    return throws<ArgumentError>([&] { write_matrix_market(path(), matrix, options); }, {cause});
  };
  EXPECT_TRUE(refuses(square<double>({{0, 1, 1}}), {Symmetry::symmetric}, "(0, 1)"));
  EXPECT_TRUE(refuses(square<double>({{1, 0, 1}}), {Symmetry::symmetric}, "no stored mirror"));
  EXPECT_TRUE(refuses(square<double>({{0, 1, 1}, {1, 0, 2}}), {Symmetry::symmetric}, "mirror"));
  EXPECT_TRUE(refuses(square<double>({{1, 1, 1}}), {Symmetry::skew_symmetric}, "not zero"));
  EXPECT_TRUE(refuses(square<Complex>({{1, 1, {1, 1}}}), {Symmetry::hermitian}, "not real"));
  EXPECT_TRUE(refuses(square<Complex>({{1, 1, {1, 1}}}), {.field = Field::integer}, "integer"));
  EXPECT_TRUE(refuses(square<double>({{1, 1, 0.5}}), {.field = Field::integer}, "integer"));
  EXPECT_TRUE(refuses(square<double>({{1, 1, 1e30}}), {.field = Field::integer}, "integer"));
  EXPECT_TRUE(refuses(square<double>({{1, 1, 2}}), {.field = Field::pattern}, "not 1"));
  const auto dense = Dense<double>::from_host(reference(), 2, 2, {1, 2, 3, 4});
  EXPECT_TRUE(refuses(dense, {Symmetry::symmetric}, "mirror"));
  EXPECT_TRUE(refuses(dense.column(0), {Symmetry::symmetric}, "square"));
  EXPECT_TRUE(refuses(dense, {.field = Field::pattern}, "array"));
  EXPECT_EQ(contents(path()), "old");
}

TEST_F(Write, RoundTripsFilesOfManyPieces) {
  const auto a = awkward_matrix<double>(reference(), 100000);
  write_matrix_market(path(), a);
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), path()), a));

  const auto values = awkward_values<double>(500);
  std::vector<double> symmetric(250000);
  for (std::size_t k = 0; k < 250000; ++k) symmetric[k] = values[(k / 500) * (k % 500) % 499];
  write_matrix_market(path(), Dense<double>::from_host(reference(), 500, 500, symmetric),
                      {Symmetry::symmetric});
  EXPECT_TRUE(same_bits(read_dense<double>(reference(), path()).to_vector(), symmetric));
}

TEST_F(Write, IgnoresTheLocale) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const auto a = awkward_matrix<double>(reference(), 2000);
  const std::string plain = text_of(a);
  const std::locale before =
      std::locale::global(std::locale(std::locale::classic(), new Continental));
  // The C library's locale changes too, where a German one is installed.
  if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr) std::setlocale(LC_NUMERIC, "de-DE");
  EXPECT_EQ(text_of(a), plain);
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), path()), a));
  file("%%MatrixMarket matrix array real general\n1 1\n1.5e-400\n");
  EXPECT_EQ(read_dense<double>(reference(), path()).data()[0], 0);
  std::locale::global(before);
  std::setlocale(LC_NUMERIC, "C");
}

using Gzip = FileTest;

#ifdef ROWAN_TEST_ZLIB

TEST_F(Gzip, WritesWhatZlibReads) {
  const auto a = awkward_matrix<double>(reference(), 50000);
  write_matrix_market(path(), a);
  write_matrix_market(path("a.gz"), a);
  const std::string plain = contents(path());
  EXPECT_LT(contents(path("a.gz")).size(), plain.size() * 2 / 3);

  std::string unpacked(plain.size() + 1, '\0');
  gzFile stream = gzopen(path("a.gz").c_str(), "rb");
  const int length = gzread(stream, unpacked.data(), static_cast<unsigned>(unpacked.size()));
  EXPECT_EQ(gzclose(stream), Z_OK);
  EXPECT_TRUE(unpacked.substr(0, static_cast<std::size_t>(length)) == plain);
  EXPECT_TRUE(same_bits(read_csr<double>(reference(), path("a.gz")), a));
}

TEST_F(Gzip, ReadsSeveralMembersWhateverTheName) {
  for (const char* part : {"%%MatrixMarket matrix array real general\n2 1\n1", "2\n3\n"}) {
    gzFile stream = gzopen(path().c_str(), "ab");
    gzputs(stream, part);
    gzclose(stream);
  }
  const std::vector<double> expected{12, 3};
  EXPECT_EQ(read_dense<double>(reference(), path()).to_vector(), expected);
  EXPECT_EQ(
      read_dense<double>(reference(), file(contents(path()) + std::string(9, '\0'))).to_vector(),
      expected);
}

TEST_F(Gzip, RefusesEveryCutAndEveryDamagedByte) {
  write_matrix_market(path("a.gz"), awkward_matrix<double>(reference(), 12));
  const std::string packed = contents(path("a.gz"));
  const auto refuses = [&](const std::string& bytes, const std::string& cause) {
    return throws<FileError>([&] { read_csr<double>(reference(), file(bytes)); }, {cause});
  };
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_TRUE(refuses(packed.substr(0, size), "truncated")) << size;
  }
  // No checksum covers the first 10 bytes.
  for (std::size_t k = 10; k < packed.size(); ++k) {
    std::string damaged = packed;
    damaged[k] = static_cast<char>(~damaged[k]);
    EXPECT_TRUE(refuses(damaged, "gzip")) << k;
  }
  EXPECT_TRUE(refuses(packed + "more", "corrupt"));
}

#else

TEST_F(Gzip, SaysThatZlibIsMissing) {
  const auto x = Dense<double>::zeros(reference(), 1, 1);
  EXPECT_TRUE(throws<FileError>([&] { write_matrix_market(path("a.gz"), x); }, {"zlib"}));
  EXPECT_TRUE(names().empty());
  EXPECT_TRUE(throws<FileError>([&] { MatrixFile{file("\x1f\x8b\x08")}; }, {"zlib"}));
}

#endif

}  // namespace
}  // namespace rowan::test
