#include "compute/core/drawing/marks.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/paths.hpp"
#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

constexpr std::array kFormNames = {"brush", "polygon", "ellipse", "grow",
                                   "split", "merge",   "delete"};
constexpr double kWidestBrush = 10'000;

/// A path may hold the separator, and may end in a blank.
std::string escaped(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_at_end = i == 0 || i + 1 == text.size();
    const auto letter = static_cast<unsigned char>(text[i]);
    const bool is_special = letter == ';' || letter == '%' || letter < ' ' + (is_at_end ? 1 : 0);
    safe += is_special ? fmt::format("%{:02X}", letter) : std::string(1, text[i]);
  }
  return safe;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string code(text.substr(i + 1, text[i] == '%' ? 2 : 0));
    const bool is_code =
        code.size() == 2 && code.find_first_not_of("0123456789ABCDEF") == std::string::npos;
    plain += is_code ? static_cast<char>(std::stoi(code, nullptr, 16)) : text[i];
    if (is_code) i += 2;
  }
  return plain;
}

double number_in(const std::string& word) {
  const std::optional<double> number = parse_number(word);
  if (!number || !(std::abs(*number) <= limits::kMaxSide))
    throw UsageError("\"{}\" is no number within ±2^30", printable(word.substr(0, 30)));
  return *number;
}

int count_in(const std::string& word) {
  const double number = number_in(word);
  if (number < 0 || number != std::floor(number))
    throw UsageError("{} is no whole number from 0 up", word);
  return static_cast<int>(number);
}

/// Returns false if the entry is no heading.
bool read_heading(const std::string& name, std::string_view rest, Ground& ground) {
  if (name == "file" || name == "over") {
    ground = {{unescaped(rest)}, name == "file" && !rest.empty()};
  } else if (name == "part") {
    ground.file.part = unescaped(rest);
  } else if (name == "time" || name == "plane") {
    (name == "time" ? ground.time : ground.plane) =
        lower_case(rest) == "all" ? Ground::kEvery : count_in(std::string(rest));
  } else {
    return false;
  }
  return true;
}

Mark read_mark(const std::string& name, std::string_view rest, const Ground& ground) {
  const auto* named = std::ranges::find(kFormNames, name);
  if (named == kFormNames.end()) {
    const std::vector<std::string> names(kFormNames.begin(), kFormNames.end());
    throw UsageError("it begins with \"{}\", and not with {}", printable(name.substr(0, 30)),
                     list_text(names));
  }
  Mark mark{.form = static_cast<Mark::Form>(named - kFormNames.begin()), .ground = ground};
  const std::vector<std::string> words = words_in(rest, ",");
  const int leading = (mark.has_value() ? 1 : 0) + (mark.has_radius() ? 1 : 0);
  const std::ptrdiff_t coordinates = std::ssize(words) - leading;
  if (coordinates % 2 != 0 || coordinates < (mark.is_filled() ? 6 : 2) ||
      (mark.form == Mark::Form::ellipse && coordinates != 6)) {
    throw UsageError("{} takes {}{}the x and y of {}", name, mark.has_value() ? "a value, " : "",
                     mark.has_radius() ? "a radius, " : "",
                     mark.form == Mark::Form::ellipse ? "its centre and the ends of two half axes"
                     : mark.is_filled()               ? "three corners or more"
                                                      : "each point");
  }
  if (mark.has_value()) mark.value = count_in(words[0]);
  if (mark.has_radius()) mark.radius = number_in(words[leading - 1]);
  if (mark.radius < 0 || mark.radius > kWidestBrush)
    throw UsageError("a radius is from 0 to {}, not {}", kWidestBrush, mark.radius);
  for (std::size_t i = leading; i < words.size(); i += 2)
    mark.points.push_back({number_in(words[i]), number_in(words[i + 1])});
  return mark;
}

std::string headings_between(Ground before, const Ground& ground) {
  std::string text;
  if (before.file != ground.file || before.counts_in_file != ground.counts_in_file) {
    text =
        fmt::format("{} {};", ground.counts_in_file ? "file" : "over", escaped(ground.file.path));
    if (!ground.file.part.empty()) text += fmt::format("part {};", escaped(ground.file.part));
    before = {};
  }
  for (const auto& [name, position] :
       {std::pair{"time", &Ground::time}, {"plane", &Ground::plane}}) {
    if (before.*position == ground.*position) continue;
    text += ground.*position < 0 ? fmt::format("{} all;", name)
                                 : fmt::format("{} {};", name, ground.*position);
  }
  return text;
}

