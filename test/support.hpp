// What every test shares: the executors, the type lists and the shared data.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "rowan/rowan.hpp"

namespace rowan::test {

/// Every executor that works here, the reference first. CUDA is left out where there is no device;
/// the test Cuda.HasADevice then skips with the reason, or fails under ROWAN_REQUIRE_CUDA=1.
const std::vector<Executor>& executors();

/// The reference executor.
const Executor& reference();

/// Why there is no CUDA executor; empty if there is one.
const std::string& no_cuda_reason();

/// Whether ROWAN_REQUIRE_CUDA=1 is set.
bool cuda_required();

/// A folder of the shared test data, such as "matrices", if it is there.
std::optional<std::string> shared_folder(const std::string& name);

/// Runs `body(exec)` on every executor, and names the executor in each failure.
template <class Body>
void on_each_executor(const Body& body) {
  for (const Executor& exec : executors()) {
    SCOPED_TRACE(exec.name());
    body(exec);
  }
}

template <class V, class I>
struct Types {
  using Value = V;
  using Index = I;
};

using ValueTypes = testing::Types<float, double, std::complex<float>, std::complex<double>>;

using ValueAndIndexTypes =
    testing::Types<Types<float, std::int32_t>, Types<double, std::int32_t>,
                   Types<std::complex<float>, std::int32_t>,
                   Types<std::complex<double>, std::int32_t>, Types<float, std::int64_t>,
                   Types<double, std::int64_t>, Types<std::complex<float>, std::int64_t>,
                   Types<std::complex<double>, std::int64_t>>;

template <class V>
inline constexpr double epsilon = std::numeric_limits<Real<V>>::epsilon();

/// re + i im, or re alone in a real type.
template <class V>
V number(double re, double im = 0) {
  if constexpr (std::is_same_v<V, Real<V>>) {
    return static_cast<V>(re);
  } else {
    return {static_cast<Real<V>>(re), static_cast<Real<V>>(im)};
  }
}

/// Values with parts in [-1, 1), the same with every standard library.
template <class V>
std::vector<V> random_values(Size count, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto next = [&] { return static_cast<double>(bits() >> 11) * 0x1p-52 - 1; };
  std::vector<V> values(static_cast<std::size_t>(count));
  for (V& value : values) {
    const double re = next();
    value = number<V>(re, next());
  }
  return values;
}

/// Succeeds if `body` throws an E whose message holds every one of `words`.
template <class E, class Body>
testing::AssertionResult throws(const Body& body, const std::vector<std::string>& words = {}) {
  try {
    body();
  } catch (const E& error) {
    for (const std::string& word : words) {
      if (std::string(error.what()).find(word) == std::string::npos) {
        return testing::AssertionFailure() << '"' << error.what() << "\" lacks \"" << word << '"';
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace rowan::test
