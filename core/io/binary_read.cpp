// The arrays of a binary file, read straight into their place.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/host_threads.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/io/binary.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::binary {
namespace {

// A piece is still in the second-level cache when its checksum is taken.
constexpr Size piece_bytes = Size{1} << 19;
// One thread reads while another sums, and two more convert. Further ones would only wait.
constexpr int most_reading_threads = 4;
constexpr Size rows_per_check = Size{1} << 12;
constexpr Size entries_per_batch = Size{1} << 15;

template <class From, class To>
bool fits(From from, To to) {
  if constexpr (std::is_integral_v<From>) {
    return from == to;
  } else {
    return !std::isinf(to) || std::isinf(from);
  }
}

/// An element has `from_parts` numbers in the file, and `to_parts` in memory; the rest are zero.
template <class From, class To, std::size_t from_parts = 1, std::size_t to_parts = 1>
Size convert(const char* from, char* to, Size count) {
  Size first_unfit = count;
  for (Size k = 0; k < count; ++k) {
    std::array<From, from_parts> stored{};
    std::array<To, to_parts> converted{};
    std::memcpy(stored.data(), from + k * Size{sizeof(stored)}, sizeof(stored));
    for (std::size_t part = 0; part < from_parts; ++part) {
      converted[part] = static_cast<To>(stored[part]);
      if (!fits(stored[part], converted[part])) first_unfit = std::min(first_unfit, k);
    }
    std::memcpy(to + k * Size{sizeof(converted)}, converted.data(), sizeof(converted));
  }
  return first_unfit;
}

/// Whether some rows, whose offsets are valid, have sorted columns inside the matrix. The long loop
/// vectorises: it counts the places where a column does not ascend, which only a row's start may
/// be.
template <class I>
bool rows_are_valid(const I* offsets, Size rows, const I* col_indices, I cols) {
  using Unsigned = std::make_unsigned_t<I>;
  const auto outside = [&](I col) { return Unsigned{Unsigned(col) >= Unsigned(cols)}; };
  const Size begin = offsets[0];
  const Size end = offsets[rows];
  if (begin == end) return true;
  Unsigned faults = outside(col_indices[begin]);
  for (Size k = begin + 1; k < end; ++k) {
    faults += outside(col_indices[k]) + Unsigned{col_indices[k] <= col_indices[k - 1]};
  }
  for (Size i = 1; i < rows; ++i) {
    const Size k = offsets[i];
    if (k > offsets[i - 1] && k < end) faults -= Unsigned{col_indices[k] <= col_indices[k - 1]};
  }
  return faults == 0;
}

}  // namespace

class Reader::PieceReader : public PipelineWorker {
 public:
  struct Job {
    char* target;
    Size count;
    Size stored_bytes;
    Size target_bytes;
    Convert convert;
    std::optional<Size> first_unfit;
  };

  PieceReader(Reader& reader, Job& job) : reader_(reader), job_(job) {}

  bool take(Size piece) override {
    const Size step = piece_bytes / job_.stored_bytes;
    first_ = piece * step;
    count_ = std::min(step, job_.count - first_);
    if (count_ <= 0) return false;
    const Size bytes = count_ * job_.stored_bytes;
    if (job_.convert != nullptr) buffer_.resize(static_cast<std::size_t>(bytes));
    char* const place = job_.convert != nullptr ? buffer_.data() : target();
    reader_.read_bytes(place, bytes);
    stored_ = bytes_of(place, bytes);
    return true;
  }

  void work() override {
    fitting_ = job_.convert != nullptr ? job_.convert(buffer_.data(), target(), count_) : count_;
  }

  void commit() override {
    reader_.checksum_.add(stored_);
    if (fitting_ < count_ && !job_.first_unfit) job_.first_unfit = first_ + fitting_;
  }

 private:
  char* target() const { return job_.target + first_ * job_.target_bytes; }

  Reader& reader_;
  Job& job_;
  Size first_ = 0;
  Size count_ = 0;
  Size fitting_ = 0;
  std::vector<char> buffer_;
  std::string_view stored_;
};

Reader::Reader(std::unique_ptr<Input> input)
    : input_(std::move(input)),
      stored_(read_header(*input_)),
      header_{stored_.rows,
              stored_.cols,
              stored_.entries,
              stored_.kind == Kind::csr ? Layout::coordinate : Layout::array,
              stored_.parts == 2 ? Field::complex : Field::real,
              Symmetry::general} {
  checksum_.add(bytes_of(&stored_, 1));
}

