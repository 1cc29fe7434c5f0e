#include "core/kernels/cholesky.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/algebra/same_pattern.hpp"
#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/cholesky/analysis.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "rowan/direct.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace cholesky {
namespace {

/// What the method takes from a pattern before it orders it.
struct Mirrored {
  Graph graph;
  std::vector<Pair> pairs;

  explicit Mirrored(const SparsePattern<std::int32_t>& a) {
    const std::vector<std::int32_t> offsets = a.row_offsets.to_vector();
    const std::vector<std::int32_t> cols = a.col_indices.to_vector();
    graph = graph_of(offsets, cols);
    pairs.reserve(offsets.size() + graph.neighbours.size() / 2);
    pairs.resize(offsets.size() - 1);
    // Each row is asked for its columns in their order.
    std::vector<std::int32_t> next = offsets;
    const auto find = [&](std::int32_t row, std::int32_t col) {
      return next[row] < offsets[row + 1] && cols[next[row]] == col ? next[row]++ : -1;
    };
    for (std::int32_t i = 0; i < graph.vertices(); ++i) {
      for (const std::int32_t j : graph[i]) {
        if (j < i) pairs.push_back({i, j, find(i, j), find(j, i)});
      }
      const std::int32_t diagonal = find(i, i);
      pairs[i] = {i, i, diagonal, diagonal};
    }
  }
};

[[noreturn]] void refuse(const std::string& path, Fault fault, Size row, Size col) {
  const auto error = [&](const auto&... cause) {
    return NumericalError(message(path, ": ", cause...), row);
  };
  const std::string entry = row == col ? message("the diagonal entry of row ", row)
                                       : message("the entry in row ", row, " and column ", col);
  const std::string counted = entry + " (counted from 0)";
  switch (fault) {
    case Fault::not_finite:
      throw error(counted, " is not finite; check the matrix's values");
    case Fault::zero_diagonal:
      throw error(counted, " is zero or missing, so the matrix is not definite; use Lu");
    case Fault::mixed_signs:
      throw error(counted, " has another sign than row 0's, so the matrix is not definite; ",
                  "use Lu or Minres");
    default:
      if (row == col) {
        throw error(counted, " is not real, so the matrix is not Hermitian; use Lu");
      }
      throw error("the matrix is not symmetric (Hermitian): ", counted, " differs from its ",
                  "mirror image; store both triangles, or use Lu");
  }
}

/// The factor, which is its own adjoint.
template <class V>
class Factor final : public Operator<V> {
  using N = Plain<V>;

 public:
  Factor(const Csr<V>& a, const Mirrored& mirrored, Ordering ordering, std::string path)
      : Operator<V>(a.executor(), a.rows(), a.rows()),
        path_(std::move(path)),
        pattern_(a),
        pairs_(Array<Pair>::from_host(a.executor(), mirrored.pairs)),
        lower_(inspect(a)),
        analysis_(a.executor(), mirrored.graph, ordering, sizeof(V), path_),
        values_(Dense<V>::uninitialized(a.executor(), analysis_.layout().entries, 1)),
        sign_(Array<Real<V>>::uninitialized(a.executor(), 1)) {
    factorize(lower_, room_for_complements());
  }

  /// The factor stays at its address, for recorded solves, and there is no second one: after a
  /// failure it is computed again from the old entries.
  void update(const Csr<V>& a) {
    pattern_.check(path_, "the matrix", a);
    const Array<N> lower = inspect(a);
    const Array<N> complements = room_for_complements();
    try {
      factorize(lower, complements);
    } catch (const Error&) {
      factorize(lower_, complements);
      throw;
    }
    lower_ = lower;
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    for (Size col = 0; col < x.cols() && x.rows() > 0; col += most_columns) {
      launch(this->executor(), Solve<N>{&analysis_.layout(),
                                        plain(values_.data()),
                                        sign_.data(),
                                        (std::min)(most_columns, x.cols() - col),
                                        {plain(b.data()) + col, b.stride()},
                                        {plain(x.data()) + col, x.stride()}});
    }
  }

