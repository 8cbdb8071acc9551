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

// Past 4 GB, ImageJ describes only the first image of a stack, and stores the others after it.
struct Sequence {
  std::uint64_t page_bytes = 0;
  std::int64_t room = 0;  // for so many pages in the file
};

Sequence sequence_at(std::uint64_t offset, const TiffFile& file, const Input& input) {
  if (TIFFSetSubDirectory(file.get(), offset) == 0) return {};
  const TiffPage page(file);
  const std::uint64_t bytes = TIFFVStripSize64(file.get(), page.height);
  const std::uint64_t start = TIFFGetStrileOffset(file.get(), 0);
  if (page.compression != COMPRESSION_NONE || page.is_tiled ||
      (page.is_planar && page.samples > 1) || bytes == 0 || start > input.size()) {
    return {};
  }
  const std::uint64_t end = offset > start ? offset : input.size();
  return {bytes,
          static_cast<std::int64_t>(std::min<std::uint64_t>((end - start) / bytes, INT32_MAX - 1))};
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
  const bool is_damaged = file->has_failed();
  const std::int64_t images = description.imagej_count("images");
  const Sequence sequence =
      offsets.size() == 1 && images > 1 ? sequence_at(offsets[0], *file, input) : Sequence{};
  const auto pages =
      static_cast<int>(std::max(std::ssize(offsets), std::min(images, sequence.room)));
  if (pages < images || (is_damaged && pages != images)) {
    if (input.options().last_page == kAllPages) {
      throw file->has_failed() ? file->failure() : truncated_error();
    }
    input.note(fmt::format("the file is truncated or damaged after page {}", pages));
  }
  const auto read = [file, offsets, sequence, description, &input](int page) {
    file->forget_failure();
    file->set_shift(0);
    const std::uint64_t offset = offsets[sequence.room > 0 ? 0 : page - 1];
    if (TIFFSetSubDirectory(file->get(), offset) == 0) throw file->failure();
    file->set_shift((page - 1) * sequence.page_bytes);
    return read_tiff_page(*file, description, page - 1, input);
  };
  const std::int64_t channels =
      std::clamp<std::int64_t>(description.imagej_count("channels"), 1, pages);
  return {.pages = pages, .read = read, .channels = static_cast<int>(channels)};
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