void Reader::read_bytes(char* target, Size count) {
  const auto got = static_cast<Size>(input_->read(target, static_cast<std::size_t>(count)));
  position_ += got;
  if (got < count) {
    throw FileError(path(), 0,
                    message("the file is truncated: it ends after ", position_, " bytes"));
  }
}

void Reader::read_padding() {
  std::array<char, alignment> padding{};
  const Size count = padding_after(position_);
  read_bytes(padding.data(), count);
  checksum_.add(bytes_of(padding.data(), count));
}

std::optional<Size> Reader::read_array(void* target, Size count, Size stored_bytes,
                                       Size target_bytes, Convert convert, int threads) {
  PieceReader::Job job{static_cast<char*>(target), count, stored_bytes, target_bytes, convert, {}};
  run_pipeline(std::min(threads_for(count, threads), most_reading_threads),
               [&] { return std::make_unique<PieceReader>(*this, job); });
  return job.first_unfit;
}

template <class I>
void Reader::read_pattern(I* row_offsets, I* col_indices, int threads) {
  using Other = std::conditional_t<sizeof(I) == 4, std::int64_t, std::int32_t>;
  const Convert to_index = stored_.index_bytes == sizeof(I) ? nullptr : &convert<Other, I>;
  const auto read_indices = [&](I* target, Size count) {
    if (read_array(target, count, stored_.index_bytes, sizeof(I), to_index, threads)) {
      index_too_large_ = true;
    }
    read_padding();
  };
  read_indices(row_offsets, header_.rows + 1);
  read_indices(col_indices, header_.entries);
}

template <class V>
void Reader::read_values(V* values, Size count, int threads) {
  using T = Real<V>;
  using Other = std::conditional_t<std::is_same_v<T, float>, double, float>;
  constexpr std::size_t parts = std::is_same_v<V, T> ? 1 : 2;
  const bool same_scalar = (stored_.scalar == Scalar::float32) == std::is_same_v<T, float>;
  Convert to_value = same_scalar ? nullptr : &convert<Other, T, parts, parts>;
  if (stored_.parts < parts) {
    to_value = same_scalar ? &convert<T, T, 1, parts> : &convert<Other, T, 1, parts>;
  }
  const auto unfit = read_array(values, count, value_bytes(stored_), sizeof(V), to_value, threads);
  if (unfit && !too_large_) too_large_ = values_read_ + *unfit;
  values_read_ += count;
}

void Reader::read_end() {
  read_padding();
  std::uint64_t expected = 0;
  read_bytes(reinterpret_cast<char*>(&expected), sizeof(expected));
  if (expected != checksum_.value()) {
    throw FileError(path(), 0, "the file is damaged: its checksum does not match its contents");
  }
  if (!input_->peek(1).empty()) {
    throw FileError(path(), 0,
                    message("the file is damaged: it goes on after its ", position_, " bytes"));
  }
}

void Reader::read_dense_end() {
  read_end();
  if (too_large_) fail_too_large(*too_large_ / header_.cols, *too_large_ % header_.cols);
}

void Reader::read(const AnyEntrySink& sink, int /*threads*/) {
  const auto pass_on = [&]<class V>(const EntrySink<V>& typed) {
    std::vector<V> values;
    std::vector<Triplet<V>> batch;
    for (Size k = 0, number = 0; k < header_.entries; ++number) {
      values.resize(static_cast<std::size_t>(std::min(entries_per_batch, header_.entries - k)));
      read_values(values.data(), std::ssize(values), 1);
      batch.clear();
      for (const V& value : values) {
        batch.push_back({k / header_.cols, k % header_.cols, value});
        ++k;
      }
      typed(number, batch);
    }
  };
  std::visit(pass_on, sink);
  read_dense_end();
}

std::vector<Size> Reader::read_some_indices(Size count, IndexRange kept) {
  const Convert widen =
      stored_.index_bytes == sizeof(Size) ? nullptr : &convert<std::int32_t, Size>;
  std::vector<Size> batch, found;
  for (Size k = 0; k < count;) {
    batch.resize(static_cast<std::size_t>(std::min(entries_per_batch, count - k)));
    read_array(batch.data(), std::ssize(batch), stored_.index_bytes, sizeof(Size), widen, 1);
    for (const Size index : batch) {
      if (holds(kept, k++)) found.push_back(index);
    }
  }
  read_padding();
  return found;
}

