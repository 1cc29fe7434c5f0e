// The processor.
#pragma once

#include "benchmark/machine.hpp"

namespace rowan::bench {

/// `inspect_machine` for a host executor.
Machine inspect_host(const Executor& exec, const Options& options);

}  // namespace rowan::bench
