#include "core/base/executor.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>

#include "core/base/message.hpp"
#include "core/kernels/families.hpp"
#include "omp/context.hpp"
#include "omp/simd.hpp"
#include "omp/team.hpp"
#include "omp/tuning.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail::omp {
namespace {

/// An OpenMP runtime ends the program when it cannot start a thread, so a wild count is refused.
constexpr int max_threads = 1024;

int choose_threads(int wanted) {
  if (wanted < 0 || wanted > max_threads) {
    throw ArgumentError(
        message("omp_executor: threads is ", wanted, ", but must be from 0 to ", max_threads));
  }
  return wanted > 0 ? wanted : (std::min)(omp_get_max_threads(), max_threads);
}

/// Calls `body(offset, length)` for the blocks of an array.
template <class Body>
void for_each_block(const Context& context, std::size_t bytes, const Body& body) {
  const auto blocks = static_cast<Size>((bytes + tuning::block_bytes - 1) / tuning::block_bytes);
  context.for_each_task(blocks, static_cast<Size>(bytes), [&](Size block) {
    const std::size_t offset = static_cast<std::size_t>(block) * tuning::block_bytes;
    body(offset, (std::min)(tuning::block_bytes, bytes - offset));
  });
}

}  // namespace

Context::Context(const OmpOptions& options)
    : detail::Context(options.allocator),
      threads_(choose_threads(options.threads)),
      simd_(choose_simd(options.simd)) {}

std::string Context::description() const {
  return message(threads_, threads_ == 1 ? " OpenMP thread, " : " OpenMP threads, ",
                 simd_name(simd_));
}

// The operating system puts a page on the memory node of the thread that first writes to it.
void Context::place(void* data, std::size_t bytes) {
  if (bytes < tuning::min_parallel_bytes || threads_ == 1) return;
  constexpr std::size_t page = 4096;
  for_each_block(*this, bytes, [&](std::size_t offset, std::size_t length) {
    for (std::size_t at = 0; at < length; at += page) static_cast<char*>(data)[offset + at] = 0;
  });
}

void Context::transfer(Direction direction, const void* source, void* target, std::size_t bytes) {
  if (bytes < tuning::min_parallel_bytes) {
    return detail::Context::transfer(direction, source, target, bytes);
  }
  for_each_block(*this, bytes, [&](std::size_t offset, std::size_t length) {
    std::memcpy(static_cast<char*>(target) + offset, static_cast<const char*>(source) + offset,
                length);
  });
}

void Context::run_as_team(Size entries, Work work) {
  if (threads_ == 1 || !Team::suits(entries) || Team::led_here() != nullptr) return work();
  Team team;
#pragma omp parallel num_threads(threads_)
  team.take_part(omp_get_thread_num(), omp_get_num_threads(), work);
  team.rethrow();
}

/// SpMV's longer pieces count as the short ones that they hold.
static bool stealing_pays(int threads, Size count, Size entries) {
  const Size short_tasks = count >= tuning::enough_pieces ? entries / tuning::min_piece_length : 0;
  return (std::max)(count, short_tasks) >= threads * tuning::min_tasks_for_stealing;
}

// A team is the whole one or none: GNU's runtime ends and restarts threads when the size changes.
void Context::run_tasks(Size count, Size entries, Call call, const void* task) const {
  if (Team* team = Team::led_here(); team != nullptr && Team::is_worth(count, entries)) {
    team->run(count, call, task);
  } else if (threads_ == 1 || count < 2 || entries < tuning::min_parallel_entries) {
    for (Size k = 0; k < count; ++k) call(task, k);
  } else if (stealing_pays(threads_, count, entries)) {
    run_with_stealing(count, call, task);
  } else {
#pragma omp parallel for schedule(static) num_threads(threads_)
    for (Size k = 0; k < count; ++k) call(task, k);
  }
}

void Context::run_with_stealing(Size count, Call call, const void* task) const {
  struct alignas(64) Share {
    std::atomic<Size> taken = 0;
  };
  std::array<Share, 64> shares;  // beyond that, neighbouring threads have a share in common
  const int share_count = (std::min)(threads_, static_cast<int>(shares.size()));
#pragma omp parallel num_threads(threads_)
  {
    const int own = omp_get_thread_num() * share_count / threads_;
    for (int step = 0; step < share_count; ++step) {
      const int share = (own + step) % share_count;
      const Size begin = count * share / share_count;
      const Size end = count * (share + 1) / share_count;
      std::atomic<Size>& taken = shares[static_cast<std::size_t>(share)].taken;
      while (begin + taken.load(std::memory_order_relaxed) < end) {
        const Size k = begin + taken.fetch_add(1, std::memory_order_relaxed);
        if (k < end) call(task, k);
      }
    }
  }
}

}  // namespace detail::omp

Executor omp_executor(const OmpOptions& options) {
  using Backend = detail::omp::Context;
  return detail::make_executor(std::make_shared<Backend>(options),
                               detail::make_table<Backend>(detail::HostFamilies{}));
}

}  // namespace rowan
