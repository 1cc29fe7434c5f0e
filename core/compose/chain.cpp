// Sums, multiples and products.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/base/scalar.hpp"
#include "core/compose/composite.hpp"
#include "rowan/compose.hpp"
#include "rowan/diagonal.hpp"
#include "rowan/identity.hpp"

namespace rowan::detail {
namespace {

/// A sum takes over the terms of sums, and a product the factors of products, up to this many.
constexpr std::size_t max_parts = 32;

template <class V>
bool is_diagonal_part(const Part<V>& part) {
  if (const Composite<V>* composite = composite_of(part.op)) return composite->is_diagonal();
  return part.op.template as<Diagonal<V>>() || part.op.template as<Identity<V>>();
}

template <class V>
class Chain : public Composite<V> {
 public:
  using Composite<V>::Composite;

  bool is_diagonal() const final {
    return std::all_of(this->parts().begin(), this->parts().end(), is_diagonal_part<V>);
  }
};

template <class V>
class Sum final : public Chain<V> {
 public:
  explicit Sum(const std::vector<Part<V>>& terms) : Chain<V>(shape_of(terms.front().op), terms) {}

 private:
  void combine(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    for (const Part<V>& term : this->parts()) {
      this->apply_part(alpha * term.scale, term.op, x, std::exchange(beta, V{1}), y);
    }
  }

  bool combine_diagonals(const Dense<V>& d) override {
    const Context::Scratch memory = this->scratch(d.rows(), 1);
    const Dense<V> entries = this->dense(memory, d.rows(), 1);
    V beta{};
    for (const Part<V>& term : this->parts()) {
      if (!this->diagonal_of(term.op, entries)) return false;
      axpby<V>(term.scale, entries, std::exchange(beta, V{1}), d);
    }
    return true;
  }

  std::shared_ptr<Operator<V>> combine_adjoints(std::vector<Part<V>> adjoints) override {
    return std::make_shared<Sum>(adjoints);
  }
};

/// Two factors or more, whose scales are 1.
template <class V>
class Product final : public Chain<V> {
 public:
  explicit Product(const std::vector<Part<V>>& factors)
      : Chain<V>({factors.front().op.rows(), factors.back().op.cols()}, factors) {
    for (std::size_t k = 1; k < factors.size(); ++k) {
      room_[k % 2] = (std::max)(room_[k % 2], factors[k].op.rows());
    }
  }

 private:
  void combine(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    const Context::Scratch even = this->scratch(room_[0], x.cols());
    const Context::Scratch odd = this->scratch(room_[1], x.cols());
    Dense<const V> input = x;
    for (std::size_t k = this->parts().size() - 1; k > 0; --k) {
      const LinOp<V>& factor = this->parts()[k].op;
      const Dense<V> output = this->dense(k % 2 == 0 ? even : odd, factor.rows(), x.cols());
      factor.apply(input, output);
      input = output;
    }
    this->apply_part(alpha, this->parts().front().op, input, beta, y);
  }

  /// It follows from the factors' diagonals only if all factors but one are diagonal.
  bool combine_diagonals(const Dense<V>& d) override {
    const std::vector<Part<V>>& factors = this->parts();
    const auto is_general = [](const Part<V>& factor) { return !is_diagonal_part(factor); };
    if (this->rows() != this->cols() ||
        std::count_if(factors.begin(), factors.end(), is_general) > 1) {
      return false;
    }
    const Part<V>& first = *std::find_if(factors.begin(), factors.end() - 1, is_general);
    if (!this->diagonal_of(first.op, d)) return false;
    const Context::Scratch memory = this->scratch(d.rows(), 1);
    const Dense<V> scaled = this->dense(memory, d.rows(), 1);
    for (const Part<V>& factor : factors) {
      if (&factor == &first) continue;
      factor.op.apply(d, scaled);
      copy(scaled, d);
    }
    return true;
  }

  std::shared_ptr<Operator<V>> combine_adjoints(std::vector<Part<V>> adjoints) override {
    std::reverse(adjoints.begin(), adjoints.end());
    return std::make_shared<Product>(adjoints);
  }

  /// The most rows among the results of the even factors, and of the odd ones.
  Size room_[2]{};
};

/// The one scalar that stands for a multiple of a multiple.
template <class V>
V fold(V outer, V inner) {
  const auto finite = [](V x) {
    return std::isfinite(std::real(x)) && std::isfinite(std::imag(x));
  };
  const V product = outer * inner;
  if (finite(outer) && finite(inner) && !finite(product)) {
    throw OverflowError("alpha * A: alpha times a scalar in A is too large for the vectors' type");
  }
  return product;
}

template <class Kind, class V>
void append_parts(std::vector<Part<V>>& parts, V scale, const LinOp<V>& op) {
  const auto* same_kind = dynamic_cast<const Kind*>(&operator_of(op));
  if (same_kind == nullptr) return parts.push_back({scale, op});
  for (const Part<V>& part : same_kind->parts()) {
    parts.push_back({fold(scale, part.scale), part.op, part.depth});
  }
}

/// Brackets the shallowest neighbours until few parts are left. A chain of n operators then takes
/// time in proportion to n to build, and is nested about log n deep.
template <class Kind, class V>
LinOp<V> make_chain(std::vector<Part<V>> parts) {
  while (parts.size() > max_parts) {
    const auto depth = [](auto at) { return (std::max)(at[0].depth, at[1].depth); };
    auto best = parts.begin();
    for (auto at = best + 1; at + 1 != parts.end(); ++at) {
      if (depth(at) < depth(best)) best = at;
    }
    *best = {V{1}, make_linop<V>(std::make_shared<Kind>(std::vector(best, best + 2)))};
    parts.erase(best + 1);
  }
  return make_linop<V>(std::make_shared<Kind>(parts));
}

template <class Kind, class V>
LinOp<V> join(std::string_view operation, bool fits, const LinOp<V>& a, V sign, const LinOp<V>& b) {
  if (!fits) {
    throw DimensionError(message(operation, ": A is ", shape_of(a), ", but B is ", shape_of(b)));
  }
  check_same_memory(operation, a.executor(), b.executor());
  std::vector<Part<V>> parts;
  append_parts<Kind>(parts, V{1}, a);
  append_parts<Kind>(parts, sign, b);
  return make_chain<Kind>(std::move(parts));
}

}  // namespace

template <class V>
LinOp<V> lazy_sum(const LinOp<V>& a, const LinOp<V>& b, bool subtract) {
  return join<Sum<V>>(subtract ? "A - B" : "A + B", a.rows() == b.rows() && a.cols() == b.cols(), a,
                      subtract ? V{-1} : V{1}, b);
}

template <class V>
LinOp<V> lazy_product(const LinOp<V>& a, const LinOp<V>& b) {
  return join<Product<V>>("A * B", a.cols() == b.rows(), a, V{1}, b);
}

template <class V>
LinOp<V> lazy_multiple(std::complex<double> alpha, const LinOp<V>& a) {
  std::vector<Part<V>> terms;
  append_parts<Sum<V>>(terms, from_plain<V>(rounded_scalar<Plain<V>>("alpha * A", "alpha", alpha)),
                       a);
  return make_chain<Sum<V>>(std::move(terms));
}

#define ROWAN_INSTANTIATE(V)                                             \
  template LinOp<V> lazy_sum<V>(const LinOp<V>&, const LinOp<V>&, bool); \
  template LinOp<V> lazy_product<V>(const LinOp<V>&, const LinOp<V>&);   \
  template LinOp<V> lazy_multiple<V>(std::complex<double>, const LinOp<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
