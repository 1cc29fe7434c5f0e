// Marks a phase of a method for a vendor's profiler.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/base/executor.hpp"
#include "core/kernels/trace.hpp"

namespace rowan::detail {

/// A range such as "cg.preconditioner.ic: setup", for as long as it lives, which the executor must
/// outlast. It allocates nothing, and costs one test on a backend without ranges.
class TraceRange {
 public:
  TraceRange(const Executor& exec, std::string_view path, std::string_view phase)
      : exec_(Access::impl(exec)->kernels.has<TraceKernels>() ? &exec : nullptr) {
    if (exec_ == nullptr) return;
    std::array<char, 256> name{};
    std::size_t length = 0;
    for (const std::string_view part : {path, std::string_view(": "), phase}) {
      length += part.copy(name.data() + length, name.size() - 1 - length);
    }
    launch(exec, trace::Mark{name.data()});
  }
  ~TraceRange() {
    if (exec_ != nullptr) launch(*exec_, trace::Mark{nullptr});
  }
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;

 private:
  const Executor* exec_;
};

}  // namespace rowan::detail
