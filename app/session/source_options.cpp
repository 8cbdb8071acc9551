// The text of --page, --project and --kind.

#include <charconv>

#include "app/session/source.hpp"
#include "compute/core/error.hpp"

namespace warplight::session {

std::optional<Pages> parse_pages(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (text == "all") return Pages{1, Pages::kLast};
  Pages pages{0, 0};
  const char* rest = std::from_chars(text.begin(), text.end(), pages.first).ptr;
  if (rest != text.end() && *rest == '-') {
    rest = std::from_chars(rest + 1, text.end(), pages.last).ptr;
  } else {
    pages.last = pages.first;
  }
  if (rest != text.end() || pages.first < 1 || pages.last < pages.first) {
    throw UsageError("--page must be N, A-B or all, counting from 1, not \"{}\"", text);
  }
  return pages;
}

std::string to_text(const Pages& pages) {
  if (pages.first == 1 && pages.last == Pages::kLast) return "all";
  return pages.first == pages.last ? std::to_string(pages.first)
                                   : fmt::format("{}-{}", pages.first, pages.last);
}

const char* name_of(Projection projection) {
  constexpr const char* kNames[] = {"", "max", "mean"};
  return kNames[static_cast<int>(projection)];
}

Projection parse_projection(std::string_view text) {
  for (const Projection projection : {Projection::none, Projection::max, Projection::mean}) {
    if (text == name_of(projection)) return projection;
  }
  throw UsageError("--project must be max or mean, not \"{}\"", text);
}

std::optional<Kind> parse_kind(std::string_view text) {
  if (text.empty()) return std::nullopt;
  for (const Kind kind : {Kind::image, Kind::matrix, Kind::sparse, Kind::table}) {
    if (text == name_of(kind)) return kind;
  }
  throw UsageError("--kind must be image, matrix, sparse or table, not \"{}\"", text);
}

}  // namespace warplight::session
