// What the command asks of the operating system.
#pragma once

#include <string>
#include <vector>

#include "rowan/types.hpp"

namespace rowan::cli {

/// While it lives, the first Ctrl-C sets a flag, and only a second one ends the program.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static bool interrupted();

 private:
  void (*previous_)(int);
};

/// Throws AllocationError if `what` takes more `bytes` than `limit`, where 0 is the machine's
/// memory. A system that overcommits would hand the memory out, and then kill the program.
void check_memory(const std::string& what, double bytes, Size limit);

/// Throws ArgumentError if `path` plainly cannot become a file, so that no long work is done in
/// vain.
void check_output_path(const std::string& path);

/// Likewise for each output that is not empty, and if one is an input or another output.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

/// Replaces the file whole, or not at all.
void write_text(const std::string& path, const std::string& text);

bool same_regular_file(const std::string& first, const std::string& second);

/// Whether `path` is a regular file or nothing yet, as opposed to a link, a pipe or a device.
bool names_plain_file(const std::string& path);

}  // namespace rowan::cli
