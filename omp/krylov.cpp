#include "core/kernels/krylov.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

#if defined(ROWAN_X86)

template <class N>
ROWAN_TARGET("avx2,avx512f,avx512vl,avx512bw,avx512dq")
std::uint64_t hash_with_avx512(const krylov::Fingerprint<N> array, Size begin, Size end) {
  std::uint64_t sum = 0;
  for (Size k = begin; k < end; ++k) sum += array.of(k);
  return sum;
}

#endif

template <class N>
std::uint64_t hash_values([[maybe_unused]] Simd simd, const krylov::Fingerprint<N> array,
                          Size begin, Size end) {
#if defined(ROWAN_X86)
  if (simd == Simd::avx512) return hash_with_avx512(array, begin, end);
#endif
  std::uint64_t sum = 0;
  for (Size k = begin; k < end; ++k) sum += array.of(k);
  return sum;
}

}  // namespace

// Every solve starts with this, which as a plain sweep takes as long as several iterations.
template <class N>
void run(Context& context, const Sweep<krylov::Fingerprint<N>>& k) {
  const Size size = k.step.size;
  const Size tasks = (std::min)(size / tuning::min_piece_length + 1, tuning::max_chunks);
  std::atomic<std::uint64_t> sum = 0;
  context.for_each_task(tasks, size, [&](Size task) {
    sum += hash_values(context.simd(), k.step, size * task / tasks, size * (task + 1) / tasks);
  });
  k.conclude(0, sum.load());
}

}  // namespace omp

template struct FamilyTable<omp::Context, KrylovKernels>;

}  // namespace rowan::detail
