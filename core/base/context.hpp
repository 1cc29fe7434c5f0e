// The part of an executor that a backend provides: memory, copies and the order of work.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "rowan/executor.hpp"

namespace rowan::detail {

/// Executors in equal spaces can use each other's pointers.
struct MemorySpace {
  std::string_view kind = "host";
  int device = 0;

  bool is_host() const { return kind == "host"; }
  bool operator==(const MemorySpace&) const = default;
};

enum class Direction { within, to_host, from_host };

/// A reference to a function without arguments. Unlike std::function, it never allocates.
class Work {
 public:
  template <class Body>
  explicit Work(const Body* body)
      : call_([](const void* data) { (*static_cast<const Body*>(data))(); }), body_(body) {}

  void operator()() const { call_(body_); }

 private:
  void (*call_)(const void* body);
  const void* body_;
};

/// Numbered recordings of queued work, each of which replays for the price of one launch.
class ROWAN_VISIBLE Recorder {
 public:
  Recorder() = default;
  virtual ~Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Records what `work` queues from this thread, and runs none of it. False if that cannot be
  /// done.
  virtual bool record(Size slot, Work work) = 0;

  virtual void replay(Size slot) = 0;
};

/// The defaults are those of a backend in host memory whose kernels finish before they return.
class ROWAN_VISIBLE Context : public std::enable_shared_from_this<Context> {
 public:
  class Scratch;

  /// The blocks that Scratch lends. They stay until the pool goes: a graph may still refer to one.
  class Pool {
   public:
    explicit Pool(Context& context) : context_(context) {}
    ROWAN_API ~Pool();
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

   private:
    friend class Scratch;
    struct Block {
      void* data;
      std::size_t bytes;
      bool lent;
    };

    Context& context_;
    std::mutex mutex_;
    std::vector<Block> blocks_;
  };

  /// While it lives, this thread's work on the context goes to another stream, and borrows from
  /// another pool: a replay may fall in the middle of any other thread's loan.
  class Detour {
   public:
    ROWAN_API Detour(const Context& context, Stream stream, Pool& pool);
    ROWAN_API ~Detour();
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;

    /// Whether this thread is on one, for any context. They do not nest.
    ROWAN_API static bool taken();
  };

  /// Temporary memory on loan from a context. The next loan may get the same bytes as soon as this
  /// one ends, which is safe because both users' work is queued on one stream.
  class Scratch {
   public:
    ROWAN_API Scratch(Context& context, std::size_t bytes);
    ROWAN_API ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    template <class T>
    T* as() const {
      return static_cast<T*>(data_);
    }

   private:
    Pool& pool_;
    std::size_t block_ = 0;
    void* data_ = nullptr;
  };

  /// An empty allocator stands for the host's. Throws ArgumentError for half an allocator.
  ROWAN_API explicit Context(Allocator allocator = {}, MemorySpace space = {},
                             Stream stream = nullptr);
  ROWAN_API virtual ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  virtual std::string name() const = 0;
  virtual std::string description() const = 0;

  const MemorySpace& space() const { return space_; }
  ROWAN_API Stream stream() const;

  /// Memory that keeps this context alive; null for no bytes. Throws AllocationError.
  ROWAN_API std::shared_ptr<void> allocate(std::size_t bytes);

  /// Host memory that copies to and from the space are fastest with. Throws AllocationError.
  ROWAN_API virtual std::shared_ptr<void> allocate_staging(std::size_t bytes);

  /// Memory of the space that another process can be given access to. Throws AllocationError.
  virtual std::shared_ptr<void> allocate_exportable(std::size_t bytes) { return allocate(bytes); }

  /// The bytes that the memory space has in all, used or not.
  ROWAN_API virtual Size capacity() const;

  /// Puts the pages of a new array near the threads that will work on them.
  virtual void place(void* /*data*/, std::size_t /*bytes*/) {}

  /// A copy within the space is queued. The host's side of any other is free on return.
  ROWAN_API void copy(Direction direction, const void* source, void* target, std::size_t bytes);

  /// The bytes copied from a device to the host so far. Tests use it to show that work stays there.
  Size bytes_to_host() const { return bytes_to_host_; }

  virtual void synchronize() {}

  /// Orders this context's later work after what `other`, in the same space, has queued.
  virtual void wait_for(Context& /*other*/) {}

  /// Throws MemorySpaceError if it can tell that kernels could not use the pointer.
  virtual void check_reachable(const void* /*data*/) const {}

  /// Null where launches cost too little to be worth recording. It must not outlive the context.
  virtual std::unique_ptr<Recorder> make_recorder(Size /*slots*/) { return nullptr; }

  /// Whether work that is queued now is being recorded, by the caller or a Recorder, and not run.
  virtual bool is_recording() const { return false; }

  /// Runs `work`, a long series of the library's own kernels, of up to `entries` entries each. A
  /// backend may keep its threads together for it. The results are the same either way.
  virtual void run_as_team(Size /*entries*/, Work work) { work(); }

 protected:
  ROWAN_API virtual void transfer(Direction direction, const void* source, void* target,
                                  std::size_t bytes);

 private:
  void* allocate_raw(std::size_t bytes);

  Allocator allocator_;
  MemorySpace space_;
  Stream stream_;
  std::atomic<Size> bytes_to_host_ = 0;
  Pool pool_{*this};
};

}  // namespace rowan::detail
