// What keeps handles, and the memory that they wrap, valid.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "rowan/types.hpp"

namespace rowan {

/// Keeps wrapped memory alive for as long as a handle refers to it. May be empty.
using Owner = std::shared_ptr<const void>;

namespace detail {

/// A handle's pointer. Moving it copies, so a handle that was moved from is still whole.
template <class T>
class Shared : public std::shared_ptr<T> {
 public:
  Shared() = default;
  Shared(std::shared_ptr<T> pointer) : std::shared_ptr<T>(std::move(pointer)) {}
  Shared(const Shared&) = default;
  Shared(Shared&& other) noexcept : Shared(std::as_const(other)) {}  // NOLINT(performance-move-*)
  Shared& operator=(const Shared&) = default;
  Shared& operator=(Shared&& other) noexcept {
    *this = std::as_const(other);
    return *this;
  }
  ~Shared() = default;
};

template <class T>
inline constexpr bool is_span = false;
template <class T, std::size_t Extent>
inline constexpr bool is_span<std::span<T, Extent>> = true;

/// The parameter for memory to wrap: `{pointer, length}`, a std::span, or a container that is not
/// a temporary.
template <class T>
struct Wrapped {
  Wrapped() = default;

  template <std::integral Length>
  Wrapped(T* first, Length length) : data(first), size(static_cast<Size>(length)) {}

  template <class Range>
    requires std::is_convertible_v<Range&, std::span<T>>
  Wrapped(Range&& range) : Wrapped(std::span<T>(range).data(), std::span<T>(range).size()) {
    static_assert(std::is_lvalue_reference_v<Range> || is_span<std::remove_cv_t<Range>>,
                  "a temporary container would be gone before the handle that wraps it");
  }

  T* data = nullptr;
  Size size = 0;
};

}  // namespace detail
}  // namespace rowan
