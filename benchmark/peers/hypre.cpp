// hypre runs on MPI ranks, so each trial starts a program of its own, which times itself.
#if defined(__linux__)

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "benchmark/multigrid.hpp"
#include "benchmark/peers/hypre_job.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

namespace fs = std::filesystem;

/// A new folder, which goes with all that is in it.
class JobFolder {
 public:
  JobFolder() : path_((fs::temp_directory_path() / "rowan-bench-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) throw FileError(path_, 0, "cannot create it");
  }
  ~JobFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  JobFolder(const JobFolder&) = delete;
  JobFolder& operator=(const JobFolder&) = delete;

  std::string file(const char* name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

void write_job(const std::string& path, const HypreJob& job, const MultigridTask& task) {
  std::ofstream out(path, std::ios::binary);
  const auto put = [&](const auto* data, Size count) {
    out.write(reinterpret_cast<const char*>(data), count * static_cast<Size>(sizeof(*data)));
  };
  put(&job, 1);
  put(task.host_a.row_offsets().data(), job.rows + 1);
  put(task.host_a.col_indices().data(), job.nonzeros);
  put(task.host_a.values().data(), job.nonzeros);
  put(task.host_b.data(), job.rows);
  if (task.coordinates) put(task.coordinates->data(), job.rows);
  if (!out.flush()) throw FileError(path, 0, "cannot write it");
}

void run_ranks(int ranks, const std::string& input, const std::string& output) {
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("rowan-bench-hypre");
  std::vector<std::string> words{
      "mpirun", "--use-hwthread-cpus", "-n", std::to_string(ranks), program, input, output};
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, "mpirun", nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw Error("mpirun did not get through " + program.string());
  }
}

Trial hypre_trial(const MultigridTask& task, HypreJob job, int ranks) {
  if (job.nodal && !task.coordinates) throw Skip("it is for elasticity");
  job.rows = task.a.rows();
  job.nonzeros = task.a.nonzeros();
  job.block = task.coordinates ? 3 : 1;
  job.tolerance = solution_tolerance;
  const auto answer = std::make_shared<HypreAnswer>();
  Trial trial = task.trial(Launch{});
  trial.run_apart = [&task, job, ranks, answer](const Options& options) mutable {
    job.repetitions = options.repetitions;
    job.max_seconds = options.max_seconds;
    const JobFolder folder;
    write_job(folder.file("job"), job, task);
    run_ranks(ranks, folder.file("job"), folder.file("answer"));
    std::ifstream in(folder.file("answer"), std::ios::binary);
    in.read(reinterpret_cast<char*>(answer.get()), sizeof(HypreAnswer));
    in.read(reinterpret_cast<char*>(task.x.data()), job.rows * static_cast<Size>(sizeof(double)));
    if (!in) throw Error("hypre's answer is cut short");
    return Timing{answer->median, answer->fastest, answer->slowest,
                  (answer->slowest - answer->fastest) / answer->median, answer->runs};
  };
  trial.remark = [answer] { return std::to_string(answer->iterations) + " iterations"; };
  return trial;
}

}  // namespace

Contender<MultigridTask> hypre_contender(const Machine& machine) {
  if (!machine.exec.is_host()) return {{"hypre", "", "it needs a host executor"}};
  Contender<MultigridTask> hypre{{"hypre", ROWAN_BENCH_HYPRE_VERSION}};
  const auto add = [&](const char* name, const HypreJob& job) {
    hypre.variants.push_back({name, [job, ranks = machine.threads](const MultigridTask& task) {
                                return hypre_trial(task, job, ranks);
                              }});
  };
  add("0.25", {});
  add("0.5", {.threshold = 0.5});
  add("0.25 aggressive", {.aggressive_levels = 1});
  add("0.5 aggressive", {.threshold = 0.5, .aggressive_levels = 1});
  add("0.5 nodal", {.threshold = 0.5, .nodal = true});
  return hypre;
}

}  // namespace rowan::bench

#endif