template <class V>
void Reader::read_sparse_rows(const EntrySink<V>& sink, IndexRange rows) {
  const std::vector<Size> offsets =
      read_some_indices(header_.rows + 1, {rows.first, rows.count + 1});
  const Size first = offsets.front(), end = offsets.back();
  const bool in_order = std::is_sorted(offsets.begin(), offsets.end()) && first >= 0 &&
                        end <= header_.entries && (rows.first > 0 || first == 0) &&
                        (rows.first + rows.count < header_.rows || end == header_.entries);
  const IndexRange kept = in_order ? IndexRange{first, end - first} : IndexRange{};
  const std::vector<Size> cols = read_some_indices(header_.entries, kept);
  std::vector<V> batch, values;
  for (Size k = 0; k < header_.entries;) {
    batch.resize(static_cast<std::size_t>(std::min(entries_per_batch, header_.entries - k)));
    read_values(batch.data(), std::ssize(batch), 1);
    for (const V& value : batch) {
      if (holds(kept, k++)) values.push_back(value);
    }
  }
  // Damage explains more than the faults that follow from it.
  read_end();
  if (!in_order)
    throw FileError(path(), 0, "the pattern is invalid: the row offsets are out of order");

  std::vector<Triplet<V>> entries;
  for (Size i = 0; i < rows.count; ++i) {
    entries.clear();
    for (Size k = offsets.data()[i]; k < offsets.data()[i + 1]; ++k) {
      const Size row = rows.first + i, col = cols.data()[k - first];
      if (col >= header_.cols || col <= (entries.empty() ? -1 : entries.back().col)) {
        throw FileError(path(), 0,
                        message("the pattern is invalid: row ", row, ", counted from 0, has ",
                                "unsorted or repeated columns, or one outside the matrix"));
      }
      if (k == too_large_) fail_too_large(row, col);
      entries.push_back({row, col, values.data()[k - first]});
    }
    sink(i, entries);
  }
}

void Reader::read_rows(const AnyEntrySink& sink, IndexRange rows) {
  if (header_.layout == Layout::array) return read(sink, 1);
  std::visit([&](const auto& typed) { read_sparse_rows(typed, rows); }, sink);
}

template <class I>
void Reader::check_pattern(const I* row_offsets, const I* col_indices, int threads) const {
  const auto fail = [&](const std::string& cause) {
    throw FileError(path(), 0, message("the pattern is invalid: ", cause));
  };
  const Size rows = header_.rows;
  if (index_too_large_) fail("an index lies outside the matrix");
  if (row_offsets[0] != 0 || row_offsets[rows] != header_.entries) {
    fail(message("the row offsets run from ", row_offsets[0], " to ", row_offsets[rows],
                 ", not from 0 to the number of entries, ", header_.entries));
  }
  const I* const descent = std::is_sorted_until(row_offsets, row_offsets + rows + 1);
  if (const Size row = descent - row_offsets - 1; row < rows) {
    fail(message("the row offsets descend in row ", row, ", counted from 0"));
  }
  const auto cols = static_cast<I>(header_.cols);
  const Size blocks = (rows + rows_per_check - 1) / rows_per_check;
  for_each_index(blocks, threads_for(header_.entries, threads), [&](Size block) {
    Size row = block * rows_per_check;
    if (rows_are_valid(row_offsets + row, std::min(rows_per_check, rows - row), col_indices,
                       cols)) {
      return;
    }
    while (rows_are_valid(row_offsets + row, 1, col_indices, cols)) ++row;
    const bool outside =
        std::any_of(col_indices + row_offsets[row], col_indices + row_offsets[row + 1],
                    [&](I col) { return col < 0 || col >= cols; });
    fail(message("row ", row, ", counted from 0, has ",
                 outside ? "a column outside the matrix" : "unsorted or repeated columns"));
  });
}

template <class I>
Size Reader::row_of(const I* row_offsets, Size entry) const {
  return std::upper_bound(row_offsets, row_offsets + header_.rows, entry) - row_offsets - 1;
}

void Reader::fail_too_large(Size row, Size col) const {
  throw FileError(
      path(), 0,
      message("the entry (", row, ", ", col, "), counted from 0, is too large for float"));
}

#define ROWAN_INSTANTIATE(I)                                             \
  template void Reader::read_pattern<I>(I*, I*, int);                    \
  template void Reader::check_pattern<I>(const I*, const I*, int) const; \
  template Size Reader::row_of<I>(const I*, Size) const;
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE(V) template void Reader::read_values<V>(V*, Size, int);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::binary
