#pragma once

#include <string_view>

#include "compute/core/error.hpp"
#include "compute/core/handles.hpp"
#include "compute/io/io.hpp"

namespace warplight::io {

/// A fault at a place in Input::text(). Its line is counted only if it reaches the user.
class LineError : public Error {
 public:
  template <class... Args>
  LineError(const char* where, fmt::format_string<Args...> format, Args&&... args)
      : Error(format, std::forward<Args>(args)...), where_(where) {}

  const char* where() const { return where_; }

 private:
  const char* where_;
};

/// The file ends before its content does.
Error truncated_error();

/// Even compressed, the content that a header describes cannot fit in the file.
Error overstated_error();

/// The most that is held in memory of data whose size shows only at its end.
std::size_t most_streamed_bytes();

/// A decoder gave up for the reason `detail`.
Error damaged_error(std::string_view format, std::string_view detail);

/// The whole numbers that an image file stores, where they need not fill the value's type.
struct StoredIntegers {
  int bits = 0;
  bool is_signed = false;
  double most = 0;  ///< The greatest that the file could hold.
};

/// One read in progress: the bytes, what the caller asked for, and what the caller will be told.
/// Files are read and never mapped, because touching the map of a file that has shrunk is fatal.
class Input {
 public:
  Input(std::string name, ReadOptions options);

  /// Reads the same content on another thread or later, and reports to nobody.
  std::shared_ptr<Input> twin() const;
  /// Whether a twin can still read once this and its caller's bytes are gone.
  bool is_lasting() const { return file_ != nullptr; }
  /// Throws if the file has been written to since it was opened.
  void require_unchanged() const;

  /// A pipe is read to its end at once, which must come within `most_piped_bytes`.
  void open(const std::filesystem::path& path,
            std::size_t most_piped_bytes = most_streamed_bytes());
  /// The content is `bytes` from now on. The caller keeps them alive.
  void borrow(std::string_view bytes);
  /// The content is `bytes` from now on, such as those of the file once it is decompressed.
  void replace(std::string bytes);

  const std::string& name() const { return name_; }
  const ReadOptions& options() const { return options_; }
  /// Empty unless the content is that of a file.
  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }
  /// The content as an open file, for a child process.
  std::shared_ptr<const Descriptor> as_file() const;

  /// Returns how many bytes there were. Any thread may call it, and so may a C library.
  std::size_t read_some(std::uint64_t offset, void* to, std::size_t count) const noexcept;
  /// Throws unless all the bytes are there.
  void read(std::uint64_t offset, void* to, std::size_t count) const;
  std::string read(std::uint64_t offset, std::size_t count) const;

  /// Enough of the beginning to recognise a format.
  std::string head() const;
  /// The whole content, in memory.
  std::string_view all();
  /// The whole content as UTF-8 with no byte-order mark, and lines that end in LF or CRLF.
  std::string_view text();
  /// The same, with what keeps it in memory once this is gone.
  std::pair<std::string_view, std::shared_ptr<const void>> lasting_text();
  /// The line of a place in text(), from 1.
  std::int64_t line_of(const char* where) const;

  /// Reports the fraction done of the current stage, and throws Cancelled if the caller asks.
  void progress(double fraction);
  /// Makes later fractions refer to this part of the whole read.
  void begin_stage(double from, double to);
  /// Makes later fractions refer to this share of what is left of the whole read.
  void begin_share(double share) { begin_stage(done_, done_ + share * (1 - done_)); }

  /// Tells the user something, once.
  void note(std::string text);
  const std::vector<std::string>& notes() const { return notes_; }
  void set_variables(std::vector<std::string> names) { variables_ = std::move(names); }
  const std::vector<std::string>& variables() const { return variables_; }
  /// Says that the file's own tags gave the value's role, so that nobody need guess it.
  void state_role() { role_is_stated_ = true; }
  bool role_is_stated() const { return role_is_stated_; }
  void set_stored_integers(const StoredIntegers& integers) { stored_integers_ = integers; }
  const std::optional<StoredIntegers>& stored_integers() const { return stored_integers_; }

 private:
  std::string name_;
  ReadOptions options_;
  std::filesystem::path path_;
  std::shared_ptr<const Descriptor> file_;
  std::int64_t modified_ns_ = 0;
  std::uint64_t size_ = 0;
  std::string_view bytes_;  // The content, once `file_` is closed.
  Memory loaded_;
  std::shared_ptr<const std::string> owned_;
  double stage_from_ = 0;
  double stage_to_ = 1;
  double done_ = 0;
  double reported_ = 0;
  std::vector<std::string> notes_;
  std::vector<std::string> variables_;
  bool role_is_stated_ = false;
  std::optional<StoredIntegers> stored_integers_;
};

/// Puts the file's name in front of whatever `work` throws. `input` may be null.
template <class Work>
auto naming(const std::string& name, const Input* input, const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const LineError& error) {
    if (input == nullptr) throw;
    throw Error("{}, line {}: {}", name, input->line_of(error.where()), error.what());
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", name, error.what());
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(name + ": ")) throw;  // From a deferred value.
    throw Error("{}: {}", name, error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: out of memory; close other files or programs", name);
  }
}

/// Calls `work` for each index below `count` on all cores, as the current stage of `input`.
/// If several calls throw, the one with the lowest index is heard.
void in_parallel(Input& input, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace warplight::io
