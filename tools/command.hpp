// The `rowan` command, callable in process.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace rowan::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_not_converged = 1;
inline constexpr int exit_bad_input = 2;

/// Runs the command on the UTF-8 arguments after the program's name, and returns its exit status.
/// Results go to `out`, messages to `err`, and progress to `err` if that is a terminal.
int run(const std::vector<std::string>& args, std::ostream& out, std::ostream& err,
        bool err_is_terminal = false);

}  // namespace rowan::cli
