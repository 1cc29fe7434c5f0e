// Takes threads through the jobs of a Cholesky factor, without a barrier. They draw jobs in the
// schedule's order, so whatever one waits for is in the hands of another that is running.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/kernels/supernodes.hpp"
#include "omp/context.hpp"
#include "omp/wait.hpp"

namespace rowan::detail::omp::supernodal {

/// The factorization visits all tiles of each panel. The substitution with L visits the first tile
/// of each row, and that with Lᴴ the diagonal tiles, in the opposite order.
enum class Pass { factorize, forward, backward };

/// A tile, at a time when the pass is done with the supernode's children, or going backward with
/// its parent.
struct Visit {
  std::int32_t supernode;
  Size row;
  Size col;
  /// The thread's own, with room for a tile.
  void* buffer;
  /// For each row of tiles, one more than the last column that is done. Null if one thread takes
  /// all of them.
  std::int32_t* marks;

  /// Waits until the pass is done with another tile of the panel.
  void await(Size other_row, Size other_col) const {
    if (marks == nullptr) return;
    const std::atomic_ref<std::int32_t> mark(marks[other_row]);
    wait_until([&] { return mark.load(std::memory_order_acquire) > other_col; });
  }
};

class Visitor {
 public:
  virtual void visit(const Visit& tile) const = 0;

 protected:
  ~Visitor() = default;
};

void run_pass(Context& context, const cholesky::Layout& layout, Pass pass, std::size_t value_bytes,
              const Visitor& visitor);

}  // namespace rowan::detail::omp::supernodal
