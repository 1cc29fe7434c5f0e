#include "core/io/input.hpp"

#include "core/io/gzip.hpp"
#include "core/io/system.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

class FileInput : public Input {
 public:
  explicit FileInput(const std::string& path) : Input(path) {
    const std::filesystem::path native = native_path(path);
    std::error_code error;
    if (std::filesystem::is_directory(native, error)) {
      throw FileError(path, 0, "this is a directory, not a file");
    }
    file_ = open_file(native, "rb");
    if (!file_) throw_errno(path, "cannot open the file");
    // Files that the system makes up as they are read report a size of 0.
    const auto bytes = std::filesystem::file_size(native, error);
    if (!error && bytes > 0) size_ = static_cast<Size>(bytes);
  }

  std::optional<Size> size() const override { return size_; }

 private:
  std::size_t produce(char* target, std::size_t count) override {
    // A terminal would go on after its end of file.
    if (std::feof(file_.get()) != 0) return 0;
    const std::size_t got = std::fread(target, 1, count, file_.get());
    if (std::ferror(file_.get()) != 0) throw_errno(path(), "cannot read the file");
    return got;
  }

  File file_;
  std::optional<Size> size_;
};

}  // namespace

std::size_t Input::read(char* target, std::size_t count) {
  const std::size_t ready = peeked_.copy(target, count);
  peeked_.erase(0, ready);
  return ready == count ? count : ready + produce(target + ready, count - ready);
}

std::string_view Input::peek(std::size_t count) {
  if (const std::size_t ready = peeked_.size(); ready < count) {
    peeked_.resize(count);
    peeked_.resize(ready + produce(peeked_.data() + ready, count - ready));
  }
  return std::string_view(peeked_).substr(0, count);
}

std::unique_ptr<Input> open_input(const std::string& path) {
  std::unique_ptr<Input> input = std::make_unique<FileInput>(path);
  if (input->peek(gzip_magic.size()) == gzip_magic) return gunzip(std::move(input));
  return input;
}

}  // namespace rowan::detail
