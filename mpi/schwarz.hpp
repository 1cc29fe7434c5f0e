// Additive Schwarz: the sum of the subdomains' solutions, and of the coarse correction.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "mpi/coarse_level.hpp"
#include "rowan/wrappers.hpp"

namespace rowan::detail::distributed {

template <class V>
class AdditiveSchwarz final : public Operator<V> {
 public:
  /// Collective.
  AdditiveSchwarz(const Schwarz& options, const Product<V>& a, const std::string& path);

  void reserve(Size cols);

  void apply(const Dense<const V>& r, const Dense<V>& z) override;

  Ranks* ranks() const override { return &shares_->ranks(); }
  bool is_linear() const override { return !local_ || operator_of(*local_).is_linear(); }

 private:
  /// From the ranks' own rows to their subdomains', and the sum back.
  struct Overlap {
    std::shared_ptr<Product<V>> spread, collect;
    Room<V> r, z;
  };

  Csr<V> widen(const Product<V>& a, Size layers);
  void solve_locally(const Dense<const V>& r, const Dense<V>& z);

  std::shared_ptr<const Shares> shares_;
  std::optional<Overlap> overlap_;
  /// Nothing on a rank without rows.
  std::optional<LinOp<V>> local_;
  std::unique_ptr<CoarseLevel<V>> coarse_;
};

}  // namespace rowan::detail::distributed
