#include "mpi/coarsening.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/multigrid/aggregates.hpp"
#include "core/multigrid/amg_tuning.hpp"
#include "mpi/tuning.hpp"
#include "rowan/spgemm.hpp"

namespace rowan::detail::distributed {
namespace {

template <class V>
struct RowFacts {
  V diagonal{};
  /// The sums of the magnitudes of all entries, and of those on other ranks.
  double all = 0, outside = 0;
  Size length = 0;
};

template <class V>
std::vector<RowFacts<V>> facts_of(IndexRange own, const Entries<V>& entries) {
  std::vector<RowFacts<V>> facts(static_cast<std::size_t>(own.count));
  for (const auto& [row, col, value] : entries) {
    RowFacts<V>& of_row = facts.data()[row - own.first];
    if (row == col) of_row.diagonal = value;
    of_row.all += std::abs(value);
    if (!holds(own, col)) of_row.outside += std::abs(value);
    ++of_row.length;
  }
  return facts;
}

struct Highest {
  double value = 0;

  friend Highest operator+(Highest a, Highest b) { return {std::fmax(a.value, b.value)}; }
};

/// I − ω D⁻¹ A, with ω from Gershgorin's bound.
template <class V>
Entries<V> jacobi_step(const Product<V>& a, Entries<V> entries,
                       const std::vector<RowFacts<V>>& facts) {
  Highest radius{1};
  for (const RowFacts<V>& row : facts) radius = radius + Highest{row.all / std::abs(row.diagonal)};
  const auto weight = static_cast<Real<V>>(tuning::damping / a.ranks()->total(radius).value);
  const Size longest = tuning::longest_smoothed_row * (a.all_nonzeros() / a.all_rows() + 1);
  const RowFacts<V>* const of_row = facts.data();
  const Size first = a.shares()->own().first;
  const auto is_long = [&](Size row) { return of_row[row - first].length > longest; };
  std::erase_if(entries, [&](const Triplet<V>& e) { return e.row != e.col && is_long(e.row); });
  for (auto& [row, col, value] : entries) {
    const V term = is_long(row) ? V{} : weight * value / of_row[row - first].diagonal;
    value = row == col ? V{1} - term : -term;
  }
  return entries;
}

/// Collective. This rank's rows of A B, where `b` has its rows of B in their order.
template <class V>
Entries<V> times(const Executor& exec, const Shares& rows, const Entries<V>& a, Entries<V> b,
                 IndexRange own_cols) {
  const Numbering inner = Numbering::of_columns(rows.own(), a);
  const Entries<V> fetched = fetch_rows(rows, b, inner.others);
  b.insert(b.end(), fetched.begin(), fetched.end());
  const Numbering own{rows.own()}, cols = Numbering::of_columns(own_cols, b);
  return entries_of(multiply(numbered(exec, a, own, inner), numbered(exec, b, inner, cols)), own,
                    cols);
}

/// This rank's terms of Pᴴ (A P), which lie in any rank's rows.
template <class V>
Entries<V> galerkin_terms(const Executor& exec, IndexRange fine, IndexRange coarse,
                          const Entries<V>& p, const Entries<V>& ap) {
  const Numbering rows = Numbering::of_columns(coarse, p), cols = Numbering::of_columns(coarse, ap);
  return entries_of(
      multiply(numbered(exec, adjoint_of(p), rows, {fine}), numbered(exec, ap, {fine}, cols)), rows,
      cols);
}

}  // namespace

template <class V>
std::optional<Coarsened<V>> coarsen(const Product<V>& a) {
  const Executor& exec = a.executor();
  const std::shared_ptr<const Shares>& fine = a.shares();
  const IndexRange own = fine->own();
  const Entries<V> entries = a.entries();
  const std::vector<RowFacts<V>> facts = facts_of(own, entries);
  for (Size row = 0; row < own.count; ++row) {
    if (facts.data()[row].diagonal != V{}) continue;
    throw NumericalError(
        message("schwarz: the diagonal entry of row ", row,
                " (counted from 0) is zero or missing; set coarse_correction = false"),
        row);
  }

  const amg::Aggregates found = amg::aggregate_rows(a.block(), "schwarz");
  std::vector<amg::Int> aggregates = found.of_node.to_vector();
  Size count = found.count;
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const bool is_tied = facts[i].outside > amg_tuning::least_share * std::abs(facts[i].diagonal);
    if (aggregates[i] == amg::alone && is_tied) aggregates[i] = static_cast<amg::Int>(count++);
  }
  std::shared_ptr<const Shares> coarse = fine->with_own_rows(count);
  const Size rows = coarse->rows(), first = coarse->own().first;
  const bool gathers =
      rows <= (std::max)(tuning::most_gathered_rows,
                         tuning::most_gathered_rows_per_rank * fine->ranks().size());
  const double kept = static_cast<double>(rows) / static_cast<double>(fine->rows());
  if (rows == 0 || (!gathers && kept > amg_tuning::most_rows_kept)) return std::nullopt;

  Entries<V> tentative;
  for (Size i = 0; i < own.count; ++i) {
    const Size aggregate = aggregates.data()[i];
    if (aggregate != amg::alone) tentative.push_back({own.first + i, first + aggregate, V{1}});
  }
  const IndexRange mine = coarse->own();
  const Entries<V> p = times(exec, *fine, jacobi_step(a, entries, facts), tentative, mine);
  const Entries<V> terms = galerkin_terms(exec, own, mine, p, times(exec, *fine, entries, p, mine));
  if (gathers) coarse = fine->with_own_rows(fine->ranks().rank() == 0 ? rows : 0);
  const auto make = [&](const auto& out, const auto& in, const Entries<V>& any) {
    return std::make_shared<Product<V>>(exec, out, in, to_owners<V>(*out, any), a.options());
  };
  return Coarsened<V>{make(fine, coarse, p), make(coarse, fine, adjoint_of(p)),
                      make(coarse, coarse, terms), gathers};
}

template <class V>
Dense<V> smoothing_factors(const Product<V>& a) {
  std::vector<V> factors;
  for (const RowFacts<V>& row : facts_of(a.shares()->own(), a.entries())) {
    const auto share = static_cast<Real<V>>(std::abs(row.diagonal) / row.all);
    factors.push_back(row.diagonal == V{} ? V{} : share / row.diagonal);
  }
  return Dense<V>::from_host(a.executor(), a.rows(), 1, factors);
}

#define ROWAN_INSTANTIATE(V)                                          \
  template std::optional<Coarsened<V>> coarsen<V>(const Product<V>&); \
  template Dense<V> smoothing_factors<V>(const Product<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::distributed
