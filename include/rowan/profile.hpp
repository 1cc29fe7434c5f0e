// Watching a solve: its residuals, and where its time goes.
#pragma once

#include <string>
#include <vector>

#include "rowan/executor.hpp"
#include "rowan/krylov.hpp"
#include "rowan/lifetime.hpp"
#include "rowan/types.hpp"

namespace rowan {

namespace detail {
struct HistoryRecord;
class ProfileRecord;
}  // namespace detail

/// A reference-counted handle to a record of residuals. It converts to a `Callback`, as in
/// `Cg{.callback = history}`, and its copies share the record.
class History {
 public:
  ROWAN_API History();

  /// Adds a point, and lets the solve go on.
  ROWAN_API bool operator()(const Progress& progress) const;

  /// The points so far, in order. A later solve adds its own, and counts from the start again.
  ROWAN_API std::vector<Progress> points() const;

  ROWAN_API void clear();

 private:
  detail::Shared<detail::HistoryRecord> impl_;
};

/// One row of a profile.
struct KernelTime {
  /// Such as "cg::Update<double>". It is for people, and may change.
  std::string name{};
  Size calls = 0;
  /// Of all calls together, without the kernels that they launched in turn.
  double seconds = 0;
};

/// A reference-counted handle to the time that each kernel takes. Threads may share it.
class Profile {
 public:
  ROWAN_API explicit Profile(const Executor& exec);

  /// An executor with the memory, stream and kernels of `exec`, which times each kernel and waits
  /// for it. A solver runs on its matrix's executor, so set it up with `A.on(profile.executor())`.
  ROWAN_API const Executor& executor() const;

  /// The kernels that have run, the one with the most seconds first.
  ROWAN_API std::vector<KernelTime> kernels() const;

  /// The same as lines of text, with a total. Its form may change.
  ROWAN_API std::string table() const;

  /// Starts again from nothing, for example between a set-up and a solve.
  ROWAN_API void clear();

 private:
  detail::Shared<detail::ProfileRecord> impl_;
  Executor exec_;
};

}  // namespace rowan
