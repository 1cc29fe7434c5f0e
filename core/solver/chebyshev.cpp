#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/base/message.hpp"
#include "core/solver/polynomial.hpp"
#include "core/solver/spectrum.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace chebyshev {
namespace {

/// Enough digits to give the number back as an option.
std::string text_of(double value) {
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  return {digits.data(),
          std::to_chars(digits.data(), last, value, std::chars_format::general, 4).ptr};
}

void check(const Chebyshev& options, const std::string& path) {
  const auto require = [&](bool valid, const char* rule) {
    if (!valid) throw ArgumentError(message(path, ": ", rule));
  };
  require(std::isnormal(options.smallest.value_or(1)), "smallest must be finite and not zero");
  require(std::isnormal(options.largest.value_or(1)), "largest must be finite and not zero");
  require(!options.smallest || !options.largest || *options.largest / *options.smallest >= 1,
          "smallest must have the sign of largest, and be no farther from zero");
  require(std::isfinite(options.ratio.value_or(1)) && options.ratio.value_or(1) >= 1,
          "ratio must be finite and at least 1");
  require(!options.ratio || !options.smallest, "give either smallest or ratio, not both");
}

/// The bounds that the options give, and the estimates for those that they do not.
Spectrum combine(const Chebyshev& options, const Spectrum& found, const std::string& path) {
  Spectrum bounds{options.smallest.value_or(found.smallest),
                  options.largest.value_or(found.largest), found.products};
  if (options.ratio) bounds.smallest = bounds.largest / *options.ratio;
  if (found.products > 0 && (bounds.smallest < 0) != (bounds.largest < 0)) {
    throw NumericalError(message(path, ": the eigenvalues reach ", text_of(found.largest),
                                 ", but the given bound has the other sign; change or unset it"),
                         -1);
  }
  if (std::abs(bounds.smallest) > std::abs(bounds.largest)) {
    bounds.smallest = bounds.largest = options.smallest.value_or(bounds.largest);
  }
  return bounds;
}

template <class V>
class ChebyshevSolver final : public PolynomialSolver<V> {
 public:
  ChebyshevSolver(const Chebyshev& options, const System<V>& system, const std::string& path)
      : PolynomialSolver<V>(
            system, prepare<V>(options.preconditioner, system.inner(), path + ".preconditioner"),
            options.stop, options.callback, options.optimize, path),
        options_(options),
        path_(path),
        system_(system) {
    find_bounds(system);
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    PolynomialSolver<V>::update(system, options);
    try {
      find_bounds(system);
    } catch (...) {
      // The estimate needs the new preconditioner, so going back means building the old one again.
      PolynomialSolver<V>::update(system_, options);
      throw;
    }
    system_.a = system.a;
    if (!options.keep_preconditioner) system_.p = system.p;
  }

  Description describe() const override {
    Description description = PolynomialSolver<V>::describe();
    description.facts.push_back(message(
        "eigenvalues from ", text_of(bounds_.smallest), " to ", text_of(bounds_.largest),
        bounds_.products == 0 ? "" : message(", estimated with ", bounds_.products, " products")));
    return description;
  }

 private:
  using Iteration = polynomial::Iteration<Plain<V>>;

  Needs needs() override { return Iteration::needs(); }
  void cycle() override { this->engine().cycle(Iteration{{}, this->interval()}); }

  void find_bounds(const System<V>& system) {
    QueuedEngine<V>& e = this->engine();
    const bool has_smallest = options_.smallest || options_.ratio;
    const Size budget = has_smallest ? 0 : (std::max<Size>)(e.watch().max_iterations(), 1);
    const Spectrum found = has_smallest && options_.largest
                               ? Spectrum{}
                               : estimate_spectrum<V>(system, e.preconditioner(), budget, path_);
    bounds_ = combine(options_, found, path_);
    this->set_interval(
        {bounds_.largest / 2 + bounds_.smallest / 2, bounds_.largest / 2 - bounds_.smallest / 2});
  }

  Chebyshev options_;
  std::string path_;
  /// The matrix, and what the preconditioner was last built from.
  System<V> system_;
  Spectrum bounds_;
};

}  // namespace
}  // namespace chebyshev

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Chebyshev& options, const System<V>& system,
                                     const std::string& path) {
  chebyshev::check(options, path);
  return std::make_unique<chebyshev::ChebyshevSolver<V>>(options, system, path);
}

ROWAN_INSTANTIATE_METHOD(Chebyshev)

}  // namespace rowan::detail
