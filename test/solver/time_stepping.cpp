#include "test/solver/time_stepping.hpp"

#include <cstring>

namespace rowan::test {
namespace {

TEST(TimeStepping, OnTheHostNothingIsAllocatedAfterTheFirstStep) {
  Ledger ledger;
  for (const Executor& exec : host_executors(recorded(ledger))) {
    SCOPED_TRACE(exec.name());
    run_time_steps(exec, ledger,
                   {plain_allocator(), [](void* target, const void* source, std::size_t bytes) {
                      std::memcpy(target, source, bytes);
                    }});
  }
  EXPECT_TRUE(ledger.live.empty());
}

}  // namespace
}  // namespace rowan::test
