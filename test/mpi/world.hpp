// Serial problems, dealt out to the ranks and collected again.
#pragma once

#include "rowan/mpi.hpp"
#include "test/oracle.hpp"

namespace rowan::test {

inline int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

inline bool is_last_rank() { return world_rank() == world_size() - 1; }

/// An even one, one with no rows on rank 0 and few on the last, and one with all rows on rank 0.
inline std::vector<mpi::Partition> partitions_of(Size rows) {
  const int rank = world_rank(), size = world_size();
  const auto start = [&](int k) {
    return k == size ? rows : k <= 1 ? 0 : (rows - 2) * (k - 1) / (size - 2);
  };
  return {mpi::Partition::even(MPI_COMM_WORLD, rows),
          mpi::Partition::from_local(MPI_COMM_WORLD, start(rank + 1) - start(rank)),
          mpi::Partition::from_local(MPI_COMM_WORLD, rank == 0 ? rows : 0)};
}

/// The ranks take turns with the entries, whoever has their rows.
template <class V>
mpi::Matrix<V> dealt(const Executor& exec, const mpi::Partition& partition, const Entries<V>& a,
                     const mpi::MatrixOptions& options = {}) {
  std::vector<Triplet<V>> mine;
  for (Size k = partition.rank(); k < std::ssize(a.list); k += partition.ranks()) {
    mine.push_back(a.list[std::size_t(k)]);
  }
  return mpi::Matrix<V>::from_triplets(exec, partition, mine, options);
}

template <class V>
mpi::Vector<V> dealt(const Executor& exec, const mpi::Partition& partition,
                     const std::vector<V>& all, Size cols = 1) {
  const auto [first, count] = partition.local();
  return {partition, Dense<V>::from_host(exec, count, cols,
                                         {all.data() + first * cols, std::size_t(count * cols)})};
}

/// The whole vector, on every rank's host.
template <class V>
Dense<V> collected(const mpi::Vector<V>& x) {
  const auto row_bytes = static_cast<int>(std::size_t(x.cols()) * sizeof(V));
  std::vector<int> counts, starts;
  for (int rank = 0; rank < world_size(); ++rank) {
    counts.push_back(static_cast<int>(x.partition().range(rank).count) * row_bytes);
    starts.push_back(static_cast<int>(x.partition().range(rank).first) * row_bytes);
  }
  const auto all = Dense<V>::zeros(reference(), x.rows(), x.cols());
  MPI_Allgatherv(x.local().to_vector().data(), counts[std::size_t(world_rank())], MPI_BYTE,
                 all.data(), counts.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD);
  return all;
}

template <class V>
Entries<V> entries_in(const Csr<V>& a) {
  Entries<V> found{a.rows(), a.cols()};
  const std::int32_t* const offsets = a.row_offsets().data();
  const std::int32_t* const cols = a.col_indices().data();
  const V* const values = a.values().data();
  for (Size row = 0; row < a.rows(); ++row) {
    for (Size k = offsets[row]; k < offsets[row + 1]; ++k)
      found.list.push_back({row, cols[k], values[k]});
  }
  return found;
}

/// What the program takes from operator new, which heap.cpp replaces.
struct Heap {
  static inline Size bytes = 0, peak = 0;
  /// The allocation that brings this to 0 fails.
  static inline Size countdown = 0;

  /// Its arrays count too.
  static Executor executor() {
    return reference_executor({{[](std::size_t size, Stream) { return ::operator new(size); },
                                [](void* data, std::size_t, Stream) { ::operator delete(data); }}});
  }
};

}  // namespace rowan::test
