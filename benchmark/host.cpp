#include "benchmark/host.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "benchmark/parallel.hpp"
#include "omp/prefetch.hpp"
#include "rowan/array.hpp"

#ifdef __linux__
#include <unistd.h>
#endif

namespace rowan::bench {
namespace {

/// Empty if there is no such file.
std::string first_line(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  const char* windows = std::getenv("PROCESSOR_IDENTIFIER");
  return windows != nullptr ? windows : "an unknown processor";
}

/// The most last-level cache that `threads` threads can have between them; 0 if it is unknown.
Size last_level_cache(int threads) {
  const auto attribute = [](int cpu, int index, const std::string& name) {
    return first_line("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/cache/index" +
                      std::to_string(index) + "/" + name);
  };
  int last = -1;
  while (!attribute(0, last + 1, "size").empty()) ++last;
  if (last >= 0) {
    std::set<std::string> instances{attribute(0, last, "shared_cpu_list")};
    for (int cpu = 1; !attribute(cpu, last, "size").empty(); ++cpu) {
      instances.insert(attribute(cpu, last, "shared_cpu_list"));
    }
    const Size kibibytes = std::strtoll(attribute(0, last, "size").c_str(), nullptr, 10);
    if (kibibytes > 0) return 1024 * kibibytes * std::min<Size>(std::ssize(instances), threads);
  }
#ifdef _SC_LEVEL3_CACHE_SIZE
  return std::max<Size>(sysconf(_SC_LEVEL3_CACHE_SIZE), 0);
#else
  return 0;
#endif
}

constexpr Size streams = 4;
/// The words in a cache line.
constexpr Size line = 8;

std::uint64_t read_streams(const std::uint64_t* words, Size length) {
  std::uint64_t sum = 0;
  for (Size k = 0; k < length; k += line) {
    for (Size stream = 0; stream < streams; ++stream) {
      const std::uint64_t* first = words + stream * length + k;
      detail::omp::prefetch_after(first);  // as SpMV does, which would otherwise outrun this
      sum = std::accumulate(first, first + line, sum);
    }
  }
  return sum;
}

/// The bytes a second that the threads read. A product reads several arrays at once and writes
/// little, so this is its bound, where a copy would be slower.
double read_bandwidth(const Machine& machine, const Options& options) {
  const Size bytes = bytes_per_nonzero * benchmark_nonzeros(machine, options.scale);
  // A thread that is done takes over pieces of the others, so that a slow one sets no pace.
  constexpr Size pieces = 32;
  const Size length = (bytes / 8 / streams / pieces / machine.threads / line + 1) * line;
  const Size share = pieces * streams * length;
  const auto words = Array<std::uint64_t>::uninitialized(machine.exec, share * machine.threads);
  on_each_thread(machine.threads, [&](int t) { std::fill_n(words.data() + t * share, share, 1); });

  struct alignas(64) Reader {
    std::atomic<Size> taken = 0;
    std::uint64_t sum = 0;
  };
  std::vector<Reader> all(static_cast<std::size_t>(machine.threads));
  Reader* const readers = all.data();
  const Launch read = [&] {
    for (Reader& reader : all) reader.taken = 0;
    on_each_thread(machine.threads, [&](int t) {
      std::uint64_t sum = 0;
      for (int step = 0; step < machine.threads; ++step) {
        const int owner = (t + step) % machine.threads;
        std::atomic<Size>& taken = readers[owner].taken;
        for (Size piece = taken++; piece < pieces; piece = taken++) {
          sum += read_streams(words.data() + owner * share + piece * streams * length, length);
        }
      }
      readers[t].sum = sum;
    });
  };
  return 8 * static_cast<double>(words.size()) / settled_seconds(host_clock, read, options);
}

}  // namespace

Machine inspect_host(const Executor& exec, const Options& options) {
  Machine machine{.exec = exec,
                  .hardware = processor_name(),
                  .threads = exec.name() == "reference" ? 1 : host_threads(),
                  .clock = host_clock,
                  .bandwidth_method = "reading"};
  machine.cache_bytes = last_level_cache(machine.threads);
  machine.cache_found = machine.cache_bytes > 0;
  if (!machine.cache_found) machine.cache_bytes = Size{64} << 20;
  if (options.scale < 0.5) machine.bandwidth_method += ", partly from the cache";
  machine.bandwidth = read_bandwidth(machine, options);
  return machine;
}

}  // namespace rowan::bench
