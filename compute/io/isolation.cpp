#include "compute/io/isolation.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace warplight::io {
namespace {

constexpr int kRefused = 3;  // The child's status when its last record is an error's message.

void limit(int resource, rlim_t most) {
  const rlimit limits{most, most};
  setrlimit(static_cast<decltype(RLIMIT_CPU)>(resource), &limits);
}

std::uint64_t mapped_bytes() {
  std::array<char, 32> pages{};
  const Descriptor status(open("/proc/self/statm", O_RDONLY));
  if (read(status.get(), pages.data(), pages.size() - 1) <= 0) return RLIM_INFINITY / 2;
  return std::strtoull(pages.data(), nullptr, 10) * getpagesize();
}

[[noreturn]] void serve(int pipe, std::uint64_t file_bytes, std::uint64_t room,
                        const std::function<void(const SendRecord&)>& work) {
  // A byte of the file may unpack to a thousand, which take a few microseconds.
  constexpr std::uint64_t kBytesPerSecond = 100'000;
  constexpr std::uint64_t kMostGrowth = 20'000;
  constexpr std::uint64_t kSpareBytes = std::uint64_t{128} << 20;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  limit(RLIMIT_CPU, 2 + file_bytes / kBytesPerSecond);
  limit(RLIMIT_AS, mapped_bytes() + kSpareBytes + std::min(file_bytes * kMostGrowth, 2 * room));
  for (const int fatal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) std::signal(fatal, SIG_DFL);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

  const SendRecord send = [to = fdopen(pipe, "w")](std::string_view record) {
    const std::uint64_t size = record.size();
    if (to == nullptr || fwrite(&size, sizeof size, 1, to) != 1 ||
        fwrite(record.data(), 1, size, to) != size || fflush(to) != 0)
      _exit(EXIT_FAILURE);
  };
  try {
    work(send);
  } catch (const Error& error) {
    send(error.what());
    _exit(kRefused);
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
  _exit(EXIT_SUCCESS);
}

/// Is stopped if the read ends first.
class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ > 0 && kill(id_, SIGKILL) == 0) wait();
  }

  /// Its exit status, or -1 after a signal.
  int wait() {
    int status = -1;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t id_;
};

/// False if the pipe ends first.
bool receive(int pipe, void* to, std::size_t size, Input& input) {
  constexpr int kPatienceMs = 50;
  for (std::size_t done = 0; done < size;) {
    input.progress(static_cast<double>(done) / static_cast<double>(size));
    pollfd waiting{.fd = pipe, .events = POLLIN};
    if (poll(&waiting, 1, kPatienceMs) <= 0) continue;
    const ssize_t count = read(pipe, static_cast<char*>(to) + done, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

}  // namespace

std::vector<std::string> read_in_isolation(Input& input, std::string_view format,
                                           const std::function<void(const SendRecord&)>& work,
                                           std::uint64_t other_bytes) {
  std::size_t room = most_streamed_bytes();
  std::array<int, 2> ends{-1, -1};
  const bool has_pipe = pipe2(ends.data(), O_CLOEXEC) == 0;
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const pid_t id = has_pipe ? fork() : -1;
  if (id < 0) throw Error("cannot start a process to read it: {}", std::strerror(errno));
  if (id == 0) serve(to_parent.get(), input.size() + other_bytes, room, work);
  Child child(id);
  to_parent = Descriptor();

  std::vector<std::string> records;
  for (std::uint64_t size = 0; receive(from_child.get(), &size, sizeof size, input); room -= size) {
    if (size > room) throw overstated_error();
    if (!receive(from_child.get(), records.emplace_back(size, '\0').data(), size, input)) break;
  }
  const int status = child.wait();
  if (status == kRefused && !records.empty()) throw Error("{}", records.back());
  if (status != EXIT_SUCCESS) throw damaged_error(format, "its reader crashed or never ended");
  return records;
}

}  // namespace warplight::io
