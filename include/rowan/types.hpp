// The value, index and size types.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "rowan/export.hpp"

namespace rowan {

/// Every size, count and position.
using Size = std::int64_t;

/// The types that vectors hold and solvers compute in.
template <class V>
concept Value = std::same_as<V, float> || std::same_as<V, double> ||
                std::same_as<V, std::complex<float>> || std::same_as<V, std::complex<double>>;

/// The types that a sparse matrix stores its pattern in.
template <class I>
concept Index = std::same_as<I, std::int32_t> || std::same_as<I, std::int64_t>;

namespace detail {

template <class V>
struct RealOf {
  using Type = V;
};
template <class T>
struct RealOf<std::complex<T>> {
  using Type = T;
};

/// A parameter that converts to T, where T is deduced from another parameter.
template <class T>
using As = std::type_identity_t<T>;

/// The library's way in to the private parts of its handles.
struct Access;

}  // namespace detail

/// `float` or `double`: the type of a value's magnitude.
template <class V>
using Real = typename detail::RealOf<V>::Type;

}  // namespace rowan
