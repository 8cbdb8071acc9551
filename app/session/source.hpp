#pragma once

#include "compute/io/io.hpp"

namespace warplight::session {

/// Pages of a file, counting from 1.
struct Pages {
  static constexpr int kLast = std::numeric_limits<int>::max();

  int first = 1;
  int last = 1;

  bool operator==(const Pages&) const = default;
};

/// How several pages become one image.
enum class Projection : std::uint8_t { none, max, mean };

/// A file, and what to read from it.
struct Source {
  std::string path;  ///< Or a folder of slices, `sample:NAME`, `live:NAME`, `camera:N` or `-`.
  std::optional<Pages> pages;  ///< If unset, all of them.
  Projection projection = Projection::none;
  std::string variable;
  std::optional<Kind> kind;
  std::optional<Role> role;
  io::TableOptions table;
  io::StackOptions stack;

  bool operator==(const Source&) const = default;
};

/// Reads the value of --page, where empty text means the default. Throws UsageError.
std::optional<Pages> parse_pages(std::string_view text);
std::string to_text(const Pages& pages);
const char* name_of(Projection projection);

/// A file that a step names. It shares the input's way of writing dates and decimals, since it can
/// be given none of its own. One that has marks on it is read in all ways as the input is. `input`
/// may be null.
Source source_beside(const Source* input, const std::string& path);

/// `content` stands in for the file's own. Of `options`, what the source says is overruled.
io::Loaded read_source(const Source& source, io::ReadOptions options = {},
                       std::optional<std::span<const std::byte>> content = std::nullopt);

}  // namespace warplight::session
