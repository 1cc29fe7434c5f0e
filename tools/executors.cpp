// rowan executors
#include "rowan/error.hpp"
#include "rowan/executor.hpp"
#include "tools/format.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {

void executors(const Console& console) {
  const std::string best = best_executor().name();
  for (const std::string& name : executor_names()) {
    try {
      print_line(console.out, name,
                 executor_by_name(name).description() + (name == best ? " (default)" : ""));
    } catch (const Error& error) {
      print_line(console.out, name, std::string("not available: ") + error.what());
    }
  }
}

}  // namespace rowan::cli
