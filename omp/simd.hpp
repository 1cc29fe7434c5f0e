// Which vector instructions to use, and how a function asks for them.
#pragma once

#include "rowan/executor.hpp"

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define ROWAN_X86
#endif

// Instruction sets are enabled function by function, never by a flag on a file: an inline function
// from a shared header would be compiled with them too, and the linker might keep that copy.
// ROWAN_INDEPENDENT says that no iteration of the next loop reads what another writes.
#if defined(_MSC_VER) && !defined(__clang__)
#define ROWAN_TARGET(features)
#define ROWAN_INDEPENDENT __pragma(loop(ivdep))
#elif defined(__clang__)
#define ROWAN_TARGET(features) __attribute__((target(features)))
#define ROWAN_INDEPENDENT
#else
#define ROWAN_TARGET(features) __attribute__((target(features)))
#define ROWAN_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace rowan::detail::omp {

/// Resolves Simd::best. Throws UnsupportedError for a set that this processor lacks.
Simd choose_simd(Simd wanted);

const char* simd_name(Simd simd);

}  // namespace rowan::detail::omp
