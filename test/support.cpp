#include "test/support.hpp"

#include <cstdlib>
#include <filesystem>

namespace rowan::test {
namespace {

struct Found {
  std::vector<Executor> executors;
  std::string no_cuda_reason;
};

const Found& found() {
  // Never destroyed: the CUDA runtime may be gone before a static's destructor runs.
  static const Found* const result = [] {
    auto* all = new Found;
    for (const std::string& name : executor_names()) {
      try {
        all->executors.push_back(executor_by_name(name));
      } catch (const Error& error) {
        if (name == "cuda") all->no_cuda_reason = error.what();
      }
    }
    return all;
  }();
  return *result;
}

}  // namespace

const std::vector<Executor>& executors() { return found().executors; }

const Executor& reference() { return executors().front(); }

const std::string& no_cuda_reason() { return found().no_cuda_reason; }

bool cuda_required() {
  const char* setting = std::getenv("ROWAN_REQUIRE_CUDA");
  return setting != nullptr && std::string(setting) == "1";
}

std::optional<std::string> shared_folder(const std::string& name) {
  const char* setting = std::getenv("ROWAN_SHARED_DATA_DIR");
  const std::string root = setting != nullptr ? setting : ROWAN_SHARED_DATA_DIR;
  std::string folder = root + "/" + name;
  if (!std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

TEST(Cuda, HasADevice) {
  if (!no_cuda_reason().empty() && !cuda_required()) GTEST_SKIP() << no_cuda_reason();
  EXPECT_EQ(executors().back().name(), "cuda") << no_cuda_reason();
}

}  // namespace rowan::test
