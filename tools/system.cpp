#include "tools/system.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "core/base/host_memory.hpp"
#include "core/io/output.hpp"
#include "core/io/system.hpp"
#include "rowan/error.hpp"
#include "tools/format.hpp"

namespace rowan::cli {
namespace {

namespace fs = std::filesystem;

// Atomic, because the handler may run on any thread.
std::atomic<bool> interrupt_flag = false;

void on_interrupt(int /*signal*/) {
  interrupt_flag = true;
  std::signal(SIGINT, SIG_DFL);
}

}  // namespace

InterruptGuard::InterruptGuard() {
  interrupt_flag = false;
  previous_ = std::signal(SIGINT, on_interrupt);
}

InterruptGuard::~InterruptGuard() {
  if (previous_ != SIG_ERR) std::signal(SIGINT, previous_);
}

bool InterruptGuard::interrupted() { return interrupt_flag; }

void check_memory(const std::string& what, double bytes, Size limit) {
  const auto available = static_cast<double>(limit > 0 ? limit : detail::machine_memory());
  if (bytes <= available) return;
  throw AllocationError(what + " needs about " + byte_size(bytes) +
                        ", which is above the memory limit of " + byte_size(available) +
                        "; --memory-limit sets it");
}

void check_output_path(const std::string& path) {
  if (path.empty()) return;
  std::error_code ignored;
  const fs::path file = detail::native_path(path);
  if (fs::is_directory(file, ignored))
    throw ArgumentError(path + ": this is a directory, not a file");
  if (file.has_parent_path() && !fs::is_directory(file.parent_path(), ignored)) {
    throw ArgumentError(path + ": cannot write the file: there is no such directory");
  }
}

void check_outputs(const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs) {
  std::vector<fs::path> taken;
  for (const std::string& path : outputs) {
    if (path.empty()) continue;
    check_output_path(path);
    for (const std::string& input : inputs) {
      if (same_regular_file(path, input))
        throw ArgumentError(path + ": this is an input, which an output would overwrite");
    }
    std::error_code unknown;
    const fs::path file =
        fs::weakly_canonical(fs::absolute(detail::native_path(path), unknown), unknown);
    if (!unknown && names_plain_file(path) &&
        std::find(taken.begin(), taken.end(), file) != taken.end()) {
      throw ArgumentError(path + ": two outputs have this name");
    }
    taken.push_back(file);
  }
}

void write_text(const std::string& path, const std::string& text) {
  detail::OutputFile file(path);
  file.write(text);
  file.commit();
}

bool same_regular_file(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  std::error_code ignored;
  return fs::is_regular_file(detail::native_path(first), ignored) &&
         fs::equivalent(detail::native_path(first), detail::native_path(second), ignored);
}

bool names_plain_file(const std::string& path) {
  if (path.empty()) return true;
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(detail::native_path(path), ignored);
  return !fs::exists(status) || fs::is_regular_file(status);
}

}  // namespace rowan::cli
