#include "app/session/source.hpp"

#include "app/session/source_options.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/step.hpp"
#include "compute/core/paths.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/video/camera.hpp"

namespace warplight::session {

namespace {

/// The options that choose which of a file's images is read.
bool chooses_part(const SourceOption& option) {
  return option.name == "page" || option.name == "project" || option.name == "variable" ||
         option.name == "level";
}

Source sibling_of(const Source* input, const FileName& file) {
  Source source = input != nullptr ? *input : Source{};
  source.path = file.path;
  for (const SourceOption& option : source_options()) {
    if (!chooses_part(option)) continue;
    option.set(source, "");
    for (const std::string& line : split(file.part, '\n')) {
      if (line.starts_with(option.name + "="))
        option.set(source, line.substr(option.name.size() + 1));
    }
  }
  return source;
}

/// Marks that are drawn on an image are tied to its file by this.
io::Loaded with_file_name(io::Loaded loaded, const Source& source) {
  const Kind kind = loaded.value.shape().kind;
  if (source.path == kPipe || (kind != Kind::image && kind != Kind::matrix)) return loaded;
  FileName name{is_sample(source.path) ? source.path : anchored(source.path)};
  for (const SourceOption& option : source_options()) {
    if (chooses_part(option) && !option.get(source).empty())
      name.part +=
          fmt::format("{}{}={}", name.part.empty() ? "" : "\n", option.name, option.get(source));
  }
  Facts facts = loaded.value.facts();
  facts.placement.file = std::make_shared<const FileName>(std::move(name));
  loaded.value = loaded.value.with_facts(std::move(facts));
  return loaded;
}

}  // namespace

Source source_beside(const Source* input, const std::string& path) {
  if (const std::optional<FileName> file = sibling_in(path)) return sibling_of(input, *file);
  Source source{.path = path, .table = input != nullptr ? input->table : io::TableOptions{}};
  source.table.has_header.reset();
  return source;
}

io::Loaded read_source(const Source& source, io::ReadOptions options,
                       std::optional<std::span<const std::byte>> content) {
  if (is_sample(source.path)) return with_file_name(read_sample(source.path), source);
  if (is_live(source.path)) return read_live(source.path);
  if (is_camera(source.path))
    return io::read_camera(std::stoi(source.path.substr(kCameraPrefix.size())));
  if (source.path == kPipe && !content) content = piped_bytes();
  options.variable = source.variable;
  options.kind = source.kind;
  options.role = source.role;
  options.table = source.table;
  options.stack = source.stack;
  const bool projected = source.projection != Projection::none;
  const Pages all{1, Pages::kLast};
  const Pages pages = source.pages.value_or(all);
  if (pages != all) options.page = pages.first;
  if (!projected && pages != all && pages.last != pages.first &&
      (content || io::page_count(source.path) > pages.first)) {
    throw UsageError(
        "{}: --page {} is several pages; add --project max or --project mean to flatten them, use "
        "a "
        "pick step to keep them, or use \"warplight batch\" to take each in turn",
        source.path, to_text(pages));
  }
  if (projected) {
    options.last_page = pages.last;
    options.projection =
        source.projection == Projection::max ? io::Projection::maximum : io::Projection::mean;
  }
  if (!content) return with_file_name(io::read_file(source.path, options), source);
  return with_file_name(
      io::read_bytes(*content,
                     source.path == kPipe ? "the standard input"
                                          : std::filesystem::path(source.path).filename().string(),
                     options),
      source);
}

}  // namespace warplight::session
