#include "core/auto/survey.hpp"

#include <cmath>

#include "core/base/operands.hpp"
#include "core/kernels/survey.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/entries.hpp"

namespace rowan::detail {
namespace {

/// Compares (u, A v) with (A u, v) for one pair of vectors, which needs no entries.
template <class V>
bool seems_hermitian(const System<V>& system, const V* diagonal) {
  using N = Plain<V>;
  const Executor& exec = system.exec;
  const Size n = system.a.rows();
  const auto vector = [&] { return Dense<V>::uninitialized(exec, n, 1); };
  const Dense<V> u = vector(), v = vector(), au = vector(), av = vector();
  map(exec, n, 1, survey::Probe<N>{plain(diagonal), 1, plain(u.data())});
  map(exec, n, 1, survey::Probe<N>{plain(diagonal), 2, plain(v.data())});
  system.a.apply(u, au);
  system.a.apply(v, av);
  const auto skew = reduce(
      exec, n, 1,
      survey::Skew<N>{{}, plain(u.data()), plain(v.data()), plain(au.data()), plain(av.data())});
  return magnitude(skew.first) <= 100 * epsilon<N> * skew.second.root();
}

}  // namespace

template <class V>
Survey survey_of(const System<V>& system) {
  Survey found{.rows = system.a.rows(), .cols = system.a.cols(), .on_host = system.exec.is_host()};
  if (found.rows != found.cols) return found;
  found.one_matrix = &operator_of(system.a) == &operator_of(system.p);
  try {
    if (const std::optional<Csr<V>> p = find_entries(system.p, system.exec)) {
      found.has_entries = true;
      found.nonzeros = p->nonzeros();
    }
  } catch (const OverflowError&) {
    // Too large to factor; the methods that need only products remain.
    found.has_entries = false;
  }
  found.has_adjoint = (found.has_entries && found.one_matrix) || system.a.adjoint().has_value();

  const auto diagonal = Dense<V>::uninitialized(system.exec, found.rows, 1);
  if (const Borrowed borrowed("auto", system.p.executor(), "the diagonal", system.exec);
      found.rows > 0) {
    found.knows_diagonal = operator_of(system.p).diagonal(diagonal);
  }
  if (found.knows_diagonal) {
    using Count = survey::CountDiagonal<Plain<V>>;
    const auto counts = reduce(system.exec, found.rows, 1, Count{{}, plain(diagonal.data())});
    found.unusable_diagonal = found.rows - counts.sums[Count::invertible];
    found.one_sign =
        counts.sums[Count::positive] == found.rows || counts.sums[Count::negative] == found.rows;
  }
  found.hermitian = seems_hermitian<V>(system, found.jacobi_works() ? diagonal.data() : nullptr);
  return found;
}

// In a diffusion problem, the rows that do not sum to zero hold the solution in place. If a share f
// of them do, and the mean sum is q times the diagonal, the condition number is about 1 / (q f).
template <class V>
Survey full_survey_of(const System<V>& system) {
  Survey found = survey_of(system);
  if (!found.has_entries || !found.hermitian || !found.one_sign) return found;
  const Executor& exec = system.exec;
  const auto first = Dense<V>::filled(exec, found.rows, 1, V{1});
  const auto row_sums = Dense<V>::uninitialized(exec, found.rows, 1);
  system.p.apply(first, row_sums);
  if (const Borrowed borrowed("auto", system.p.executor(), "the diagonal", exec); found.rows > 0) {
    operator_of(system.p).diagonal(first);
  }
  const auto [sum, squares] =
      reduce(exec, found.rows, 1,
             survey::Anchoring<Plain<V>>{{}, plain(row_sums.data()), plain(first.data())});
  const auto rows = static_cast<double>(found.rows);
  constexpr double iterations_per_root = 6.5;
  // A plane needs the most. The first term is NaN where no row holds the solution.
  found.jacobi_iterations =
      std::fmin(iterations_per_root * rows * std::sqrt(squares / sum) / sum, 3 * std::sqrt(rows));
  return found;
}

#define ROWAN_INSTANTIATE(V)                      \
  template Survey survey_of<V>(const System<V>&); \
  template Survey full_survey_of<V>(const System<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
