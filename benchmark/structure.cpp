#include "benchmark/structure.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "benchmark/results.hpp"
#include "benchmark/sweep.hpp"

namespace rowan::bench {
namespace {

/// Zero if it is not stored.
double entry(const CsrArrays& a, Size row, Size col) {
  const int* last = a.cols + a.offsets[row + 1];
  const int* found = std::lower_bound(a.cols + a.offsets[row], last, col);
  return found != last && *found == col ? a.values[found - a.cols] : 0;
}

}  // namespace

void require_little_padding(const Csr<double>& a, Size slots) {
  constexpr Size most_per_cent = 25;
  const auto per_cent = std::llround(100 * static_cast<double>(slots - a.nonzeros()) /
                                     static_cast<double>(a.nonzeros()));
  if (per_cent > most_per_cent) {
    throw Skip("padding would add " + std::to_string(per_cent) + "%, above the bound of " +
               std::to_string(most_per_cent) + "%");
  }
  if (slots > std::numeric_limits<int>::max()) throw Skip("its slots outgrow 32-bit offsets");
}

Size longest_row(const Csr<double>& a) {
  const int* offsets = a.row_offsets().data();
  int longest = 0;
  for (Size row = 0, rows = a.rows(); row < rows; ++row) {
    longest = std::max(longest, offsets[row + 1] - offsets[row]);
  }
  return longest;
}

Size rows_longer_than(const Csr<double>& a, Size length) {
  const int* offsets = a.row_offsets().data();
  Size count = 0;
  for (Size row = 0, rows = a.rows(); row < rows; ++row) {
    count += offsets[row + 1] - offsets[row] > length ? 1 : 0;
  }
  return count;
}

Size count_blocks(const Csr<double>& a, Size size) {
  if (a.rows() % size != 0 || a.cols() % size != 0) {
    throw Skip("blocks of " + std::to_string(size) + " do not divide the matrix");
  }
  const CsrArrays csr = arrays_of(a);
  std::atomic<Size> blocks = 0;
  for_pieces(a.rows() / size, 1024, [&](Size first, Size last) {
    std::vector<int> cols;
    Size count = 0;
    for (Size row = first; row < last; ++row) {
      cols.clear();
      for (Size k = csr.offsets[row * size]; k < csr.offsets[(row + 1) * size]; ++k) {
        const int col = csr.cols[k] / static_cast<int>(size);
        if (cols.empty() || cols.back() != col) cols.push_back(col);
      }
      std::sort(cols.begin(), cols.end());
      count += std::unique(cols.begin(), cols.end()) - cols.begin();
    }
    blocks += count;
  });
  return blocks;
}

bool is_symmetric(const Csr<double>& a) {
  const auto differs = [csr = arrays_of(a)](Size row) {
    for (Size k = csr.offsets[row]; k < csr.offsets[row + 1]; ++k) {
      if (entry(csr, csr.cols[k], row) != csr.values[k]) return true;
    }
    return false;
  };
  return a.rows() == a.cols() && find_first(a.rows(), differs) == a.rows();
}

Csr<double> upper_triangle(const Csr<double>& a) {
  const CsrArrays csr = arrays_of(a);
  const auto offsets = Array<int>::uninitialized(a.executor(), a.rows() + 1);
  int* const starts = offsets.data();
  starts[0] = 0;
  for_each(a.rows(), [&](Size row) {
    const int* last = csr.cols + csr.offsets[row + 1];
    starts[row + 1] =
        static_cast<int>(last - std::lower_bound(csr.cols + csr.offsets[row], last, row));
  });
  std::partial_sum(starts, starts + a.rows() + 1, starts);
  const auto cols = Array<int>::uninitialized(a.executor(), starts[a.rows()]);
  const auto values = Array<double>::uninitialized(a.executor(), cols.size());
  for_each(a.rows(), [&](Size row) {
    const int length = starts[row + 1] - starts[row];
    const int first = csr.offsets[row + 1] - length;
    std::copy_n(csr.cols + first, length, cols.data() + starts[row]);
    std::copy_n(csr.values + first, length, values.data() + starts[row]);
  });
  const Owner owner(starts, [offsets, cols, values](const void*) {});
  return Csr<double>::wrap(
      a.executor(), a.rows(), a.cols(), {starts, offsets.size()}, {cols.data(), cols.size()},
      std::span(values.data(), static_cast<std::size_t>(values.size())), {.owner = owner});
}

Array<double> inverse_diagonal(const Csr<double>& a) {
  auto result = Array<double>::uninitialized(a.executor(), a.rows());
  for_each(a.rows(), [csr = arrays_of(a), inverse = result.data()](Size row) {
    const double diagonal = entry(csr, row, row);
    if (!std::isnormal(diagonal)) throw Skip("Jacobi needs a diagonal without zeros");
    inverse[row] = 1 / diagonal;
  });
  return result;
}

Array<int> slice_offsets(const Csr<double>& a, Size height, const int* order) {
  const Size rows = a.rows();
  const Size count = (rows + height - 1) / height;
  auto slices = Array<int>::uninitialized(a.executor(), count + 1);
  const auto length = [starts = a.row_offsets().data()](Size row) {
    return starts[row + 1] - starts[row];
  };
  int* offsets = slices.data();
  offsets[0] = 0;
  for_each(count, [&](Size slice) {
    int width = 0;
    for (Size k = slice * height; k < std::min((slice + 1) * height, rows); ++k) {
      width = std::max(width, length(order != nullptr ? order[k] : k));
    }
    offsets[slice + 1] = width;
  });
  require_little_padding(a, height * std::accumulate(offsets, offsets + count + 1, Size{0}));
  for (Size slice = 0; slice < count; ++slice) {
    offsets[slice + 1] = offsets[slice] + static_cast<int>(height) * offsets[slice + 1];
  }
  return slices;
}

}  // namespace rowan::bench
