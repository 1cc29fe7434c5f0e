#include "core/kernels/block_jacobi.hpp"

#include <memory>
#include <string>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/base/primitives.hpp"
#include "core/matrix/dense.hpp"
#include "core/preconditioner/checks.hpp"
#include "core/preconditioner/preconditioner_tuning.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::detail {
namespace block_jacobi {
namespace {

/// The blocks and their inverses, in any value type. Kernels reach the storage through `blocks`,
/// which never moves, so a recorded product outlasts an update.
struct Inverses {
  Inverses(const SparsePattern<Index>& a, Size most)
      : starts(find_starts(a, most)),
        block_of(Array<Index>::uninitialized(a.executor(), a.shape.rows)),
        blocks(Array<Block>::uninitialized(a.executor(), starts.size() - 1)),
        storage(Array<Unit>::uninitialized(a.executor(), 0)) {
    const csr::Pattern<Index> members{count(), 0, a.shape.rows, starts.data(), nullptr};
    map_entries(a.executor(), members, structure::RowIndices<Index>{block_of.data()});
  }

  Size count() const { return blocks.size(); }

  template <class V>
  void apply(bool adjoint, const Dense<const V>& x, const Dense<V>& y) const {
    map(blocks.executor(), y.rows(), y.cols(),
        Apply<Plain<V>>{block_of.data(), blocks.data(), count(), adjoint, input(x), output(y)});
  }

  /// Each block's first row, and then the number of rows.
  static Array<Index> find_starts(const SparsePattern<Index>& a, Size most) {
    const Executor& exec = a.executor();
    const Size rows = a.shape.rows;
    const Size length = most * preconditioner_tuning::blocks_per_stretch;
    const auto nodes = Array<Index>::uninitialized(exec, rows);
    const Array<Index> marks = sequence<Index>(exec, rows + 2, 1, 0);
    map(exec, rows, 1, MarkNodes{pattern_of(a), nodes.data()});
    map(exec, runs_of(rows, length), 1, MarkBlocks{nodes.data(), rows, length, most, marks.data()});
    auto starts = Array<Index>::uninitialized(exec, counts_to_offsets(marks));
    map(exec, rows + 1, 1, structure::ListMarked<Index>{marks.data(), starts.data()});
    return starts;
  }

  Array<Index> starts;
  Array<Index> block_of;
  Array<Block> blocks;
  Array<Unit> storage;
  Several<Size, 3> formats;
};

[[noreturn]] void throw_singular_block(const Inverses& inverses, Size row,
                                       const std::string& path) {
  const Size block = read_element<Index>(inverses.block_of, row);
  throw NumericalError(
      message(path, ": the block of rows ", read_element<Index>(inverses.starts, block), " to ",
              read_element<Index>(inverses.starts, block + 1) - 1,
              " (counted from 0) is singular at row ", row, ", or has no inverse in this ",
              "precision; wrap the method in Matched, or choose another preconditioner"),
      row);
}

Description describe_blocks(const Inverses& inverses) {
  Description description{{message(inverses.count(), " blocks")}, {}};
  for (int format = 0; format < 3; ++format) {
    const Size count = inverses.formats.sums[format];
    if (count > 0)
      description.facts.push_back(message(count, " stored in ", 16 << format, " bits"));
  }
  return description;
}

template <class V>
class AdjointBlocks final : public Operator<V> {
 public:
  AdjointBlocks(const Operator<V>& like, std::shared_ptr<const Inverses> inverses)
      : Operator<V>(like.executor(), like.rows(), like.cols()), inverses_(std::move(inverses)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override { inverses_->apply(true, x, y); }
  bool capturable() const override { return true; }

 private:
  std::shared_ptr<const Inverses> inverses_;
};

template <class V>
class BlockJacobiMethod final : public Prepared<V> {
 public:
  BlockJacobiMethod(const BlockJacobi& options, const System<V>& system, const Csr<V>& a,
                    std::string path)
      : Prepared<V>(system),
        options_(options),
        path_(std::move(path)),
        pattern_(a),
        inverses_(std::make_shared<Inverses>(pattern_.pattern(), options.max_block_size)) {
    invert(a);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { inverses_->apply(false, x, y); }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    const Csr<V> a = entries_of(system, path_);
    pattern_.check(path_, "the matrix", a);
    invert(a);
  }

  bool capturable() const override { return true; }

  std::shared_ptr<Operator<V>> adjoint() override {
    return std::make_shared<AdjointBlocks<V>>(*this, inverses_);
  }

  Description describe() const override { return describe_blocks(*inverses_); }

 private:
  /// Nothing changes until every block has an inverse and the room for it.
  void invert(const Csr<V>& a) {
    using N = Plain<V>;
    const Executor& exec = this->executor();
    Inverses& kept = *inverses_;
    if (kept.count() == 0) return;
    require_finite_entries(a, path_);
    const int most = static_cast<int>(options_.max_block_size);
    check_room(path_, exec, shape_of(a), bytes_of<V>(a.rows() * most));
    const auto staged = Array<V>::uninitialized(exec, a.rows() * most);
    const auto chosen = Array<Block>::uninitialized(exec, kept.count());
    const auto units = Array<Size>::uninitialized(exec, kept.count() + 1);
    const double tolerance =
        options_.adaptive_precision ? preconditioner_tuning::storage_tolerance : 0;
    launch(exec, Jobs<Invert<N>>{kept.count(),
                                 Invert<N>::bytes(most),
                                 {pattern_of(a), plain(a.values().data()), kept.starts.data(), most,
                                  tolerance, plain(staged.data()), chosen.data(), units.data()}});
    const Tally::Sum tally = reduce(exec, kept.count(), 1, Tally{{}, chosen.data(), units.data()});
    if (tally.first.found()) throw_singular_block(kept, tally.first.row, path_);

    const Size needed = counts_to_offsets(units);
    if (needed > kept.storage.size()) kept.storage = Array<Unit>::uninitialized(exec, needed);
    map(exec, a.rows(), 1,
        Store<N>{kept.block_of.data(), chosen.data(), units.data(),
                 reinterpret_cast<const Real<V>*>(staged.data()), most, kept.storage.data(),
                 kept.blocks.data()});
    kept.formats = tally.second;
  }

  BlockJacobi options_;
  std::string path_;
  KeptPattern<Index> pattern_;
  std::shared_ptr<Inverses> inverses_;
};

}  // namespace
}  // namespace block_jacobi

template <class V>
std::unique_ptr<Prepared<V>> prepare(const BlockJacobi& options, const System<V>& system,
                                     const std::string& path) {
  if (options.max_block_size < 1 || options.max_block_size > block_jacobi::max_size) {
    throw ArgumentError(message(path, ": max_block_size is ", options.max_block_size,
                                ", but must be from 1 to ", block_jacobi::max_size));
  }
  return std::make_unique<block_jacobi::BlockJacobiMethod<V>>(options, system,
                                                              entries_of(system, path), path);
}

ROWAN_INSTANTIATE_METHOD(BlockJacobi)

}  // namespace rowan::detail
