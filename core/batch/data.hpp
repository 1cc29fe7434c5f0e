// What stands behind a batch of matrices, and the checks that its operations share.
#pragma once

#include <string_view>

#include "core/base/operands.hpp"
#include "core/kernels/batch.hpp"
#include "core/matrix/dense.hpp"
#include "rowan/batch.hpp"

namespace rowan::detail {

template <class V>
struct BatchData {
  Size count;
  batched::Pattern pattern;
  /// On the batch's executor.
  Array<const V> values;
  /// Keeps the pattern's arrays alive.
  Owner arrays;
};

/// Prints as "100 items of 3 x 4".
template <class Batch>
std::string items_of(const Batch& batch) {
  return message(batch.count(), " items of ", shape_of(batch));
}

/// Checks the operands of a product or a solve, and lends them to A's executor.
template <class V>
class BatchOperands {
 public:
  BatchOperands(std::string_view operation, const batch::Matrix<V>& a, std::string_view in_name,
                const batch::Vector<const V>& in, std::string_view out_name,
                const batch::Vector<V>& out)
      : in_(operation, a.executor(), in_name, in.executor()),
        out_(operation, a.executor(), out_name, out.executor()) {
    if (in.count() != a.count() || out.count() != a.count() || in.rows() != a.cols() ||
        out.rows() != a.rows() || in.cols() != out.cols()) {
      throw DimensionError(message(operation, ": the matrix has ", items_of(a), ", but ", in_name,
                                   " has ", items_of(in), " and ", out_name, " has ",
                                   items_of(out)));
    }
    check_disjoint(operation, message(in_name, " and ", out_name), footprint(in.stacked()),
                   footprint<V>(out.stacked()));
  }

 private:
  Borrowed in_;
  Borrowed out_;
};

}  // namespace rowan::detail
