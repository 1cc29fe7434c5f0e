// A run of elements in an executor's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "rowan/executor.hpp"
#include "rowan/lifetime.hpp"
#include "rowan/types.hpp"

namespace rowan {

namespace detail {

// The untyped work behind Array. A null executor stands for the program's own memory.
ROWAN_API std::shared_ptr<void> allocate(const Executor& exec, Size count, std::size_t width);
ROWAN_API void copy_bytes(const Executor* from, const void* source, const Executor* to,
                          void* target, std::size_t bytes);
ROWAN_API void check_wrapped(const Executor& exec, const void* data, Size count,
                             std::size_t alignment);

}  // namespace detail

template <class T>
class Array;

/// A reference-counted handle to elements that it cannot change.
template <class T>
class Array<const T> {
  static_assert(std::is_trivially_copyable_v<T>, "an Array's elements are copied as bytes");

 public:
  /// Refers to the caller's memory, without a copy: `{pointer, length}`, a span, or a container
  /// that is not a temporary. Throws ArgumentError for a null or misaligned pointer, and
  /// MemorySpaceError where a device executor is given memory that it cannot reach.
  static Array wrap(const Executor& exec, detail::Wrapped<const T> elements, Owner owner = {}) {
    detail::check_wrapped(exec, elements.data, elements.size, alignof(T));
    return Array(exec, elements.data, elements.size, std::move(owner));
  }

  const Executor& executor() const { return exec_; }
  Size size() const { return size_; }

  /// A pointer into the executor's memory.
  const T* data() const { return data_; }

  /// A copy in the memory of `exec`.
  Array<T> to(const Executor& exec) const {
    auto result = Array<T>::uninitialized(exec, size_);
    detail::copy_bytes(&exec_, data_, &exec, result.data(), bytes());
    return result;
  }

  Array<T> clone() const { return to(exec_); }

  /// A copy on the host. Waits for the executor's stream.
  std::vector<T> to_vector() const {
    std::vector<T> result(static_cast<std::size_t>(size_));
    detail::copy_bytes(&exec_, data_, nullptr, result.data(), bytes());
    return result;
  }

 protected:
  friend struct detail::Access;
  Array(Executor exec, const T* data, Size size, Owner owner)
      : exec_(std::move(exec)), data_(data), size_(size), owner_(std::move(owner)) {}

 private:
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * sizeof(T); }

  Executor exec_;
  const T* data_;
  Size size_;
  detail::Shared<const void> owner_;
};

/// A reference-counted handle to elements that it can change. As with `std::span`, constness lies
/// in the element type, and copies of the handle share the elements.
template <class T>
class Array : public Array<const T> {
 public:
  /// Throws ArgumentError for a negative size, and AllocationError.
  static Array uninitialized(const Executor& exec, Size size) {
    std::shared_ptr<void> memory = detail::allocate(exec, size, sizeof(T));
    auto* data = static_cast<T*>(memory.get());
    return Array(exec, data, size, std::move(memory));
  }

  /// A copy of elements that lie on the host.
  static Array from_host(const Executor& exec, std::span<const T> elements) {
    Array result = uninitialized(exec, static_cast<Size>(elements.size()));
    detail::copy_bytes(nullptr, elements.data(), &exec, result.data(), elements.size_bytes());
    return result;
  }

  /// As `Array<const T>::wrap`.
  static Array wrap(const Executor& exec, detail::Wrapped<T> elements, Owner owner = {}) {
    return Array(Array<const T>::wrap(exec, {elements.data, elements.size}, std::move(owner)));
  }

  T* data() const { return const_cast<T*>(Array<const T>::data()); }

 private:
  friend struct detail::Access;
  Array(Executor exec, T* data, Size size, Owner owner)
      : Array<const T>(std::move(exec), data, size, std::move(owner)) {}
  explicit Array(Array<const T> writable) : Array<const T>(std::move(writable)) {}
};

}  // namespace rowan
