// The methods that `Auto` tries for a system, from the cheapest to the strongest, and the rules for
// going on. Nothing here depends on a timing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/auto/survey.hpp"
#include "rowan/result.hpp"

namespace rowan::detail {

struct Rung {
  enum class Kind {
    iterative,
    /// Its cycle may be indefinite where the matrix is not.
    multigrid,
    /// A factorization, if it takes no longer than the iterations that it would save.
    cheap_direct,
    direct,
    /// For a matrix that a factorization did not solve.
    after_direct,
    least_squares,
    /// Where nothing stronger can be had: as many iterations as the limit allows.
    last
  };

  Method method;
  Kind kind;
  std::string reason;
  /// The iterations after which it counts as stalled. Unset: the default limit.
  std::optional<Size> budget{};
  bool needs_definite = false;
};

class Ladder {
 public:
  explicit Ladder(const Survey& survey);

  const Rung& operator[](std::size_t position) const { return rungs_[position]; }

  /// The first rung from `position` on that is worth a try, after all that has been noted.
  std::optional<std::size_t> next(std::size_t position) const;

  /// The most multiplications of a `cheap_direct` factorization.
  double cheap_limit() const { return cheap_limit_; }

  /// Notes that a rung's solve failed. `precision` is the vectors' epsilon.
  void note_result(std::size_t position, const ColumnResult& worst, double precision);

  /// Notes that the matrix's values ruled a rung out.
  void note_refusal(std::size_t position);

  /// For new values on the same pattern.
  void forget_values() { indefinite_ = singular_ = false; }

 private:
  bool is_worth_trying(const Rung& rung) const;

  std::vector<Rung> rungs_;
  double cheap_limit_ = 0;
  bool indefinite_ = false;
  /// Whether rounding is what keeps the residual up, and not the method.
  bool at_rounding_ = false;
  bool factored_ = false;
  bool singular_ = false;
};

/// The method with this Stop in place of its own.
Method with_stop(const Method& method, const Stop& stop);

/// Such as "cg with jacobi".
std::string short_name(const Method& method);

}  // namespace rowan::detail
