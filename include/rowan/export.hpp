// Marks the functions that a shared build exports.
#pragma once

// Rowan exports functions only, never data, so a consumer needs no dllimport.
#if defined(_WIN32)
#if defined(ROWAN_BUILDING_SHARED)
#define ROWAN_API __declspec(dllexport)
#else
#define ROWAN_API
#endif
#else
#define ROWAN_API __attribute__((visibility("default")))
#endif
