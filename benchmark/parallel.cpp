#include "benchmark/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "benchmark/results.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace rowan::bench {

int host_threads() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

void HostThreads::set([[maybe_unused]] int threads) {
#ifdef _OPENMP
  omp_set_num_threads(threads);
#endif
}

void Crew::require_for(Size nonzeros) const {
  if (!name.empty() && !is_small(nonzeros)) throw Skip("the matrix has work for every thread");
}

std::vector<Crew> crews(int threads) {
  std::vector<Crew> all{{threads, ""}};
  for (const int fewer : {threads / 2, threads / 4, 1}) {
    if (fewer < 1 || fewer >= all.back().threads) continue;
    all.push_back({fewer, std::to_string(fewer) + (fewer == 1 ? " thread" : " threads")});
  }
  return all;
}

void on_each_thread(int threads, const std::function<void(int)>& body) {
#ifdef _OPENMP
#pragma omp parallel for schedule(static, 1) num_threads(threads)
#endif
  for (int t = 0; t < threads; ++t) body(t);
}

void for_pieces(Size count, Size piece, const std::function<void(Size, Size)>& body) {
  std::atomic<Size> next = 0;
  std::vector<std::exception_ptr> failures(static_cast<std::size_t>(host_threads()));
  on_each_thread(host_threads(), [&](int t) {
    try {
      for (Size first = next.fetch_add(piece); first < count; first = next.fetch_add(piece)) {
        body(first, std::min(first + piece, count));
      }
    } catch (...) {
      failures[static_cast<std::size_t>(t)] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace rowan::bench
