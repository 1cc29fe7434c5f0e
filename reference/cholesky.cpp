#include "core/kernels/cholesky.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

#include "reference/sweep.hpp"

namespace rowan::detail {
namespace reference {

template <class N>
void run(Context& /*context*/, const cholesky::Factorize<N>& k) {
  const cholesky::Structure& l = k.layout->structure;
  std::vector<N> sums;
  for (Size s = 0; s < l.count; ++s) {
    const cholesky::Supernode& node = l.supernodes[s];
    const Size height = node.height();
    N* const panel = k.values + node.panel;
    // Each column of the front loses its products with the panel's earlier columns.
    for (Size j = 0; j < height && node.width > 0; ++j) {
      sums.assign(static_cast<std::size_t>(height - j), N{});
      for (Size p = 0; p < j && p < node.width; ++p) {
        const N factor = conjugate(panel[p * height + j]);
        for (Size i = j; i < height; ++i) sums[i - j] += panel[p * height + i] * factor;
      }
      for (Size i = j; i < height; ++i) {
        k.values[l.locate(l.row_at(node, i), l.row_at(node, j))] -= sums[i - j];
      }
      if (j >= node.width) continue;
      N* const column = panel + j * height;
      const Real<N> root = std::sqrt(real_part(column[j]));
      column[j] = cast<N>(root);
      if (!(root > 0)) return;
      for (Size i = j + 1; i < height; ++i) column[i] = column[i] / root;
    }
  }
}

template <class N>
void run(Context& /*context*/, const cholesky::Solve<N>& k) {
  const cholesky::Structure& l = k.layout->structure;
  for (Size col = 0; col < k.cols; ++col) {
    const auto x = [&](Size row) -> N& { return k.x(l.vertices[row], col); };
    // Calls `body(row, entry)` for the entries below the diagonal.
    const auto down_column = [&](Size j, const auto& body) {
      const cholesky::Supernode& node = l.supernodes[l.owners[j]];
      const N* const column = k.values + node.panel + (j - node.first) * node.height();
      for (Size i = j - node.first + 1; i < node.height(); ++i) body(l.row_at(node, i), column[i]);
    };
    for (Size i = 0; i < l.columns; ++i) k.x(i, col) = *k.sign * k.b(i, col);
    for (Size j = 0; j < l.columns; ++j) {
      x(j) = x(j) / real_part(k.values[l.locate(j, j)]);
      down_column(j, [&](Size i, N entry) { x(i) -= entry * x(j); });
    }
    for (Size j = l.columns - 1; j >= 0; --j) {
      down_column(j, [&](Size i, N entry) { x(j) -= conjugate(entry) * x(i); });
      x(j) = x(j) / real_part(k.values[l.locate(j, j)]);
    }
  }
}

}  // namespace reference

template struct FamilyTable<reference::Context, CholeskyKernels>;

}  // namespace rowan::detail
