// The types that a file needs, and the facts about its matrix.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <type_traits>

#include "rowan/csr.hpp"
#include "rowan/io.hpp"

namespace rowan::cli {

/// Whether the matrix may outgrow 32-bit indices once its symmetry is expanded.
bool needs_wide_indices(const FileHeader& header);

/// Returns `body(std::type_identity<V>{})` for V = double or its complex.
template <class Body>
auto with_value_type(bool complex, const Body& body) {
  if (complex) return body(std::type_identity<std::complex<double>>{});
  return body(std::type_identity<double>{});
}

/// Returns `body(matrix)`, read with the narrowest indices that are sure to hold it.
template <class V, class Body>
auto with_csr(const Executor& exec, const MatrixFile& file, const ReadOptions& options,
              const Body& body) {
  if (needs_wide_indices(file.header()))
    return body(read_csr<V, std::int64_t>(exec, file, options));
  return body(read_csr<V, std::int32_t>(exec, file, options));
}

/// What the values say, whatever the file's banner does. An entry that is not stored is a zero.
struct Facts {
  Size rows = 0;
  Size cols = 0;
  Size nonzeros = 0;
  int index_bits = 0;
  /// The size of the three CSR arrays.
  Size bytes = 0;
  double frobenius_norm = 0;
  Size explicit_zeros = 0;
  Size not_finite = 0;
  Size empty_rows = 0;
  Size shortest_row = 0;
  Size longest_row = 0;
  /// The largest distance of a stored entry from the diagonal.
  Size bandwidth = 0;
  /// Exactly so. For real values the two are the same.
  bool symmetric = false;
  bool hermitian = false;
  /// Hermitian but for rounding, as assembly in another order leaves a matrix.
  bool nearly_hermitian = false;
  // How many diagonal entries are of each kind. Positive and negative ones are real.
  Size positive_diagonal = 0;
  Size negative_diagonal = 0;
  Size zero_diagonal = 0;
  /// Those that are finite and have a finite inverse.
  Size invertible_diagonal = 0;
};

/// Requires a matrix on the host.
template <class V, class I>
Facts inspect(const Csr<V, I>& a);

/// "symmetric", "Hermitian", "not symmetric" or "rectangular".
std::string symmetry_word(const Facts& facts);

}  // namespace rowan::cli
