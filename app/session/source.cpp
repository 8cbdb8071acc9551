#include "app/session/source.hpp"

#include <charconv>

#include "app/session/samples.hpp"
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

io::Loaded read_source(const Source& source, const std::stop_token& stop,
                       const std::function<void(double)>& progress) {
  if (is_sample(source.path)) return read_sample(source.path);
  io::ReadOptions options{
      .variable = source.variable, .kind = source.kind, .stop = stop, .progress = progress};
  const bool projected = source.projection != Projection::none;
  const Pages pages = source.pages.value_or(Pages{1, projected ? Pages::kLast : 1});
  options.page = pages.first;
  if (!projected && pages.last != pages.first && io::page_count(source.path) > pages.first) {
    throw UsageError(
        "{}: --page {} is several pages; add --project max or --project mean to flatten them, or "
        "use \"warplight batch\" to take each in turn",
        source.path, to_text(pages));
  }
  if (projected) {
    options.last_page = pages.last;
    options.projection =
        source.projection == Projection::max ? io::Projection::maximum : io::Projection::mean;
  }
  return io::read_file(source.path, options);
}

}  // namespace warplight::session
