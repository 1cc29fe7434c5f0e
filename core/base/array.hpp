// Array helpers for the library's own code.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/base/executor.hpp"
#include "rowan/array.hpp"

namespace rowan::detail {

/// a b, for sizes that are not negative. Throws AllocationError, which names `operation`, where no
/// memory could hold that many of anything.
ROWAN_API Size checked_product(std::string_view operation, Size a, Size b);

/// An owner that lets `user` work on memory from `origin`, which shares its space. The user's work
/// follows what the origin has queued, and the memory's release follows the user's work.
Owner lend(const Owner& owner, const Executor& origin, const Executor& user);

/// The same elements, on an executor that shares their memory.
template <class T>
Array<const T> rebind(const Array<const T>& array, const Executor& exec) {
  return Access::make<Array<const T>>(exec, array.data(), array.size(),
                                      lend(Access::owner(array), array.executor(), exec));
}

/// One element. Waits for the stream.
template <class T>
T read_element(const Array<const T>& array, Size index) {
  T element{};
  context_of(array.executor()).copy(Direction::to_host, array.data() + index, &element, sizeof(T));
  return element;
}

}  // namespace rowan::detail
