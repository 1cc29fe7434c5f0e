// The time of a direct solve by LU, from the ordering to x, and the fill of its factors.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "benchmark/commands.hpp"
#include "benchmark/generators.hpp"
#include "benchmark/peers/eigen_lu.hpp"
#include "benchmark/peers/peers.hpp"
#include "core/base/shared_library.hpp"
#include "rowan/algebra.hpp"
#include "rowan/direct.hpp"
#include "rowan/error.hpp"
#include "rowan/problems.hpp"

#if defined(ROWAN_METIS_NAME)
#include <metis.h>
#endif

namespace rowan::bench {
namespace {

/// Solves A x = b, for a known x with entries from 1 to 2.
struct LuTask {
  LuTask(const Csr<double>& on_host, const Executor& exec)
      : host_a(on_host),
        a(on_host.to(exec)),
        host_b(Dense<double>::zeros(on_host.executor(), a.rows(), 1)),
        b(host_b),
        x(Dense<double>::zeros(exec, a.rows(), 1)) {
    std::vector<double> known(static_cast<std::size_t>(a.rows()));
    for (std::size_t i = 0; i < known.size(); ++i) known[i] = 1 + uniform(i);
    host_a.apply(Dense<double>::from_host(host_a.executor(), a.rows(), 1, known), host_b);
    b = host_b.to(exec);
  }

  /// Whether ‖b − A x‖ is at most 1e-8 ‖b‖, by a plain loop.
  bool is_solved() const {
    const std::vector<double> found = x.to_vector();
    const std::int32_t* const offsets = host_a.row_offsets().data();
    const std::int32_t* const cols = host_a.col_indices().data();
    const double* const values = host_a.values().data();
    double residual = 0, norm = 0;
    for (Size row = 0; row < a.rows(); ++row) {
      double left = host_b.data()[row];
      norm = std::hypot(norm, left);
      for (Size k = offsets[row]; k < offsets[row + 1]; ++k) left -= values[k] * found[cols[k]];
      residual = std::hypot(residual, left);
    }
    return residual <= 1e-8 * norm;
  }

  /// `solve` writes x.
  Variant<LuTask> variant(const std::string& name, Size entries, const Launch& solve) const {
    const auto verify = [this] {
      if (!is_solved()) throw std::runtime_error("the relative residual is above 1e-8");
    };
    const Trial trial{solve, [this] { fill(std::numeric_limits<double>::quiet_NaN(), x); }, verify};
    return {name + std::to_string(entries), [trial](const LuTask&) { return Trial(trial); }};
  }

