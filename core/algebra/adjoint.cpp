#include "core/algebra/adjoint.hpp"

#include <complex>
#include <cstddef>
#include <cstdint>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail {
namespace {

template <class V, class S, class I>
class CsrAdjoint final : public Operator<V> {
 public:
  explicit CsrAdjoint(const Csr<S, I>& a)
      : Operator<V>(a.executor(), a.cols(), a.rows()),
        a_(a),
        transposed_(transposed("adjoint", SparsePattern<I>::of(a))) {
    launch(a.executor(), csr::Plan<I>{pattern(), false, &plan_});
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }

  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    const Values values(*this);
    launch(this->executor(),
           csr::Spmv<Plain<S>, Plain<V>, I>{pattern(), values.data(), plan_.get(), y.cols(),
                                            plain(alpha), input(x), plain(beta), output(y)});
  }

  bool diagonal(const Dense<V>& d) override {
    const Values values(*this);
    map(this->executor(), d.rows(), 1,
        csr::Diagonal<Plain<S>, Plain<V>, I>{pattern(), values.data(), output(d)});
    return true;
  }

  std::shared_ptr<Operator<V>> adjoint() override { return Access::impl(LinOp<V>(a_)); }

 private:
  /// The adjoint's current values. They are in scratch memory, so that threads can share it.
  class Values {
   public:
    explicit Values(const CsrAdjoint& op)
        : memory_(context_of(op.executor()),
                  static_cast<std::size_t>(op.a_.nonzeros()) * sizeof(S)) {
      gather_into(memory_.as<S>(), op.a_.values().data(), op.transposed_.source, true);
    }

    const Plain<S>* data() const { return memory_.as<Plain<S>>(); }

   private:
    Context::Scratch memory_;
  };

  csr::Pattern<I> pattern() const { return pattern_of(transposed_.pattern); }

  Csr<S, I> a_;
  Rearranged<I> transposed_;
  std::shared_ptr<void> plan_;
};

}  // namespace

template <class V, class S, class I>
std::shared_ptr<Operator<V>> adjoint_of(const Csr<S, I>& a) {
  return std::make_shared<CsrAdjoint<V, S, I>>(a);
}

#define ROWAN_ADJOINT(V, S, I) \
  template std::shared_ptr<Operator<V>> adjoint_of<V, S, I>(const Csr<S, I>&);
#define ROWAN_INSTANTIATE(V, I) ROWAN_ADJOINT(V, V, I)
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE
ROWAN_ADJOINT(float, half, std::int32_t)
ROWAN_ADJOINT(double, half, std::int32_t)
ROWAN_ADJOINT(float, bfloat16, std::int32_t)
ROWAN_ADJOINT(double, bfloat16, std::int32_t)
ROWAN_ADJOINT(double, float, std::int32_t)
ROWAN_ADJOINT(std::complex<float>, float, std::int32_t)
ROWAN_ADJOINT(std::complex<double>, double, std::int32_t)
ROWAN_ADJOINT(std::complex<double>, std::complex<float>, std::int32_t)
#undef ROWAN_ADJOINT

}  // namespace rowan::detail
