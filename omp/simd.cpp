#include "omp/simd.hpp"

#include <array>
#include <cstdint>

#include "core/base/message.hpp"
#include "omp/gathers.hpp"
#include "rowan/error.hpp"

#if defined(ROWAN_X86) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#elif defined(ROWAN_X86)
#include <cpuid.h>
#endif

namespace rowan::detail::omp {
namespace {

#if defined(ROWAN_X86) && defined(_MSC_VER)

// __builtin_cpu_supports needs a runtime library that clang-cl does not link.
ROWAN_TARGET("xsave") Simd widest_simd() {
  const auto has = [](auto word, std::uint32_t bits) {
    return (static_cast<std::uint32_t>(word) & bits) == bits;
  };
  int id[4] = {};
  __cpuidex(id, 0, 0);
  if (id[0] < 7) return Simd::none;
  __cpuidex(id, 1, 0);
  if (!has(id[2], 1U << 12 | 7U << 27)) return Simd::none;  // FMA, OSXSAVE, AVX, F16C
  const auto saved_registers = _xgetbv(0);
  __cpuidex(id, 7, 0);
  if (!has(saved_registers, 0x06) || !has(id[1], 1U << 5)) return Simd::none;  // AVX2
  if (!has(saved_registers, 0xe6) || !has(id[1], 3U << 16 | 3U << 30))
    return Simd::avx2;  // F, DQ, BW, VL
  return Simd::avx512;
}

#elif defined(ROWAN_X86)

Simd widest_simd() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Simd::none;
  // Older versions of clang have no name for F16C.
  unsigned id[4] = {};
  if (__get_cpuid(1, id, id + 1, id + 2, id + 3) == 0 || (id[2] & bit_F16C) == 0) return Simd::none;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl")) return Simd::avx2;
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq")) return Simd::avx2;
  return Simd::avx512;
}

#else

Simd widest_simd() { return Simd::none; }

#endif

std::array<unsigned, 4> cpuid([[maybe_unused]] unsigned leaf) {
  std::array<unsigned, 4> words{};
#if defined(ROWAN_X86) && defined(_MSC_VER)
  __cpuidex(reinterpret_cast<int*>(words.data()), static_cast<int>(leaf), 0);
#elif defined(ROWAN_X86)
  __get_cpuid_count(leaf, 0, &words[0], &words[1], &words[2], &words[3]);
#endif
  return words;
}

}  // namespace

Simd choose_simd(Simd wanted) {
  const Simd widest = widest_simd();
  if (wanted == Simd::best) return widest;
  if (wanted > widest) {
    throw UnsupportedError(message("omp_executor: this processor has no ", simd_name(wanted)));
  }
  return wanted;
}

bool has_fast_gathers(Simd simd) {
  // "Genu" of "GenuineIntel", and the instruction SERIALIZE, which came with those processors.
  static const bool is_recent_intel = cpuid(0)[1] == 0x756e6547 && (cpuid(7)[3] & 1U << 14) != 0;
  return simd == Simd::avx512 && is_recent_intel;
}

const char* simd_name(Simd simd) {
  return simd == Simd::avx512 ? "AVX-512" : simd == Simd::avx2 ? "AVX2" : "portable code";
}

}  // namespace rowan::detail::omp
