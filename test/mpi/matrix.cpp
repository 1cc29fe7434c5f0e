// Partitions, distributed vectors and matrices, and reading them.
#include <filesystem>
#include <fstream>
#include <iomanip>

#include "test/mpi/world.hpp"

namespace rowan::test {
namespace {

TEST(Partition, EveryRowHasOneOwner) {
  for (const mpi::Partition& partition : partitions_of(11)) {
    EXPECT_EQ(partition.rank(), world_rank());
    Size next = 0;
    for (int rank = 0; rank < partition.ranks(); ++rank) {
      const auto [first, count] = partition.range(rank);
      EXPECT_EQ(first, next);
      for (; next < first + count; ++next) EXPECT_EQ(partition.owner(next), rank);
    }
    EXPECT_EQ(next, 11);
    EXPECT_TRUE(throws<ArgumentError>([&] { partition.owner(11); }));
    EXPECT_TRUE(throws<ArgumentError>([&] { partition.range(world_size()); }));
  }
}

TEST(Partition, GlobalIndicesHave64Bits) {
  const auto partition = mpi::Partition::from_local(MPI_COMM_WORLD, 2'000'000'000);
  EXPECT_EQ(partition.rows(), world_size() * Size{2'000'000'000});
  EXPECT_EQ(partition.owner(partition.rows() - 1), world_size() - 1);
  EXPECT_TRUE(throws<OverflowError>([] { mpi::Partition::even(MPI_COMM_WORLD, Size{1} << 40); },
                                    {"more ranks"}));
}

template <class V>
void expect_product(const mpi::Matrix<V>& a, const Entries<V>& entries, Size cols) {
  const std::vector<V> all = random_values<V>(entries.rows * cols, 7);
  const auto x = dealt(a.executor(), a.partition(), all, cols);
  const auto y = mpi::Vector<V>::filled(a.executor(), a.partition(), cols, not_a_number<V>);
  const V alpha = number<V>(0.5, 1), beta = number<V>(-2, 0.5);
  a.apply(x, y);
  a.apply(alpha, x, beta, y);
  const Product want = product(entries, all, cols);
  const std::vector<V> found = collected(y).to_vector();
  Size wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double error = std::abs(Exact(found[i]) - (Exact(alpha) + Exact(beta)) * want.values[i]);
    wrong += error <= 100 * epsilon<V> * want.bounds[i] ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
}

template <class V>
class Distributed : public testing::Test {};
TYPED_TEST_SUITE(Distributed, ValueTypes);

TYPED_TEST(Distributed, AProductIsTheSerialOne) {
  using V = TypeParam;
  std::vector<Size> lengths(53, 3);
  lengths[0] = lengths[30] = 0;
  lengths[17] = 53;
  Entries<V> entries = with_row_lengths<V>(lengths, 53, 1);
  const Size nonzeros = std::ssize(entries.list);
  for (std::size_t k = 0; k < 40; ++k) entries.list.push_back(entries.list[3 * k]);
  for (const mpi::Partition& partition : partitions_of(53)) {
    for (const Executor& exec : executors()) {
      for (const auto transport : {mpi::Transport::automatic, mpi::Transport::staged}) {
        const mpi::Matrix<V> a = dealt(exec, partition, entries, {transport});
        EXPECT_EQ(a.nonzeros(), nonzeros);
        for (const Size cols : {1, 3, 1}) expect_product(a, entries, cols);
      }
    }
  }
}

TYPED_TEST(Distributed, VectorsSumEveryRanksEntries) {
  using V = TypeParam;
  const std::vector<V> u = random_values<V>(18, 1), v = random_values<V>(18, 2);
  Exact inner = 0;
  double squares = 0;
  std::vector<Triplet<V>> entries;
  for (std::size_t k = 0; k < 18; ++k) {
    inner += std::conj(Exact(u[k])) * Exact(v[k]) * double(world_size());
    squares += std::norm(Exact(u[k]));
    entries.push_back({Size(k / 2), Size(k % 2), v[k]});
  }
  for (const mpi::Partition& partition : partitions_of(9)) {
    for (const Executor& exec : executors()) {
      const mpi::Vector<V> x = dealt(exec, partition, u, 2);
      const auto y = mpi::Vector<V>::from_triplets(exec, partition, 2, entries);
      EXPECT_LE(std::abs(Exact(dot(x, y)) - inner), 200 * epsilon<V>);
      EXPECT_NEAR(norm(x), std::sqrt(squares), 20 * epsilon<V>);
    }
  }
}

TEST(Distributed, AnOptimizedBlockMultipliesAlike) {
  const Entries<double> entries = entries_in(convection_diffusion3d<double>(reference(), 36));
  const auto partition = mpi::Partition::even(MPI_COMM_WORLD, entries.rows);
  expect_product(dealt(executors().back(), partition, entries), entries, 1);
}

TEST(Distributed, ANormDoesNotOverflow) {
  const auto partition = mpi::Partition::even(MPI_COMM_WORLD, 4);
  EXPECT_DOUBLE_EQ(norm(mpi::Vector<double>::filled(reference(), partition, 1, 1e300)), 2e300);
}

/// A file that rank 0 writes, and removes once all have read it.
class SharedFile {
 public:
  template <class Write>
  explicit SharedFile(const Write& write)
      : path_("mpi-" + std::to_string(world_size()) + "-ranks.tmp") {
    if (world_rank() == 0) write(path_);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  ~SharedFile() {
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank() == 0) std::filesystem::remove(path_);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void write_harwell_boeing(const std::string& path, const Csr<double>& symmetric) {
  std::ofstream out(path);
  out << "a title\n1 1 1 1\nRUA " << symmetric.rows() << ' ' << symmetric.rows() << ' '
      << symmetric.nonzeros() << " 0\n(1I10) (1I10) (1E20.12)\n";
  for (const auto& list : {symmetric.row_offsets(), symmetric.col_indices()}) {
    for (const std::int32_t index : list.to_vector()) out << std::setw(10) << index + 1 << '\n';
  }
  for (const double value : symmetric.values().to_vector()) {
    out << std::setw(20) << std::scientific << value << '\n';
  }
}

using WriteMatrix = void (*)(const std::string&, const Csr<double>&);
constexpr WriteMatrix matrix_writers[] = {
    [](const std::string& path, const Csr<double>& a) {
      write_matrix_market(path, a, {.symmetry = Symmetry::symmetric});
    },
    [](const std::string& path, const Csr<double>& a) { write_binary(path, a); },
    write_harwell_boeing};

TEST(ReadDistributed, EveryFormatGivesTheSerialMatrix) {
  const Csr<double> serial = poisson2d<double>(reference(), 7);
  for (const WriteMatrix write : matrix_writers) {
    const SharedFile file([&](const std::string& path) { write(path, serial); });
    const auto a = mpi::read_matrix<double>(executors().back(), MPI_COMM_WORLD, file.path());
    EXPECT_EQ(a.nonzeros(), serial.nonzeros());
    expect_product(a, entries_in(serial), 1);
  }
}

TEST(ReadDistributed, PublicFilesGiveTheSerialMatrixOrItsError) {
  const std::optional<std::string> folder = shared_folder("formats");
  if (!folder) GTEST_SKIP() << "the shared data is absent";
  using V = std::complex<double>;
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(*folder), {});
  std::sort(files.begin(), files.end());
  int compared = 0;
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file.string());
    const auto read = [&] {
      return mpi::read_matrix<V>(reference(), MPI_COMM_WORLD, file.string());
    };
    std::optional<Csr<V>> serial;
    try {
      const FileHeader header = MatrixFile(file.string()).header();
      if (header.rows != header.cols || header.rows > 10'000) continue;
      serial = read_csr<V>(reference(), file.string());
    } catch (const FileError&) {
      EXPECT_TRUE(throws<FileError>(read));
      continue;
    }
    const std::vector<V> values = serial->values().to_vector();
    EXPECT_EQ(read().nonzeros(), serial->nonzeros());
    if (!std::all_of(values.begin(), values.end(), [](V v) { return std::abs(v) < 1e300; }))
      continue;
    expect_product(read(), entries_in(*serial), 1);
    ++compared;
  }
  EXPECT_GT(compared, 10);
}

TEST(ReadDistributed, AVectorTakesThePartition) {
  const Dense<float> serial = random_dense<float>(reference(), 9, 2, 1);
  const SharedFile file([&](const std::string& path) { write_binary<float>(path, serial); });
  for (const mpi::Partition& partition : partitions_of(9)) {
    EXPECT_EQ(collected(mpi::read_vector<float>(reference(), partition, file.path())).to_vector(),
              serial.to_vector());
  }
  const auto other = mpi::Partition::even(MPI_COMM_WORLD, 8);
  EXPECT_TRUE(
      throws<DimensionError>([&] { mpi::read_vector<float>(reference(), other, file.path()); }));
  EXPECT_TRUE(throws<DimensionError>(
      [&] { mpi::read_matrix<float>(reference(), MPI_COMM_WORLD, file.path()); }, {"square"}));
}

TEST(ReadDistributed, DamageAndAFileThatOneRankLacksFailEveryRank) {
  const SharedFile file([](const std::string& path) {
    write_binary(path, poisson2d<double>(reference(), 7));
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(200).put('\x7f');
  });
  const auto read = [](const std::string& path) {
    return [path] { mpi::read_matrix<double>(reference(), MPI_COMM_WORLD, path); };
  };
  EXPECT_TRUE(throws<FileError>(read(file.path()), {"damaged"}));
  EXPECT_TRUE(throws<FileError>(read(is_last_rank() ? "absent.mtx" : file.path()), {"absent.mtx"}));
}

TEST(ReadDistributed, AnErrorKeepsItsLine) {
  const SharedFile file([](const std::string& path) {
    std::ofstream(path) << "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 x\n";
  });
  try {
    mpi::read_matrix<double>(reference(), MPI_COMM_WORLD, file.path());
    ADD_FAILURE() << "it has been read";
  } catch (const FileError& error) {
    EXPECT_EQ(error.line(), 4);
    EXPECT_TRUE(std::string(error.what()).starts_with("rank 0: " + file.path() + ":4: "));
  }
}

TEST(ReadDistributed, MemoryFallsWithTheRanks) {
  if (world_size() != 4) GTEST_SKIP() << "the most ranks show it best";
  for (const WriteMatrix write : matrix_writers) {
    const SharedFile file(
        [&](const std::string& path) { write(path, poisson3d<double>(reference(), 48)); });
    const auto peak_on = [&](MPI_Comm comm) {
      const Size before = Heap::peak = Heap::bytes;
      const auto a = mpi::read_matrix<double>(Heap::executor(), comm, file.path());
      const auto zeros = [&] { return mpi::Vector<double>::zeros(a.executor(), a.partition(), 1); };
      if (write == matrix_writers[0]) {
        EXPECT_TRUE(Cg{.preconditioner = Schwarz{}}.setup(a).solve(zeros(), zeros()).converged());
      }
      return double(Heap::peak - before);
    };
    double alone = world_rank() == 0 ? peak_on(MPI_COMM_SELF) : 0;
    MPI_Bcast(&alone, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    EXPECT_LT(peak_on(MPI_COMM_WORLD), 1.3 * alone / 4);
  }
}

}  // namespace
}  // namespace rowan::test
