// The GPU.
#pragma once

#include "benchmark/machine.hpp"

namespace rowan::bench {

/// `inspect_machine` for a CUDA executor on the current device.
Machine inspect_device(const Executor& exec, const Options& options);

}  // namespace rowan::bench
