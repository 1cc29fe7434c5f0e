#include "core/io/output.hpp"

#include <cerrno>
#include <charconv>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace rowan::detail {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

File stream_of(int descriptor) {
  return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"));
}

File create_like(const fs::path& path, const fs::path& /*model*/) {
  return stream_of(_wsopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _SH_DENYNO,
                           _S_IREAD | _S_IWRITE));
}

std::optional<File> open_descriptor(const fs::path& /*path*/) { return std::nullopt; }
bool is_writable(const fs::path& path) { return _waccess(path.c_str(), 2) == 0; }
bool synchronize(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

File stream_of(int descriptor) {
  if (descriptor < 0) return nullptr;
  File file(fdopen(descriptor, "wb"));
  if (!file) close(descriptor);
  return file;
}

/// A new file, with the permissions and, where allowed, the owner of `model`, if that exists.
File create_like(const fs::path& path, const fs::path& model) {
  struct stat old{};
  const bool exists = stat(model.c_str(), &old) == 0;
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor >= 0 && exists) {
    // Only root can give a file away, and some file systems have no permissions: no error.
    [[maybe_unused]] const bool owned = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                        fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(descriptor, mode);
  }
  return stream_of(descriptor);
}

/// A stream on descriptor N, if `path` is /dev/fd/N. To open that name would truncate a file that
/// the shell has redirected to, and would write at a position of its own.
std::optional<File> open_descriptor(const fs::path& path) {
  std::error_code error;
  const fs::path descriptors = fs::canonical("/dev/fd", error);
  if (error || fs::canonical(path.parent_path(), error) != descriptors) return std::nullopt;
  const std::string name = path.filename().string();
  int descriptor = -1;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data(), end, descriptor).ptr != end) return std::nullopt;
  if (descriptor == STDOUT_FILENO) std::fflush(stdout);
  return stream_of(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

bool is_writable(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

// Some file systems do not offer it, which is no failure to write.
bool synchronize(std::FILE* file) {
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

#endif

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(native_path(path_)) {
  constexpr int most_links = 40;
  std::error_code error;
  std::optional<File> direct = open_descriptor(target_);
  for (int links = 0; !direct && fs::is_symlink(target_, error); ++links) {
    target_ = target_.parent_path() / fs::read_symlink(target_, error);
    if (error || links == most_links) throw FileError(path_, 0, "cannot follow the symbolic link");
    direct = open_descriptor(target_);
  }

  const fs::file_status status = fs::status(target_, error);
  if (fs::is_directory(status)) throw FileError(path_, 0, "this is a directory, not a file");
  if (!direct && fs::exists(status) && !fs::is_regular_file(status)) {
    direct = open_file(target_, "wb");
  }
  if (direct) {
    file_ = std::move(*direct);
    if (!file_) throw_errno(path_, "cannot open the file for writing");
    return;
  }
  // A rename would pass over the protection of a read-only file.
  if (fs::exists(status) && !is_writable(target_)) throw_errno(path_, "cannot replace the file");
  open_temporary();
}

void OutputFile::open_temporary() {
  std::random_device random;
  // The name is not made from the target's, which may be as long as a name can be.
  const fs::path name = target_.parent_path() / message(".rowan-", random(), "-", random(), ".tmp");
  file_ = create_like(name, target_);
  if (!file_) throw_errno(path_, "cannot create a file in this directory");
  temporary_ = name;
}

OutputFile::~OutputFile() {
  file_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw_errno(path_, "cannot write the file");
  }
}

void OutputFile::commit() {
  // The data reach the disk before the name does, or a crash could leave an empty file.
  if (std::fflush(file_.get()) != 0 || (!temporary_.empty() && !synchronize(file_.get())) ||
      std::fclose(file_.release()) != 0) {
    throw_errno(path_, "cannot write the file");
  }
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) throw FileError(path_, 0, message("cannot replace the file: ", error.message()));
  temporary_.clear();
}

}  // namespace rowan::detail
