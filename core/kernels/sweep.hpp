// The two kinds of kernel whose one body serves every backend: Map and Sweep.
//
// A backend may visit the entries in any order and at the same time, so a body writes only what
// belongs to its own entry.
#pragma once

#include <type_traits>

#include "core/kernels/number.hpp"

namespace rowan::detail {

/// An entry of the rows x cols block that a kernel visits.
struct At {
  Size row;
  Size col;
  Size flat;  // row * cols + col
};

/// A row-major block with any stride.
template <class T>
struct View {
  T* data;
  Size stride;

  ROWAN_HD T& operator()(Size row, Size col) const { return data[row * stride + col]; }
  ROWAN_HD T& operator[](At at) const { return (*this)(at.row, at.col); }
};

/// A row-major block with no gaps, over which loops vectorise.
template <class T>
struct Packed {
  T* data;

  ROWAN_HD T& operator[](At at) const { return data[at.flat]; }
};

/// Calls `body(at)` for every entry.
template <class Body>
struct Map {
  using Family = typename Body::Family;

  Size rows;
  Size cols;
  Body body;
};

/// Where the rows lie in several processes, a step with a sum takes two sweeps. The first leaves
/// each active column's sum in `sums`. The second has no rows, and finishes with what is there
/// then.
struct Split {
  void* sums = nullptr;
  bool finishes = false;
};

/// Runs a step down each column, with that column's state, which lies in the executor's memory.
/// A step has:
///
///   using State;                                  the scalars of one column
///   using Sum;                                    what it adds up, or void
///   bool active(const State&);                    false leaves the column untouched
///   Sum operator()(At, const State&);             one entry's work, and its share of the sum
///   void finish(State&, Size col, const Sum&);    runs once, after all rows; only with a Sum
///
/// The order of the additions depends on the sizes alone, never on the number of threads.
template <class Step>
struct Sweep {
  using Family = typename Step::Family;

  Size rows;
  Size cols;
  typename Step::State* state;
  Step step;
  Split split{};

  /// What a backend does with the sum of an active column.
  template <class Sum>
  ROWAN_HD void conclude(Size col, Sum sum) const {
    if (Sum* const sums = static_cast<Sum*>(split.sums); split.finishes) {
      sum = sums[col];
    } else if (sums != nullptr) {
      sums[col] = sum;
      return;
    }
    step.finish(state[col], col, sum);
  }
};

template <class Step>
inline constexpr bool has_sum = !std::is_void_v<typename Step::Sum>;

/// The base of a step whose state is just its result.
template <class KernelFamily, class Result>
struct Reduction {
  using Family = KernelFamily;
  using State = Result;
  using Sum = Result;

  ROWAN_HD static bool active(const State& /*state*/) { return true; }
  ROWAN_HD static void finish(State& state, Size /*col*/, const Sum& sum) { state = sum; }
};

}  // namespace rowan::detail
