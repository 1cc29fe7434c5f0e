// Paths, pipes and the replacement of files.
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "test/io/files.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace rowan::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Output = FileTest;

constexpr const char* one_text = "%%MatrixMarket matrix array real general\n1 1\n7\n";

Dense<double> sevens(Size rows = 1) { return Dense<double>::filled(reference(), rows, 1, 7); }

TEST_F(Output, ReplacesAFileWithAUtf8NameAndLeavesNothingElse) {
  const std::string name = "\xc3\xa9 \xe8\xa1\x8c\xe5\x88\x97.mtx";
  write_matrix_market(file(std::string(500, 'x'), name), sevens());
  EXPECT_EQ(names(), Names{name});
  EXPECT_EQ(contents(path(name)), one_text);
  EXPECT_EQ(read_dense<double>(reference(), path(name)).data()[0], 7);
}

TEST_F(Output, NamesATargetThatCannotBeWritten) {
  EXPECT_TRUE(
      throws<FileError>([&] { write_matrix_market(path("absent/a"), sevens()); }, {"absent/a"}));
  EXPECT_TRUE(throws<FileError>([&] { write_matrix_market(path("."), sevens()); }, {"directory"}));
  EXPECT_TRUE(throws<FileError>([&] { write_matrix_market("", sevens()); }, {"empty"}));
  EXPECT_TRUE(
      throws<FileError>([&] { write_matrix_market(path() + '\0', sevens()); }, {"zero byte"}));
  EXPECT_EQ(names(), Names{});
}

#ifndef _WIN32

TEST_F(Output, KeepsTheOldFileWhenSpaceRunsOut) {
  file("old");
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit tight{100, before.rlim_max};
  // The small file fails when it is flushed, and the large one while threads are at work.
  for (const Size rows : {100, 300000}) {
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
    const auto refused =
        throws<FileError>([&] { write_matrix_market(path(), sevens(rows)); }, {"cannot write"});
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_TRUE(refused);
    EXPECT_EQ(contents(path()), "old");
    EXPECT_EQ(names(), Names{"a.mtx"});
  }
  std::signal(SIGXFSZ, handler);
}

TEST_F(Output, KeepsLinksAndPermissions) {
  const auto permissions = static_cast<fs::perms>(0660);
  fs::permissions(file("old"), permissions);
  fs::create_symlink("a.mtx", path("link"));
  fs::create_symlink("new.mtx", path("dangling"));
  fs::create_symlink("loop", path("loop"));
  write_matrix_market(path("link"), sevens());
  write_matrix_market(path("dangling"), sevens());
  EXPECT_THROW(write_matrix_market(path("loop"), sevens()), FileError);
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(contents(path()), one_text);
  EXPECT_EQ(contents(path("new.mtx")), one_text);
  EXPECT_EQ(fs::status(path()).permissions(), permissions);
}

TEST_F(Output, LeavesAReadOnlyFile) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any file";
  fs::permissions(file("old"), fs::perms::owner_read);
  EXPECT_THROW(write_matrix_market(path(), sevens()), FileError);
  EXPECT_EQ(contents(path()), "old");
}

TEST_F(Output, StreamsThroughAPipe) {
  ASSERT_EQ(mkfifo(path().c_str(), 0600), 0);
  std::thread writer([&] { write_matrix_market(path(), sevens(400000)); });
  const MatrixFile pipe(path());
  EXPECT_EQ(pipe.header().rows, 400000);
  EXPECT_TRUE(read_dense<double>(reference(), pipe).to_vector() == std::vector<double>(400000, 7));
  writer.join();
  EXPECT_TRUE(fs::is_fifo(path()));
}

TEST_F(Output, WritesToARedirectedDescriptorInPlace) {
  if (!fs::exists("/dev/fd")) GTEST_SKIP() << "there is no /dev/fd";
  const int descriptor = open(file("").c_str(), O_WRONLY);
  // As /dev/stdout is.
  fs::create_symlink("/dev/fd/" + std::to_string(descriptor), path("stdout"));
  EXPECT_EQ(write(descriptor, "<", 1), 1);
  write_matrix_market(path("stdout"), sevens());
  EXPECT_EQ(write(descriptor, ">", 1), 1);
  close(descriptor);
  EXPECT_EQ(contents(path()), std::string("<") + one_text + ">");
}

#endif

}  // namespace
}  // namespace rowan::test