bool is_from(const Placement& grid, const FileName& file) {
  if (!grid.file || grid.file->part != file.part) return false;
  return grid.file->path == file.path ||
         (!file.path.starts_with('/') && grid.file->path == anchored(file.path));
}

bool keeps_planes(const AffineMap& map) {
  return map.xz == 0 && map.yz == 0 && map.zx == 0 && map.zy == 0;
}

Mark mapped(Mark mark, const AffineMap& map) {
  for (Vertex& at : mark.points)
    at = {map.xx * at.x + map.xy * at.y + map.x0, map.yx * at.x + map.yy * at.y + map.y0};
  mark.radius *= std::sqrt(std::abs(map.xx * map.yy - map.xy * map.yx));
  return mark;
}

AffineMap inverse_within_plane(const AffineMap& map) {
  const double area = map.xx * map.yy - map.xy * map.yx;
  return {map.yy / area,  -map.xy / area, (map.xy * map.y0 - map.yy * map.x0) / area,
          -map.yx / area, map.xx / area,  (map.yx * map.x0 - map.xx * map.y0) / area};
}

}  // namespace

const char* name_of(Mark::Form form) { return kFormNames.at(static_cast<std::size_t>(form)); }

Marks parse_marks(std::string_view text) {
  Marks marks;
  Ground ground;
  for (int number = 1; const std::string& whole : split(text, ';')) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const std::string_view entry = trimmed(whole, kBlanks);
    const std::string name = lower_case(entry.substr(0, entry.find_first_of(kBlanks)));
    const std::string_view rest = trimmed(entry.substr(name.size()), kBlanks);
    try {
      if (!entry.empty() && !read_heading(name, rest, ground))
        marks.push_back(read_mark(name, rest, ground));
    } catch (const UsageError& error) {
      throw UsageError("entry {} of {}: {}", number, kMarksKey, error.what());
    }
    ++number;
  }
  return marks;
}

std::string to_text(const Marks& marks) {
  const auto rounded = [](double number) { return std::round(number * 100) / 100; };
  std::string text;
  Ground ground;
  for (const Mark& mark : marks) {
    text += headings_between(std::exchange(ground, mark.ground), mark.ground) + name_of(mark.form);
    if (mark.has_value()) text += fmt::format(" {}", mark.value);
    if (mark.has_radius()) text += fmt::format(" {}", rounded(mark.radius));
    for (const Vertex& at : mark.points)
      text += fmt::format(" {} {}", rounded(at.x), rounded(at.y));
    text += ';';
  }
  if (!text.empty()) text.pop_back();
  return text;
}

Mark tied_to_file(Mark mark, const Placement& grid) {
  if (!grid.file) return mark;
  mark.ground.file = *grid.file;
  mark.ground.counts_in_file = grid.to_file && keeps_planes(*grid.to_file);
  if (!mark.ground.counts_in_file) return mark;
  if (int& plane = mark.ground.plane; plane != Ground::kEvery)
    plane = static_cast<int>(std::max(grid.to_file->zz * (plane + 0.5) + grid.to_file->z0, 0.0));
  return mapped(std::move(mark), *grid.to_file);
}

std::optional<Mark> laid_on(Mark mark, const Placement& grid, int planes) {
  Ground& ground = mark.ground;
  if (!ground.file.path.empty() && !is_from(grid, ground.file)) return std::nullopt;
  if (!std::exchange(ground.counts_in_file, false))
    return ground.plane < planes ? std::optional(std::move(mark)) : std::nullopt;
  if (!grid.to_file || !keeps_planes(*grid.to_file)) {
    throw Error(
        "its marks were drawn on the file's own pixels, which an earlier step has bent; move this "
        "step before that one, or draw them again");
  }
  if (ground.plane != Ground::kEvery) {
    const double plane = (ground.plane + 0.5 - grid.to_file->z0) / grid.to_file->zz;
    if (!(plane >= 0 && plane < planes)) return std::nullopt;
    ground.plane = static_cast<int>(plane);
  }
  return mapped(std::move(mark), inverse_within_plane(*grid.to_file));
}

}  // namespace warplight
