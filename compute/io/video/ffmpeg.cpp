#include "compute/io/video/ffmpeg.hpp"

#include <csignal>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "compute/core/posix.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::io {

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words Container::as_input() const {
  return {"-protocol_whitelist", "file", "-f", demuxer, "-i", "file:/dev/fd/3"};
}

// Unlike a pipe, a socket can be written to without the risk of a signal.
Channel::Channel(Descriptor& theirs) {
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = opened(ends[0]);
  theirs = Descriptor(ends[1]);
  constexpr int kBufferBytes = 4 << 20;
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof(int));
}

void Channel::wait_for(short event, const Monitor& monitor) const {
  constexpr int kPatienceMs = 50;
  pollfd watched{socket_.get(), event};
  do {
    if (monitor.stop.stop_requested()) throw Cancelled();
  } while (poll(&watched, 1, kPatienceMs) <= 0);
}

std::size_t Channel::read_some(void* to, std::size_t count, const Monitor& monitor) const {
  while (true) {
    const ssize_t got = recv(socket_.get(), to, count, MSG_DONTWAIT);
    if (got >= 0 || errno != EAGAIN) return std::max<ssize_t>(got, 0);
    wait_for(POLLIN, monitor);
  }
}

bool Channel::read(void* to, std::size_t count, const Monitor& monitor) {
  for (std::size_t done = 0; done < count;) {
    const std::size_t got = read_some(static_cast<char*>(to) + done, count - done, monitor);
    if (got == 0) return false;
    done += got;
  }
  return true;
}

std::optional<std::string> Channel::read_line(const Monitor& monitor) {
  if (monitor.stop.stop_requested()) throw Cancelled();
  std::size_t end = 0;
  while ((end = lines_.find('\n')) == std::string::npos) {
    std::array<char, 4096> piece{};
    const std::size_t got = read_some(piece.data(), piece.size(), monitor);
    if (got == 0) return std::nullopt;
    lines_.append(piece.data(), got);
  }
  std::string line = lines_.substr(0, end);
  lines_.erase(0, end + 1);
  return line;
}

bool Channel::write(const void* from, std::size_t count, const Monitor& monitor) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t sent = send(socket_.get(), static_cast<const char*>(from) + done, count - done,
                              MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN) return false;
    if (sent < 0) wait_for(POLLOUT, monitor);
    done += std::max<ssize_t>(sent, 0);
  }
  return true;
}

Ffmpeg::Ffmpeg(const char* program, const Words& arguments, const Connections& connections)
    : log_(memory_file()) {
  fcntl(log_.get(), F_SETFL, O_APPEND);  // The child shares its position with whoever reads it.
  const Descriptor nothing = opened(open("/dev/null", O_RDWR | O_CLOEXEC));
  std::array descriptors = {connections.input, connections.output, log_.get(),
                            connections.container, connections.other};
  for (int& descriptor : descriptors) descriptor = descriptor < 0 ? nothing.get() : descriptor;
  try {
    // In a group of its own it does not hear Ctrl+C, at which it would finish a cut file.
    process_ = spawn(Words{program, "-v", "error"} + arguments, descriptors,
                     {.leads_a_group = true, .variables = {"AV_LOG_FORCE_NOCOLOR=1"}});
  } catch (const Error& error) {
    throw Error("video needs ffmpeg, and {}; install it with: sudo apt install ffmpeg",
                error.what());
  }
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  reap(process_);
}

std::string Ffmpeg::log() const { return contents_of(log_); }

Ffmpeg::Ending Ffmpeg::finish(const Monitor& monitor) {
  int status = 0;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    if (monitor.stop.stop_requested()) throw Cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  process_ = 0;
  return {status == 0, log() + (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "")};
}

std::string Ffmpeg::Ending::reason() const {
  constexpr std::size_t kLongest = 200;
  std::string line = log.substr(0, log.find('\n'));
  if (line.starts_with('[') || line.starts_with("file:"))
    line.erase(0, line.find(line.starts_with('[') ? "] " : ": ") + 2);
  return line.empty() ? "ffmpeg gives no reason"
                      : printable(trimmed(line, " .").substr(0, kLongest));
}

}  // namespace warplight::io
