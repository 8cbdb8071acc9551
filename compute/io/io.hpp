#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <stop_token>

#include "compute/core/value/value.hpp"

namespace warplight::io {

/// How several pages become one image. A maximum keeps the type. A mean is f32, with integer
/// types scaled to 0..1.
enum class Projection : std::uint8_t { maximum, mean };

/// As `last_page`: however many pages there are.
inline constexpr int kAllPages = std::numeric_limits<int>::max();

enum class DateOrder : std::uint8_t { day_first, month_first };

/// Settles what a text table leaves open. Whatever is unset is worked out from the file.
struct TableOptions {
  std::optional<bool> has_header;       ///< `--header yes|no`
  std::optional<DateOrder> date_order;  ///< `--dates dmy|mdy`
  std::optional<char> decimal_mark;     ///< `--decimal point|comma`

  bool operator==(const TableOptions&) const = default;
};

/// Overrules what a file says of its axes, or says it for a file that does not.
struct StackOptions {
  std::string axes;             ///< Such as "ZCYX": a letter for each, as they are stored.
  std::vector<double> spacing;  ///< Along Z, Y and X, or along the last two.
  std::string unit;             ///< Of the spacing.
  int level = 0;                ///< Of a pyramid; 0 is the full size.

  bool operator==(const StackOptions&) const = default;
};

/// Adds up the time that reads or writes spend in the file system. Any thread may add to it.
using DiskClock = std::atomic<double>;

struct ReadOptions {
  std::optional<int> page;   ///< From 1. If unset, a stack is read whole.
  std::string variable;      ///< In a file that has several; empty for the natural choice.
  std::optional<Kind> kind;  ///< Reads the data as this kind rather than the natural one.
  std::stop_token stop;      ///< Makes a long read throw Cancelled.
  std::function<void(double)> progress;  ///< Told the fraction done, on the calling thread.
  int last_page = 0;  ///< If not 0, the pages from `page` to this one are projected.
  Projection projection = Projection::maximum;
  std::optional<Role> role;  ///< What an image's numbers are, whatever its file suggests.
  TableOptions table;
  StackOptions stack;
  Device* gpu = nullptr;  ///< Decodes a JPEG if it can, which is then on that GPU alone.
  DiskClock* disk_ms = nullptr;
};

/// Which notes of origin reach a written file.
enum class KeptMetadata : std::uint8_t {
  keep,  ///< All but the camera's location and embedded previews.
  all,   ///< The location too.
  none,
};

struct WriteOptions {
  std::optional<int> quality;  ///< From 1 to 100, for the formats that can be lossy.
  KeptMetadata metadata = KeptMetadata::keep;
  Monitor monitor;
  /// Is shown each slab once by the formats that write in slabs, so that a deferred value need not
  /// be worked out again for its statistics.
  std::function<void(const ConstStorage&)> observe;
  Device* gpu = nullptr;  ///< For a value that is on that GPU alone. It encodes a JPEG if it can.
  DiskClock* disk_ms = nullptr;
  /// Is given the finished file's descriptor, just before the file takes its name.
  std::function<void(int)> before_naming;
};

struct Loaded {
  Value value;  ///< On the host, or deferred if it is a clip or too large for that.
  std::string format;
  int pages = 1;
  std::vector<std::string> variables;
  std::vector<std::string> notes;  ///< For the user: what was left unread, for instance.
  /// For an image file of integers: the greatest that it could hold, and whether they have a sign.
  double stored_most = 0;
  bool is_stored_signed = false;
};

/// Reads a file, recognising its format by its content, or a folder of slices. Every Error starts
/// with the file's name.
Loaded read_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for data in memory. `name` is used in messages.
Loaded read_bytes(std::span<const std::byte> bytes, const std::string& name,
                  const ReadOptions& options = {});

/// How many pages a file has, without decoding any.
int page_count(const std::filesystem::path& path);

/// Writes a host or deferred value in the format that the extension names. The file appears whole
/// or not at all. Returns a note for each thing that the format could not keep, such as depth or
/// range.
std::vector<std::string> write_file(const std::filesystem::path& path, const Value& value,
                                    const WriteOptions& options = {});

struct Encoded {
  std::vector<std::byte> bytes;
  std::vector<std::string> notes;
};

/// What write_file would write to a file called `name`, which may be a bare extension: ".png".
Encoded write_bytes(const std::string& name, const Value& value, const WriteOptions& options = {});

/// Throws UsageError unless write_file knows the extension, so that work can fail before it starts.
void require_writable_format(const std::filesystem::path& path);

/// Replaces a file's content in one step, or throws and leaves the old content.
void replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes,
                  const WriteOptions& options = {});

inline void replace_file(const std::filesystem::path& path, const std::string& text) {
  replace_file(path, std::as_bytes(std::span(text)));
}

/// `text` as one cell of a CSV file: quoted where that is needed, and with an apostrophe in front
/// where a spreadsheet would run it as a formula. Reading the file removes both.
std::string csv_cell(std::string_view text);

struct FormatInfo {
  std::string name;
  std::vector<std::string> extensions;  ///< Lower case, with the dot; the usual one first.
  bool readable = false;
  std::vector<Kind> writable;  ///< The kinds of value that it can be written from.
  bool holds_stacks = false;
  bool is_video = false;  ///< It holds a series, but no volume.
};

std::vector<FormatInfo> formats();

}  // namespace warplight::io
