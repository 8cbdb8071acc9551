#include "compute/io/format.hpp"
#include "compute/io/image/tiff/page.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;

// Thumbnails, the levels of a pyramid and masks are stored as pages too.
bool is_full_image(std::uint64_t type) {
  return (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
}

// The picture of which the page at `offset` is a thumbnail, or else that page.
std::uint64_t full_image_below(std::uint64_t offset, TagReader& reader) {
  const auto is_wanted = [](auto id) { return id == TIFFTAG_SUBIFD || id == TIFFTAG_SUBFILETYPE; };
  const std::uint64_t below = count_of(reader.read(offset, is_wanted), TIFFTAG_SUBIFD);
  return below != 0 && is_full_image(count_of(reader.read(below, is_wanted), TIFFTAG_SUBFILETYPE))
             ? below
             : offset;
}

Stack open_tiff(Input& input) {
  const auto file = std::make_shared<TiffFile>(input);
  TagReader reader(input);
  const TiffDescription description(page_tags(*file, reader));
  const std::uint64_t first = TIFFCurrentDirOffset(file->get());
  std::vector<std::uint64_t> offsets;
  do {
    if (is_full_image(file->field<std::uint32_t>(TIFFTAG_SUBFILETYPE))) {
      offsets.push_back(TIFFCurrentDirOffset(file->get()));
    }
    file->forget_failure();
    input.progress(0);
  } while (TIFFReadDirectory(file->get()) != 0);

  if (offsets.empty()) offsets.push_back(full_image_below(first, reader));
  const auto pages = static_cast<int>(offsets.size());
  if (file->has_failed()) {
    if (input.options().last_page == kAllPages) throw file->failure();
    input.note(fmt::format("the file is truncated or damaged after page {}", pages));
  } else if (const std::int64_t images = description.imagej_count("images"); images > pages) {
    input.note(fmt::format(
        "only {} of ImageJ's {} images are TIFF pages; save the stack as BigTIFF", pages, images));
  }
  if (const std::int64_t channels = description.imagej_count("channels");
      channels > 1 && pages > 1) {
    input.note(fmt::format("the pages take turns among {} channels", channels));
  }
  return {pages, [file, offsets, description, &input](int page) {
            file->forget_failure();
            if (TIFFSetSubDirectory(file->get(), offsets[page - 1]) == 0) throw file->failure();
            return read_tiff_page(*file, description, page - 1, input);
          }};
}

bool is_tiff(std::string_view head) {
  constexpr std::string_view kSignatures[] = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(kSignatures, head.substr(0, 4)) > 0;
}

}  // namespace

Format tiff_format() {
  return {.info = {.name = "TIFF",
                   .extensions = {".tif", ".tiff", ".btf"},
                   .writable = {Kind::image, Kind::matrix}},
          .recognises = is_tiff,
          .open_stack = open_tiff,
          .write = write_tiff};
}

}  // namespace warplight::io
