#include "app/session/source.hpp"

#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/io/video/camera.hpp"

namespace warplight::session {

Source source_beside(const Source* input, const std::string& path) {
  Source source{.path = path, .table = input != nullptr ? input->table : io::TableOptions{}};
  source.table.has_header.reset();
  return source;
}

io::Loaded read_source(const Source& source, io::ReadOptions options,
                       std::optional<std::span<const std::byte>> content) {
  if (is_sample(source.path)) return read_sample(source.path);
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
  if (!content) return io::read_file(source.path, options);
  return io::read_bytes(*content,
                        source.path == kPipe
                            ? "the standard input"
                            : std::filesystem::path(source.path).filename().string(),
                        options);
}

}  // namespace warplight::session
