// The CUDA backend's context: one device and one stream.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "core/base/context.hpp"

namespace rowan::detail::cuda {

class Context final : public detail::Context {
 public:
  /// `options.device` is a device that exists.
  explicit Context(const CudaOptions& options);

  std::string name() const override { return "cuda"; }
  std::string description() const override;
  std::shared_ptr<void> allocate_staging(std::size_t bytes) override;
  std::shared_ptr<void> allocate_exportable(std::size_t bytes) override;
  Size capacity() const override;
  void synchronize() override;
  void wait_for(detail::Context& other) override;
  void check_reachable(const void* data) const override;
  std::unique_ptr<Recorder> make_recorder(Size slots) override;
  bool is_recording() const override;

  int device() const { return space().device; }
  int multiprocessors() const { return multiprocessors_; }

  /// Counts the blocks of a kernel as they finish. It is 0 between kernels.
  unsigned* block_counter() const { return counter_.as<unsigned>(); }

 private:
  void transfer(Direction direction, const void* source, void* target, std::size_t bytes) override;

  int multiprocessors_;
  Scratch counter_;
};

}  // namespace rowan::detail::cuda