  Csr<double> host_a, a;
  Dense<double> host_b, b, x;
};

Variants<LuTask> rowan_lu(const LuTask& task) {
  std::string text;
  try {
    text = Lu{}.setup(task.a).description();
  } catch (const NumericalError& error) {
    throw Skip(error.what());
  }
  const std::size_t end = text.find(" entries in L and U");
  const Size entries = std::stoll(text.substr(text.rfind(' ', end - 1)));
  return {task.variant("", entries, [&task] {
    fill(0.0, task.x);
    static_cast<void>(Lu{}.setup(task.a).solve(task.b, task.x));
  })};
}

#if defined(ROWAN_BENCH_EIGEN_LU)

using Dissect = void (*)(const EigenMatrix&, int*);

/// Null without METIS.
Dissect find_dissection() {
#if defined(ROWAN_METIS_NAME)
  static decltype(&METIS_NodeND) metis = nullptr;
#if defined(ROWAN_METIS_FOLDER)
  static const detail::SharedLibrary library(ROWAN_METIS_FOLDER, ROWAN_METIS_NAME);
  if (!library.find("METIS_NodeND", metis)) return nullptr;
#else
  metis = &METIS_NodeND;
#endif
  return [](const EigenMatrix& graph, int* places) {
    idx_t n = graph.rows;
    std::vector<idx_t> starts(graph.row_offsets, graph.row_offsets + n + 1);
    std::vector<idx_t> edges(graph.col_indices, graph.col_indices + graph.nonzeros);
    std::vector<idx_t> order(starts.size()), inverse(starts.size());
    // It divides by zero on a graph without edges.
    if (!edges.empty() && metis(&n, starts.data(), edges.data(), nullptr, nullptr, order.data(),
                                inverse.data()) != METIS_OK) {
      throw std::runtime_error("METIS failed");
    }
    for (int k = 0; k < n; ++k) places[k] = edges.empty() ? k : static_cast<int>(inverse[k]);
  };
#else
  return nullptr;
#endif
}

/// A bad ordering can take a hundred times as long as a good one. So each runs once, and the race
/// is among those that came near the fastest, and the one with the least fill.
Variants<LuTask> eigen_lu(const LuTask& task) {
  struct Run {
    Variant<LuTask> variant;
    double seconds;
    Size entries;
  };
  std::vector<Run> runs;
  const Csr<double> t = transpose(task.host_a);
  const Dissect dissect = find_dissection();
  for (const auto& named :
       {std::pair("colamd ", EigenOrdering::colamd), std::pair("amd ", EigenOrdering::amd),
        std::pair("metis ", EigenOrdering::dissection)}) {
    if (named.second == EigenOrdering::dissection && dissect == nullptr) continue;
    const auto solve = [t, dissect, &task, ordering = named.second] {
      const auto n = static_cast<int>(t.rows());
      const EigenMatrix columns{n,
                                n,
                                static_cast<int>(t.nonzeros()),
                                t.row_offsets().data(),
                                t.col_indices().data(),
                                t.values().data()};
      return ROWAN_BENCH_EIGEN_LU(
          {columns, ordering, Lu{}.pivot_threshold, dissect, task.b.data(), task.x.data()});
    };
    Size entries = 0;
    const double seconds = host_clock([&] { entries = solve(); }, 1);
    if (entries < 0 || !task.is_solved()) continue;
    runs.push_back({task.variant(named.first, entries, solve), seconds, entries});
  }
  if (runs.empty()) {
    return {{"", [](const LuTask&) -> Trial { throw Skip("no ordering reaches 1e-8"); }}};
  }
  const double fastest = std::ranges::min(runs, {}, &Run::seconds).seconds;
  const Size least = std::ranges::min(runs, {}, &Run::entries).entries;
  Variants<LuTask> variants;
  for (const Run& run : runs) {
    if (run.seconds <= 1.5 * fastest + 0.01 || run.entries == least)
      variants.push_back(run.variant);
  }
  return variants;
}

#else

Variants<LuTask> eigen_lu(const LuTask& /*task*/) { return {}; }

#endif

/// The nonzeros that the problems below are scaled against.
constexpr double lu_unit = 1e9;

std::vector<Problem> lu_problems() {
  const auto on_grid = [](const char* name, int axes, double points, Csr<double> (*make)(Size)) {
    return Problem{name, axes == 2 ? "plane" : "solid", [=](Size scaled_unit) {
                     const double share = static_cast<double>(scaled_unit) / lu_unit;
                     const double scaled = points * std::pow(share, 1.0 / axes);
                     return make(std::max<Size>(2, std::llround(scaled)));
                   }};
  };
  return {on_grid("convection2d", 2, 250,
                  [](Size n) { return convection_diffusion2d<double>(reference_executor(), n); }),
          on_grid("convection3d", 3, 24,
                  [](Size n) { return convection_diffusion3d<double>(reference_executor(), n); }),
          on_grid("elasticity3d", 3, 12,
                  [](Size n) { return elasticity3d<double>(reference_executor(), n); })};
}

}  // namespace

Suite lu_suite(const Machine& machine) {
  const Entrant rowan{"rowan", rowan_version(), "", {"eigen"}};
  const Peer peer = eigen_peer(machine);
  Entrant eigen{"eigen", peer.version, peer.absent};
#if defined(ROWAN_BENCH_EIGEN_X86) && defined(__GNUC__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    eigen.absent = "it is built for AVX2";
  }
#endif
  return {
      "Sparse LU from the ordering to x, in double, with the entries of L and U after each name",
      {rowan, eigen},
      lu_problems(),
      [=](const Problem& problem, Track& track) {
        const auto a = problem.make(static_cast<Size>(track.options().scale * lu_unit));
        if (a.rows() != a.cols()) throw Skip("the matrix is not square");
        const LuTask task(a, track.exec());
        Contenders<LuTask> contenders{{rowan, rowan_lu(task)}};
        if (eigen.absent.empty()) contenders.push_back({eigen, eigen_lu(task)});
        track.race({"lu", a.rows(), a.cols(), a.nonzeros()}, contenders, task);
      }};
}

}  // namespace rowan::bench
