// All that a Cholesky factorization knows before it sees a value, in the executor's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/cholesky/supernodes.hpp"
#include "core/solver/description.hpp"
#include "rowan/executor.hpp"

namespace rowan::detail::cholesky {

class Analysis {
 public:
  /// Throws AllocationError, which names `path`, as soon as it knows that values of `value_bytes`
  /// would not fit.
  Analysis(Executor exec, const Graph& graph, Ordering ordering, std::size_t value_bytes,
           const std::string& path);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  const Layout& layout() const { return layout_; }
  /// The column of L for each of A's rows.
  const std::int32_t* places() const { return places_; }

  Description describe() const;

 private:
  void schedule_for_host(const Supernodes& supernodes);
  void schedule_for_device(const Supernodes& supernodes);

  const void* keep_bytes(const void* data, std::size_t bytes);

  /// A copy on the executor, for as long as this object lives.
  template <class T>
  const T* keep(const std::vector<T>& elements) {
    return static_cast<const T*>(keep_bytes(elements.data(), elements.size() * sizeof(T)));
  }

  Executor exec_;
  std::vector<std::shared_ptr<void>> arrays_;
  std::vector<Size> level_offsets_;
  Layout layout_{};
  const std::int32_t* places_ = nullptr;
  Cost cost_;
  std::string order_name_;
};

}  // namespace rowan::detail::cholesky
