// What a matrix on the host looks like, to tell which formats and methods suit it.
#pragma once

#include "rowan/csr.hpp"

namespace rowan::bench {

/// Throws Skip if a format with that many slots is more padding than suits it.
void require_little_padding(const Csr<double>& a, Size slots);

Size longest_row(const Csr<double>& a);
Size rows_longer_than(const Csr<double>& a, Size length);

/// The dense blocks that hold A's entries. Throws Skip unless `size` divides both its sizes.
Size count_blocks(const Csr<double>& a, Size size);

bool is_symmetric(const Csr<double>& a);

/// With the diagonal.
Csr<double> upper_triangle(const Csr<double>& a);

/// Throws Skip if an entry of the diagonal is zero or missing.
Array<double> inverse_diagonal(const Csr<double>& a);

/// Where each slice of `height` rows starts, and the last one ends. `order` has the row at each
/// place, or is null. Throws as `require_little_padding` does.
Array<int> slice_offsets(const Csr<double>& a, Size height, const int* order);

}  // namespace rowan::bench
