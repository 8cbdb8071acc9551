// Saving on a machine that misbehaves. Each test damages a process of its own.

#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <omp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "compute/core/memory/host_memory.hpp"
#include "tests/app/cli/command_line.hpp"

namespace warplight::testing {
namespace {

/// Gives this process mounts of its own, if the system allows that.
bool make_private_mounts() {
  const std::string user = "0 " + std::to_string(getuid()) + " 1";
  const std::string group = "0 " + std::to_string(getgid()) + " 1";
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
  std::ofstream("/proc/self/setgroups") << "deny";
  std::ofstream("/proc/self/uid_map") << user;
  std::ofstream("/proc/self/gid_map") << group;
  return mount("tmpfs", "disk", "tmpfs", 0, "size=64k") == 0;
}

class Saving : public CommandLine {
 protected:
  struct Ending {
    int status = 0;  ///< As waitpid gives it.
    std::string report;
  };

  Ending in_a_child(const std::function<std::string()>& work) {
    const pid_t child = fork();
    if (child == 0) {
      omp_set_num_threads(1);  // The other threads were left behind.
      folder.write("report", work());
      std::_Exit(0);
    }
    Ending ending;
    waitpid(child, &ending.status, 0);
    if (std::filesystem::exists("report")) ending.report = contents_of("report");
    return ending;
  }

  /// Tries to replace a file on a small disk, after `harm`, and tells what came of it.
  std::string replace_after(const std::function<void()>& harm) {
    std::filesystem::create_directory("disk");
    const auto work = [&]() -> std::string {
      if (!make_private_mounts()) return "no mounts";
      folder.write("disk/old.npy", "old");
      harm();
      const Answer answer = call(writing);
      return fmt::format("{}status {}, {} file, which holds {}", answer.messages, answer.status,
                         files_in("disk"), contents_of("disk/old.npy"));
    };
    return in_a_child(work).report;
  }

  static std::ptrdiff_t files_in(const char* name) {
    return std::distance(std::filesystem::directory_iterator(name), {});
  }

  inline static const std::vector<std::string> writing = {
      "run", "--device", "cpu", "--op", "identity:size=40", "-o", "disk/old.npy"};
};

TEST_F(Saving, OnAFullDiskKeepsTheOldFile) {
  const std::string report = replace_after([] { mount("", "disk", "", MS_REMOUNT, "size=4k"); });
  if (report == "no mounts") GTEST_SKIP() << "this system lets no test mount a disk";
  EXPECT_THAT(report, AllOf(HasSubstr("old.npy: cannot write it: the disk is full"),
                            HasSubstr("status 1, 1 file, which holds old")));
}

TEST_F(Saving, InAReadOnlyFolderKeepsTheOldFile) {
  const std::string report =
      replace_after([] { mount("", "disk", "", MS_REMOUNT | MS_RDONLY, nullptr); });
  if (report == "no mounts") GTEST_SKIP() << "this system lets no test mount a disk";
  EXPECT_THAT(report, AllOf(HasSubstr("read-only file system; save elsewhere"),
                            HasSubstr("status 1, 1 file, which holds old")));
}

TEST_F(Saving, AKillInTheMiddleKeepsTheOldFile) {
  std::filesystem::create_directory("disk");
  folder.write("disk/old.npy", "old");
  const Ending ending = in_a_child([] {
    // The kernel sends this signal once the first thousand bytes are written.
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    const rlimit most{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &most);
    return call(writing).messages;
  });
  ASSERT_TRUE(WIFSIGNALED(ending.status)) << ending.report;
  EXPECT_EQ(WTERMSIG(ending.status), SIGKILL);
  EXPECT_EQ(contents_of("disk/old.npy"), "old");
  const int nameless = open("disk", O_WRONLY | O_TMPFILE, 0600);
  EXPECT_EQ(files_in("disk"), nameless >= 0 ? 1 : 2);
  close(nameless);
}

TEST_F(Saving, WithoutTheMemoryForTheResultKeepsTheOldFile) {
  folder.write("old.npy", "old");
  const std::size_t usual = host_memory_budget();
  set_host_memory_budget(200'000'000);
  const Answer answer =
      call({"run", "--device", "cpu", "--op", "identity:size=20000", "-o", "old.npy"});
  set_host_memory_budget(usual);
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.messages,
              AllOf(HasSubstr("identity: out of memory"), HasSubstr("WARPLIGHT_HOST_MEMORY_MB")));
  EXPECT_EQ(contents_of("old.npy"), "old");
}

}  // namespace
}  // namespace warplight::testing
