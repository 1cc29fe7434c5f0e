#include "core/auto/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/message.hpp"
#include "core/config/options.hpp"

namespace rowan::detail {
namespace {

using Kind = Rung::Kind;

/// A second-order problem on a plane needs about twice the root of its rows with Jacobi, and one in
/// space far fewer. What needs more is ill-conditioned beyond its size.
Size patience(const Survey& a) {
  return 100 + static_cast<Size>(3 * std::sqrt(static_cast<double>(a.rows)));
}

/// Dense kernels multiply some 50 times as fast as an iteration does, which is bound by memory.
double multiplications_worth(Size iterations, const Survey& a) {
  constexpr double under_a_second = 5e9;
  const double each = static_cast<double>(a.nonzeros) + 10 * static_cast<double>(a.rows);
  return std::fmax(under_a_second, 50 * static_cast<double>(iterations) * each);
}

/// Refinement gains several digits a step, or never gets there.
constexpr Size refinement_steps = 20;

constexpr Size long_restart = 100;

std::string first_impression(const Survey& a) {
  if (a.knows_diagonal && !a.jacobi_works()) {
    return message("the diagonal cannot be divided by in ", a.unusable_diagonal, " of ", a.rows,
                   " rows");
  }
  if (!a.hermitian) return "A is not Hermitian";
  if (!a.knows_diagonal) return "A is Hermitian";
  return a.one_sign ? "A is Hermitian, with a diagonal of one sign"
                    : "A is Hermitian, but its diagonal shows that it is not definite";
}

bool may_be_definite(const Survey& a) { return a.hermitian && (a.one_sign || !a.knows_diagonal); }

Method diagonal_if_any(const Survey& a) { return a.jacobi_works() ? Method(Jacobi{}) : Method(); }

std::vector<Rung> without_entries(const Survey& a) {
  const std::string reason = first_impression(a) + ", and its entries are out of reach";
  const Method diagonal = diagonal_if_any(a);
  std::vector<Rung> rungs;
  if (may_be_definite(a)) {
    rungs.push_back({Cg{.preconditioner = diagonal}, Kind::iterative, reason, {}, true});
  }
  if (a.hermitian) {
    rungs.push_back(
        {Minres{.preconditioner = a.one_sign ? diagonal : Method()}, Kind::iterative, reason});
  } else {
    rungs.push_back({Bicgstab{.preconditioner = diagonal}, Kind::iterative, reason});
  }
  rungs.push_back({Gmres{.preconditioner = diagonal, .restart = long_restart}, Kind::last,
                   "it cannot break down"});
  return rungs;
}

/// Factors of P solve a system with another A only as a preconditioner.
void add_direct(std::vector<Rung>& rungs, const Survey& a, Kind kind, const std::string& reason) {
  const auto add = [&](const Method& method, bool needs_definite) {
    rungs.push_back({a.one_matrix ? method : Method(Gmres{.preconditioner = method}), kind, reason,
                     a.one_matrix ? refinement_steps : 4 * patience(a), needs_definite});
  };
  if (may_be_definite(a)) add(Cholesky{}, true);
  add(Lu{}, false);
}

/// The iterations with Jacobi that take as long as multigrid's set-up and solve. On a device, the
/// set-up's launches and waits come on top, which weighs on a small matrix.
double multigrid_worth(const Survey& a) {
  return 400 + (a.on_host ? 0 : 3e9 / (static_cast<double>(a.nonzeros) + 3e6));
}

void add_first_for_definite(std::vector<Rung>& rungs, const Survey& a,
                            const std::string& impression) {
  // Multigrid needs a few dozen iterations where it works at all.
  constexpr Size multigrid_budget = 100;
  const double worth = multigrid_worth(a);
  const bool is_large = static_cast<double>(patience(a)) > worth + 100;
  const bool starts = a.jacobi_iterations > worth;
  const auto add_multigrid = [&](const std::string& reason) {
    rungs.push_back({Cg{.preconditioner = Amg{}}, Kind::multigrid, reason, multigrid_budget, true});
  };
  if (starts) add_multigrid(impression + ", and it looks like diffusion on a fine mesh");
  const Size budget =
      is_large && !starts ? (std::min)(patience(a), static_cast<Size>(1.5 * worth)) : patience(a);
  rungs.push_back({Cg{.preconditioner = Jacobi{}}, Kind::iterative, impression, budget, true});
  if (!is_large || starts) return;
  add_multigrid("A is large, and Jacobi is slow on it");
  if (budget < patience(a)) {
    rungs.push_back({Cg{.preconditioner = Jacobi{}}, Kind::iterative,
                     "it was cut short for multigrid", patience(a), true});
  }
}

std::vector<Rung> with_entries(const Survey& a) {
  const Size budget = patience(a);
  const std::string impression = first_impression(a);
  const bool definite = may_be_definite(a);
  std::vector<Rung> rungs;
  if (definite) {
    add_first_for_definite(rungs, a, impression);
  } else if (a.jacobi_works() && !a.hermitian) {
    // Substitution is a chain of dependent steps, which a device runs at a fraction of its speed.
    if (!a.on_host)
      rungs.push_back({Bicgstab{.preconditioner = Jacobi{}}, Kind::iterative, impression, budget});
    rungs.push_back({Bicgstab{.preconditioner = Ilu{}}, Kind::iterative, impression, budget / 2});
  }
  add_direct(rungs, a, Kind::cheap_direct,
             (rungs.empty() ? impression + ", and " : "") + "the factors are cheap");
  if (definite) {
    rungs.push_back({Cg{.preconditioner = Ic{.level = 1}}, Kind::iterative,
                     "a stronger preconditioner", 2 * budget, true});
  }
  if (a.hermitian) {
    rungs.push_back({Equilibrated{Minres{}}, Kind::iterative, "A is Hermitian", 4 * budget});
  }
  const Method general =
      Gmres{.preconditioner = Matched{Reordered{Ilut{}}}, .restart = long_restart};
  rungs.push_back({general, Kind::iterative, "it needs neither symmetry nor a diagonal", budget});
  add_direct(rungs, a, Kind::direct, "the iterations did not get there");
  rungs.push_back({Gmres{.preconditioner = Lu{.pivot_threshold = 1}}, Kind::after_direct,
                   "it makes up for inexact factors", budget});
  if (a.has_adjoint) rungs.push_back({Lsmr{}, Kind::least_squares, "A may be singular"});
  const char* const no_room = "nothing stronger could be set up";
  if (definite) rungs.push_back({Cg{.preconditioner = Ic{}}, Kind::last, no_room, {}, true});
  rungs.push_back({Idr{.preconditioner = diagonal_if_any(a)}, Kind::last, no_room});
  return rungs;
}

bool factors(const Rung& rung) {
  return rung.kind == Kind::cheap_direct || rung.kind == Kind::direct;
}

}  // namespace

Ladder::Ladder(const Survey& survey)
    : cheap_limit_(multiplications_worth(patience(survey), survey)) {
  if (survey.rows != survey.cols) {
    rungs_ = {{Lsmr{}, Kind::iterative, "A is not square"}};
  } else {
    rungs_ = survey.has_entries && survey.rows > 0 ? with_entries(survey) : without_entries(survey);
  }
}

std::optional<std::size_t> Ladder::next(std::size_t position) const {
  for (; position < rungs_.size(); ++position) {
    if (is_worth_trying(rungs_[position])) return position;
  }
  return std::nullopt;
}

bool Ladder::is_worth_trying(const Rung& rung) const {
  if (rung.needs_definite && indefinite_) return false;
  switch (rung.kind) {
    case Kind::iterative:
    case Kind::multigrid:
      return !factored_ && !at_rounding_;
    case Kind::cheap_direct:
      return !factored_ && !singular_;
    case Kind::after_direct:
      return factored_ && !at_rounding_;
    case Kind::least_squares:
      return (factored_ || singular_) && !at_rounding_;
    default:
      return !factored_ && !singular_ && !at_rounding_;
  }
}

void Ladder::note_result(std::size_t position, const ColumnResult& worst, double precision) {
  const Rung& rung = rungs_[position];
  const double residual = worst.relative_residual();
  if (worst.status() == Status::indefinite && rung.kind != Kind::multigrid) indefinite_ = true;
  if (factors(rung)) factored_ = true;
  // Cg and Cholesky minimise or solve exactly, so only rounding can stop them so far down.
  const double floor = rung.needs_definite ? std::cbrt(precision) : 100 * precision;
  if (worst.status() == Status::stagnated && residual <= floor) at_rounding_ = true;
}

void Ladder::note_refusal(std::size_t position) {
  const Rung& rung = rungs_[position];
  if (factors(rung)) (rung.needs_definite ? indefinite_ : singular_) = true;
}

Method with_stop(const Method& method, const Stop& stop) {
  MethodNode::Options options = Access::impl(method)->options;
  if (Stop* own = find_option<Stop>(options, "stop")) {
    *own = stop;
  } else if (auto* inner = find_option<Method>(options, "method")) {
    *inner = with_stop(*inner, stop);
  }
  return method_of(std::move(options));
}

std::string short_name(const Method& method) {
  MethodNode::Options options = Access::impl(method)->options;
  for (const auto& [key, link] :
       {std::pair("method", " "), std::pair("preconditioner", " with ")}) {
    const Method* inner = find_option<Method>(options, key);
    if (inner != nullptr && Access::impl(*inner) != nullptr)
      return name_of(method) + link + short_name(*inner);
  }
  return name_of(method);
}

}  // namespace rowan::detail
