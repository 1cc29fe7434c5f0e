// The rows that a layout leaves out are a Csr of their own, whose kernel takes rows of any length.
#include <algorithm>
#include <utility>

#include "core/base/primitives.hpp"
#include "core/matrix/csr.hpp"
#include "core/optimize/parts.hpp"

namespace rowan::detail::layout {
namespace {

/// A piece costs about as much as four entries, so the average one must be much longer.
constexpr Size min_piece_entries = 48;

/// One lane adds up a row's pieces.
constexpr Size max_panels = 64;

Array<Index> list_rows(const Source& source, const Array<const Mark>& marks) {
  const auto places = Array<Index>::uninitialized(source.exec, source.a.rows + 1);
  map(source.exec, source.a.rows, 1, CountApart{marks.data(), places.data()});
  auto rows = Array<Index>::uninitialized(source.exec, counts_to_offsets(places));
  map(source.exec, source.a.rows, 1, ListApart{places.data(), rows.data()});
  return rows;
}

/// Where the pieces start in the matrix. Writes their lengths too, unless `lengths` is null.
Array<Index> sources_of(const Executor& exec, const Pattern& a, const Pieces& pieces,
                        Index* lengths) {
  auto sources = Array<Index>::uninitialized(exec, pieces.rows * pieces.panels);
  map(exec, sources.size(), 1, MeasurePieces{a, pieces, sources.data(), lengths});
  return sources;
}

template <class T>
void copy_pieces(const Pattern& pieces, const Array<Index>& sources, const T* from, T* to) {
  constexpr Size group = CopyPieces<T>::step * CopyPieces<T>::depth;
  map(sources.executor(), (pieces.nonzeros + group - 1) / group, CopyPieces<T>::step,
      CopyPieces<T>{pieces, sources.data(), from, to});
}

template <class V>
Csr<V, Index> csr_of(const Source& source, const Pieces& pieces) {
  const Size count = pieces.rows * pieces.panels;
  const auto offsets = Array<Index>::uninitialized(source.exec, count + 1);
  const Array<Index> sources = sources_of(source.exec, source.a, pieces, offsets.data());
  const auto cols = Array<Index>::uninitialized(source.exec, counts_to_offsets(offsets));
  copy_pieces({count, source.a.cols, cols.size(), offsets.data(), nullptr}, sources,
              source.a.col_indices, cols.data());
  return make_csr<V, Index>(source.exec, count, source.a.cols, offsets, cols,
                            Array<V>::uninitialized(source.exec, cols.size()));
}

Pieces pieces_of(const Source& source, const Array<const Index>& rows, Size entries) {
  const Size panels = panels_for(source, rows.size(), entries);
  return {rows.size(), rows.data(), panels, (source.a.cols + panels - 1) / panels};
}

template <class V>
class WithRowsApart final : public Layout<V> {
 public:
  WithRowsApart(const Source& source, std::unique_ptr<Layout<V>> main, const RowsApart& rest)
      : exec_(source.exec),
        main_(std::move(main)),
        rows_(list_rows(source, rest.marks)),
        pieces_(pieces_of(source, rows_, rest.entries)),
        csr_(csr_of<V>(source, pieces_)),
        op_(csr_) {}

  void load(const Pattern& a, const V* values) override {
    const Array<Index> sources = sources_of(exec_, a, pieces_, nullptr);
    main_->load(a, values);
    copy_pieces(pattern_of(csr_), sources, values, csr_.mutable_values().data());
  }

  void multiply(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) const override {
    const Context::Scratch scratch(context_of(exec_),
                                   static_cast<std::size_t>(csr_.rows() * y.cols()) * sizeof(V));
    const Dense<V> sums = packed_dense(exec_, scratch.as<V>(), csr_.rows(), y.cols());
    operator_of(op_).apply(x, sums);
    main_->multiply(alpha, x, beta, y);
    map(exec_, pieces_.rows, y.cols(),
        AddPieces<V>{pieces_, input<V>(sums), operands_of(alpha, x, beta, y)});
  }

  void diagonal(const Dense<V>& d) const override {
    main_->diagonal(d);
    map(exec_, pieces_.rows, 1,
        DiagonalOfPieces<V>{pieces_, pattern_of(csr_), csr_.values().data(), output(d)});
  }

  Size bytes() const override {
    return main_->bytes() + bytes_of(rows_) + bytes_of(csr_.row_offsets()) +
           bytes_of(csr_.col_indices()) + bytes_of(csr_.values());
  }

  std::string description() const override {
    std::string text = message(main_->description(), "; ", pieces_.rows,
                               pieces_.rows == 1 ? " row" : " rows", " apart as CSR");
    return pieces_.panels == 1 ? text : message(text, " in ", pieces_.panels, " column panels");
  }

 private:
  Executor exec_;
  std::unique_ptr<Layout<V>> main_;
  Array<const Index> rows_;
  Pieces pieces_;
  Csr<V, Index> csr_;
  LinOp<V> op_;
};

}  // namespace

RowsApart rows_longer_than(const Source& source, Size limit) {
  const auto marks = Array<Mark>::uninitialized(source.exec, source.a.rows);
  return {marks,
          reduce(source.exec, source.a.rows, 1, MarkLongRows{{}, source.a, limit, marks.data()})};
}

Size panels_for(const Source& source, Size rows, Size entries) {
  const Size wanted = source.a.cols * source.value_bytes / source.preferences.panel_bytes + 1;
  return std::clamp<Size>((std::min)(wanted, entries / rows / min_piece_entries), 1, max_panels);
}

template <class V>
std::unique_ptr<Layout<V>> with_rows_apart(const Source& source, std::unique_ptr<Layout<V>> main,
                                           const RowsApart& rest) {
  return std::make_unique<WithRowsApart<V>>(source, std::move(main), rest);
}

template std::unique_ptr<Layout<float>> with_rows_apart(const Source&,
                                                        std::unique_ptr<Layout<float>>,
                                                        const RowsApart&);
template std::unique_ptr<Layout<double>> with_rows_apart(const Source&,
                                                         std::unique_ptr<Layout<double>>,
                                                         const RowsApart&);

}  // namespace rowan::detail::layout
