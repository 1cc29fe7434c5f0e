#include "tools/system.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <limits>
#include <system_error>

#include "rowan/error.hpp"
#include "tools/format.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace rowan::cli {
namespace {

namespace fs = std::filesystem;

// Atomic, because the handler may run on any thread.
std::atomic<bool> interrupt_flag = false;

void on_interrupt(int /*signal*/) {
  interrupt_flag = true;
  std::signal(SIGINT, SIG_DFL);
}

Size machine_memory() {
  Size bytes = std::numeric_limits<Size>::max();
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  if (GlobalMemoryStatusEx(&status)) bytes = static_cast<Size>(status.ullTotalPhys);
#else
  if (const Size pages = sysconf(_SC_PHYS_PAGES); pages > 0) bytes = pages * sysconf(_SC_PAGESIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    Size share = 0;
    if (std::ifstream(file) >> share && share > 0) bytes = std::min(bytes, share);
  }
#endif
  return bytes;
}

fs::path native(const std::string& path) {
#ifdef _WIN32
  return std::u8string(path.begin(), path.end());
#else
  return path;
#endif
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
  const auto available = static_cast<double>(limit > 0 ? limit : machine_memory());
  if (bytes <= available) return;
  throw AllocationError(what + " needs about " + byte_size(bytes) +
                        ", which is above the memory limit of " + byte_size(available) +
                        "; --memory-limit sets it");
}

void check_output_path(const std::string& path) {
  std::error_code ignored;
  const fs::path file = native(path);
  if (fs::is_directory(file, ignored))
    throw ArgumentError(path + ": this is a directory, not a file");
  if (file.has_parent_path() && !fs::is_directory(file.parent_path(), ignored)) {
    throw ArgumentError(path + ": cannot write the file: there is no such directory");
  }
}

bool same_regular_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::is_regular_file(native(first), ignored) &&
         fs::equivalent(native(first), native(second), ignored);
}

bool names_plain_file(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(native(path), ignored);
  return !fs::exists(status) || fs::is_regular_file(status);
}

}  // namespace rowan::cli
