// The reference backend's context.
#pragma once

#include <string>

#include "core/base/context.hpp"

namespace rowan::detail::reference {

class Context : public detail::Context {
 public:
  using detail::Context::Context;

  std::string name() const override { return "reference"; }
  std::string description() const override { return "sequential, plain kernels on the host"; }
};

}  // namespace rowan::detail::reference