  bool capturable() const override { return true; }

  const Analysis& analysis() const { return analysis_; }

 private:
  Array<N> inspect(const Csr<V>& a) const {
    const Executor& exec = this->executor();
    auto lower = Array<N>::uninitialized(exec, pairs_.size());
    const Paired<N> paired{pairs_.data(), plain(a.values().data())};
    const FirstRow first = reduce(exec, pairs_.size(), 1, Inspect<N>{{}, paired, lower.data()});
    if (!first.found()) return lower;

    const Pair pair = read_element<Pair>(pairs_, first.row);
    const auto value = [&](std::int32_t entry) {
      return entry < 0 ? N{} : plain(read_element(a.values(), entry));
    };
    const N entry = value(pair.entry), mirror = value(pair.mirror);
    if (!is_finite(entry)) refuse(path_, Fault::not_finite, pair.row, pair.col);
    if (!is_finite(mirror)) refuse(path_, Fault::not_finite, pair.col, pair.row);
    // A diagonal entry on its own shows every fault but that of its sign.
    const Pair alone{0, 0, 0, 0};
    const Fault fault =
        pair.row == pair.col ? Paired<N>{&alone, &entry}.fault(alone) : Fault::not_hermitian;
    refuse(path_, fault == Fault::none ? Fault::mixed_signs : fault, pair.row, pair.col);
  }

  Array<N> room_for_complements() const {
    return Array<N>::uninitialized(this->executor(), analysis_.layout().device.complement_entries);
  }

  void factorize(const Array<N>& lower, const Array<N>& complements) {
    if (this->rows() == 0) return;
    const Executor& exec = this->executor();
    const Structure& structure = analysis_.layout().structure;
    N* const values = plain(values_.data());
    rowan::fill(V{}, values_);
    map(exec, pairs_.size(), 1,
        Load<N>{structure, pairs_.data(), lower.data(), analysis_.places(), values, sign_.data()});
    launch(exec, Factorize<N>{&analysis_.layout(), values, complements.data()});
    const FirstRow failed =
        reduce(exec, this->rows(), 1, CheckPivots<N>{{}, structure, lower.data(), values});
    if (!failed.found()) return;
    std::int32_t row = 0;
    context_of(exec).copy(Direction::to_host, structure.vertices + failed.row, &row, sizeof(row));
    throw NumericalError(message(path_, ": the pivot of row ", row, " (counted from 0) vanishes ",
                                 "or changes sign, so the matrix is not definite, or is singular ",
                                 "in this precision; use Lu or Minres"),
                         row);
  }

  std::string path_;
  KeptPattern<std::int32_t> pattern_;
  Array<Pair> pairs_;
  /// The pairs' values that the factor was computed from.
  Array<N> lower_;
  Analysis analysis_;
  Dense<V> values_;
  Array<Real<V>> sign_;
};

template <class V>
class CholeskyMethod final : public Prepared<V> {
 public:
  CholeskyMethod(const System<V>& system, Ordering ordering, const std::string& path)
      : Prepared<V>(system), path_(path) {
    const Csr<V> a = entries_of(system, path);
    factor_ = std::make_shared<Factor<V>>(a, Mirrored(SparsePattern<std::int32_t>::of(a)), ordering,
                                          path);
  }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    factor_->update(entries_of(system, path_));
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override { factor_->apply(b, x); }
  bool capturable() const override { return true; }
  std::shared_ptr<Operator<V>> adjoint() override { return factor_; }
  Description describe() const override { return factor_->analysis().describe(); }

 private:
  std::string path_;
  std::shared_ptr<Factor<V>> factor_;
};

}  // namespace
}  // namespace cholesky

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cholesky& options, const System<V>& system,
                                     const std::string& path) {
  return refinement<V>(
      std::make_unique<cholesky::CholeskyMethod<V>>(system, options.ordering, path), system,
      options.stop, path);
}

ROWAN_INSTANTIATE_METHOD(Cholesky)

}  // namespace rowan::detail
