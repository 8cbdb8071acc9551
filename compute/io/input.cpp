#include "compute/io/input.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include <fcntl.h>
#include <sys/stat.h>

#include "compute/core/limits.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/posix.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/disk_time.hpp"
#include "compute/io/text/encoding.hpp"

namespace warplight::io {
namespace {

constexpr std::size_t kHeadBytes = 4096;
constexpr std::size_t kBlockBytes = std::size_t{4} << 20;

std::int64_t modified_ns(const struct stat& status) {
  return status.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

// A pipe has no size and cannot be read twice.
std::string drain(const Descriptor& pipe, std::size_t most_bytes, Input& input) {
  fcntl(pipe.get(), F_SETFL, 0);
  std::string bytes;
  std::vector<char> block(std::size_t{1} << 16);
  while (true) {
    input.progress(0);
    const ssize_t count = ::read(pipe.get(), block.data(), block.size());
    if (count == 0) return bytes;
    if (count > 0) {
      if (bytes.size() + count > most_bytes) {
        throw Error(
            "the pipe goes on past {}, which is all that is held in memory; save it to a file "
            "first",
            bytes_text(static_cast<double>(most_bytes)));
      }
      bytes.append(block.data(), count);
    } else if (errno != EINTR) {
      throw Error("cannot read it: {}", system_reason(errno));
    }
  }
}

}  // namespace

Error truncated_error() {
  return Error("the file is truncated; copy it again, or wait until it is completely written");
}

Error overstated_error() {
  return Error(
      "the file is truncated, or its header claims far more than it can hold; get a fresh copy of "
      "it");
}

std::size_t most_streamed_bytes() {
  // Growing a buffer needs twice the room for a moment, and the parsed value needs some too.
  return std::min<std::size_t>(host_memory_bytes() / 3, limits::kMaxFileBytes);
}

Error damaged_error(std::string_view format, std::string_view detail) {
  return Error("the {} data is damaged ({}); get a fresh copy of the file", format, detail);
}

Input::Input(std::string name, ReadOptions options)
    : name_(std::move(name)), options_(std::move(options)) {}

std::shared_ptr<Input> Input::twin() const {
  auto other = std::make_shared<Input>(*this);
  other->options_.stop = {};
  other->options_.progress = nullptr;
  other->options_.gpu = nullptr;
  other->options_.disk_ms = nullptr;
  return other;
}

void Input::require_unchanged() const {
  struct stat status {};
  if (file_ && fstat(file_->get(), &status) == 0 && modified_ns(status) != modified_ns_)
    throw Error("the file has changed while it was being read; open it again");
}

void Input::open(const std::filesystem::path& path, std::size_t most_piped_bytes) {
  const DiskTime timed(options_.disk_ms);
  // Without O_NONBLOCK, opening a pipe that nobody writes to would wait for ever.
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) {
    if (errno != ENOENT) throw Error("cannot open it: {}", system_reason(errno));
    throw Error("no such file in {}; check the name and the folder",
                path.has_parent_path() ? path.parent_path().string() : "the current folder");
  }
  if (S_ISDIR(status.st_mode)) throw Error("this is a folder; choose a file inside it");
  if (S_ISFIFO(status.st_mode)) return replace(drain(file, most_piped_bytes, *this));
  if (!S_ISREG(status.st_mode)) throw Error("this is a device; choose an ordinary file");
  if (static_cast<std::uint64_t>(status.st_size) > limits::kMaxFileBytes) {
    throw Error("the file is too large: the limit is {} GiB; split it",
                limits::kMaxFileBytes >> 30);
  }
  path_ = path;
  file_ = std::make_shared<const Descriptor>(std::move(file));
  modified_ns_ = modified_ns(status);
  size_ = status.st_size;
}

std::shared_ptr<const Descriptor> Input::as_file() const {
  return file_ ? file_ : std::make_shared<const Descriptor>(memory_file(std::string(bytes_)));
}

void Input::borrow(std::string_view bytes) {
  file_.reset();
  bytes_ = bytes;
  size_ = bytes.size();
}

void Input::replace(std::string bytes) {
  owned_ = std::make_shared<const std::string>(std::move(bytes));
  loaded_.reset();
  path_.clear();
  borrow(*owned_);
}

std::size_t Input::read_some(std::uint64_t offset, void* to, std::size_t count) const noexcept {
  if (offset >= size_) return 0;
  count = std::min<std::uint64_t>(count, size_ - offset);
  if (!file_) return bytes_.copy(static_cast<char*>(to), count, offset);
  const DiskTime timed(options_.disk_ms);
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got = pread(file_->get(), static_cast<char*>(to) + done, count - done,
                              static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) break;
    done += got;
  }
  return done;
}

void Input::read(std::uint64_t offset, void* to, std::size_t count) const {
  errno = 0;
  if (read_some(offset, to, count) == count) return;
  if (errno != 0) throw Error("cannot read it: {}", system_reason(errno));
  throw truncated_error();
}

std::string Input::read(std::uint64_t offset, std::size_t count) const {
  if (offset > size_ || count > size_ - offset) throw truncated_error();
  std::string bytes(count, '\0');
  read(offset, bytes.data(), count);
  return bytes;
}

std::string Input::head() const { return read(0, std::min<std::uint64_t>(size_, kHeadBytes)); }

std::string_view Input::all() {
  if (!file_) return bytes_;
  loaded_ = allocate_host(size_);
  begin_share(0.15);
  in_parallel(*this, divide_up<std::size_t>(size_, kBlockBytes), [&](std::size_t block) {
    const std::size_t offset = block * kBlockBytes;
    read(offset, loaded_->data + offset, std::min(kBlockBytes, size_ - offset));
  });
  begin_share(1);
  borrow({reinterpret_cast<const char*>(loaded_->data), size_});
  return bytes_;
}

std::string_view Input::text() {
  if (auto converted = converted_text(all())) replace(*std::move(converted));
  return without_marks(bytes_);
}

std::pair<std::string_view, std::shared_ptr<const void>> Input::lasting_text() {
  if (!file_ && !loaded_ && !owned_) replace(std::string(bytes_));
  const std::string_view whole = text();
  if (loaded_) return {whole, loaded_};
  return {whole, owned_};
}

std::int64_t Input::line_of(const char* where) const {
  return 1 + std::count(bytes_.data(), where, '\n');
}

void Input::progress(double fraction) {
  if (options_.stop.stop_requested()) throw Cancelled();
  done_ = std::max(done_, stage_from_ + fraction * (stage_to_ - stage_from_));
  // Readers report every row, which is far more often than anyone can draw.
  if (options_.progress && done_ > reported_ && (done_ >= reported_ + 0.005 || done_ >= 1)) {
    reported_ = done_;
    options_.progress(std::min(done_, 1.0));
  }
}

void Input::begin_stage(double from, double to) {
  stage_from_ = from;
  stage_to_ = to;
}

void Input::note(std::string text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(std::move(text));
}

void in_parallel(Input& input, std::size_t count, const std::function<void(std::size_t)>& work) {
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
#pragma omp parallel if (count > 1)
  for (std::size_t index = next++; index < count; index = next++) {
    try {
      work(index);
      const double fraction = static_cast<double>(++finished) / static_cast<double>(count);
      if (std::this_thread::get_id() == caller) input.progress(fraction);
    } catch (...) {
      failures[index] = std::current_exception();
      next = count;  // Every lower index has been taken already, and still runs to its end.
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  input.progress(1);
}

}  // namespace warplight::io
