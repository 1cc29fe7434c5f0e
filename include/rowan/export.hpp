// Marks what a shared build exports, and what device code may call.
#pragma once

#if __cplusplus < 202002L && (!defined(_MSVC_LANG) || _MSVC_LANG < 202002L)
#error "Rowan needs C++20: pass -std=c++20 or /std:c++20, or link the CMake target rowan::rowan"
#endif

// ROWAN_API goes on each out-of-line function. Rowan exports no data, so a consumer needs no
// dllimport. ROWAN_VISIBLE goes on a class whose type information crosses a library's border,
// which Windows compares by name, and on one that is an argument of an exported template.
#if defined(_WIN32)
#if defined(ROWAN_BUILDING_SHARED)
#define ROWAN_API __declspec(dllexport)
#else
#define ROWAN_API
#endif
#define ROWAN_VISIBLE
#else
#define ROWAN_API __attribute__((visibility("default")))
#define ROWAN_VISIBLE __attribute__((visibility("default")))
#endif

// ROWAN_HD goes on an inline function that device code may call too.
#if defined(__CUDACC__)
#define ROWAN_HD __host__ __device__
#else
#define ROWAN_HD
#endif
