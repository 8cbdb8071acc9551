#include "compute/io/output.hpp"

#include <algorithm>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>

#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/posix.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/disk_time.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 20;

std::string folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path().string() : ".";
}

std::string link_to(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

Error write_error(int code, const fs::path& target) {
  const std::string folder = folder_of(target);
  switch (code) {
    case ENOENT: return Error("cannot write it: there is no folder {}; create it first", folder);
    case ENOSPC:
    case EDQUOT: return Error("cannot write it: the disk is full; free space or save elsewhere");
    case ENOMEM: return Error("out of memory; close other files or programs");
    default: return Error("cannot write it in {}: {}; save elsewhere", folder, system_reason(code));
  }
}

}  // namespace

Output::Output(const fs::path& path, WriteOptions options)
    : options_(std::move(options)), name_(path.filename()), target_(path) {
  const DiskTime timed(options_.disk_ms);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    if (!S_ISREG(old.st_mode)) throw Error("this is a folder or a device; choose another name");
    // A rename would replace a protected file, and a link rather than the file that it names.
    if (access(path.c_str(), W_OK) != 0) {
      if (errno == EROFS) throw write_error(errno, path);
      throw Error("the file is read-only; choose another name");
    }
    std::error_code failed;
    if (fs::path real = fs::canonical(path, failed); !failed) target_ = std::move(real);
  }
  thread_local std::random_device random;
  temporary_ = target_.parent_path() / fmt::format(".warplight-{:08x}{:08x}", random(), random());
  // A file with no name leaves nothing behind if the process is killed. Not every file system has
  // them, and giving one a name takes /proc.
  file_ = Descriptor(open(folder_of(target_).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  is_nameless_ = file_ && access(link_to(file_).c_str(), F_OK) == 0;
  if (!is_nameless_)
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) throw write_error(errno, target_);
  if (exists) fchmod(file_.get(), old.st_mode & 0777);
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

bool Output::is_named(std::string_view ending) const { return lower_case(name_).ends_with(ending); }

void Output::each_slab(const Value& value, const TileSource::Visit& visit, int pass,
                       int passes) const {
  const Shape& shape = value.shape();
  const auto hand_on = [&](const Tile& tile, const ConstStorage& slab) {
    if (pass == 0 && options_.observe) options_.observe(slab);
    visit(tile, slab);
    if (failure_ != 0) throw write_error(failure_, target_);
  };
  // A clip's frames come in order by themselves, and the next is made while one is written.
  if (value.source() && is_clip(shape, value.facts())) {
    const auto report = [&](double part) { options_.monitor.report((pass + part) / passes); };
    return value.each_tile({options_.monitor.stop, report}, hand_on);
  }
  // Data in memory is cut only so that Esc is heard.
  const double most_bytes = value.source() ? slab_bytes(1e9) : 64e6;
  const Value data = value.source() ? value : Value(value.host().shared(shape));
  const std::vector<Tile> slabs = slabs_of(shape, most_bytes);
  const auto count = static_cast<double>(slabs.size());
  for (int i = 0; i < std::ssize(slabs); ++i) {
    const auto report = [&](double part) {
      options_.monitor.report((pass + (i + part) / count) / passes);
    };
    report(0);
    hand_on(slabs[i], data.part(slabs[i], {options_.monitor.stop, report}).host());
  }
}

void Output::write(const void* data, std::size_t count) noexcept {
  const auto* bytes = static_cast<const std::byte*>(data);
  std::vector<std::byte>& buffer = result_.bytes;
  try {
    if (!file_) {
      buffer.resize(std::max(buffer.size(), position_ + count));
      std::copy_n(bytes, count, buffer.data() + position_);
    } else {
      if (buffer.size() + count > kBufferBytes) flush();
      if (count > kBufferBytes) {
        write_through(bytes, count, position_);
      } else {
        buffer.insert(buffer.end(), bytes, bytes + count);
      }
    }
  } catch (const std::bad_alloc&) {
    failure_ = ENOMEM;
  }
  position_ += count;
  size_ = std::max(size_, position_);
}

void Output::write_by_descriptor(const std::function<void(int)>& fill) {
  if (file_) return fill(file_.get());
  const Descriptor memory = memory_file();
  fill(memory.get());
  write(contents_of(memory));
}

void Output::note(std::string text) {
  if (std::ranges::count(result_.notes, text) == 0) result_.notes.push_back(std::move(text));
}

void Output::seek(std::uint64_t position) noexcept {
  if (file_ && position != position_) flush();
  position_ = position;
}

void Output::flush() noexcept {
  write_through(result_.bytes.data(), result_.bytes.size(), position_ - result_.bytes.size());
  result_.bytes.clear();
}

void Output::write_through(const std::byte* data, std::size_t count,
                           std::uint64_t offset) noexcept {
  const DiskTime timed(options_.disk_ms);
  for (std::size_t done = 0; done < count && failure_ == 0;) {
    const ssize_t written =
        pwrite(file_.get(), data + done, count - done, static_cast<off_t>(offset + done));
    if (written > 0) {
      done += written;
    } else if (written == 0 || errno != EINTR) {
      failure_ = written == 0 ? ENOSPC : errno;
    }
  }
}

Encoded Output::commit() {
  if (file_) {
    flush();
    const DiskTime timed(options_.disk_ms);
    // Without the sync, a power cut could leave the new name on a file with no content yet.
    if (failure_ == 0 && fdatasync(file_.get()) != 0 && errno != EINVAL) failure_ = errno;
    if (failure_ == 0 && options_.before_naming) options_.before_naming(file_.get());
    if (failure_ == 0 && is_nameless_ &&
        linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) !=
            0)
      failure_ = errno;
    if (failure_ == 0 && rename(temporary_.c_str(), target_.c_str()) != 0) failure_ = errno;
  }
  if (failure_ != 0) throw write_error(failure_, target_);
  temporary_.clear();
  return std::move(result_);
}

}  // namespace warplight::io
