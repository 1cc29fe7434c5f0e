// Included by omp/wide.hpp in the namespace of each instruction set, ROWAN_SET.

/// A row's sums for `count` neighbouring vectors, which fill from half to all of the registers, or
/// all of a single one. The later registers end at the last vector. Where they overlap the earlier
/// ones, both hold the same bits, so no count needs a mask.
template <class N, class L, int Registers>
struct Sums {
  static constexpr int registers = Registers;
  /// Those of the instruction set.
  static constexpr int available = sizeof(typename L::T) == 64 ? 32 : 16;
  static constexpr Size most = Registers * L::width;

  typename L::T sums[Registers];

  static Size place(int k, Size count) {
    return k * L::width + (2 * k < Registers ? 0 : count - most);
  }

  /// The row that starts `offset` entries after `x`, which may lie beyond the array.
  static void prefetch_row(const N* x, Size offset, Size count) {
    constexpr int step = (std::max)(1, static_cast<int>(64 / sizeof(typename L::T)));
    for (int k = 0; k < Registers; k += step)
      prefetch(x, (offset + place(k, count)) * Size{sizeof(N)});
  }

  ROWAN_SET void clear() {
    for (int k = 0; k < Registers; ++k) sums[k] = L::broadcast(0);
  }
  ROWAN_SET void copy_to(Sums& other) const {
    for (int k = 0; k < Registers; ++k) other.sums[k] = sums[k];
  }
  ROWAN_SET void load(const N* from, Size count) {
    for (int k = 0; k < Registers; ++k) sums[k] = L::load(from + place(k, count));
  }
  ROWAN_SET void store(N* to, Size count) const {
    for (int k = 0; k < Registers; ++k) L::store(to + place(k, count), sums[k]);
  }

  ROWAN_SET void add(N weight, const N* x, Size count) {
    for (int k = 0; k < Registers; ++k) {
      sums[k] = L::add_product(sums[k], L::broadcast(weight), L::load(x + place(k, count)));
    }
  }
  ROWAN_SET void add(const Sums& other) {
    for (int k = 0; k < Registers; ++k) {
      sums[k] = L::add_product(sums[k], L::broadcast(1), other.sums[k]);
    }
  }

  ROWAN_SET bool has_nan() const {
    auto squares = sums[0];
    for (int k = 1; k < Registers; ++k) squares = L::add_product(squares, sums[k], sums[k]);
    return L::has_nan(squares);
  }

  /// y = alpha sums + beta y. With beta = 0, y is not read.
  ROWAN_SET void finish(N alpha, N beta, N* y, Size count) {
    for (int k = 0; k < Registers; ++k) sums[k] = L::product(L::broadcast(alpha), sums[k]);
    if (beta != 0) add(beta, y, count);
    store(y, count);
  }
};
