#include "compute/io/image/tiff/directory.hpp"

#include "compute/io/image/origin/tags.hpp"

namespace warplight::io {
namespace {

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

}  // namespace

Directory::Directory(TiffFile& file, Input& input) {
  const std::uint64_t first = TIFFCurrentDirOffset(file.get());
  const Form first_form{TiffPage(file)};
  do {
    const auto type = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if (is_full_image(type)) {
      offsets.push_back(TIFFCurrentDirOffset(file.get()));
      forms.emplace_back(TiffPage(file));
    } else if (type == FILETYPE_REDUCEDIMAGE && offsets.size() == 1) {
      reduced.push_back(TIFFCurrentDirOffset(file.get()));
    }
    file.forget_failure();
    input.progress(0);
  } while (TIFFReadDirectory(file.get()) != 0);
  is_damaged = file.has_failed();
  if (!offsets.empty()) return;
  TagReader reader(input);
  offsets.push_back(full_image_below(first, reader));
  forms.push_back(first_form);
}

void Directory::find_sequence(const TiffFile& file, const Input& input) {
  const std::uint64_t offset = offsets.front();
  if (TIFFSetSubDirectory(file.get(), offset) == 0) return;
  const TiffPage page(file);
  const std::uint64_t bytes = TIFFVStripSize64(file.get(), page.height);
  const std::uint64_t start = TIFFGetStrileOffset(file.get(), 0);
  if (page.compression != COMPRESSION_NONE || page.is_tiled ||
      (page.is_planar && page.samples > 1) || bytes == 0 || start > input.size()) {
    return;
  }
  const std::uint64_t end = offset > start ? offset : input.size();
  sequence = {bytes, static_cast<std::int64_t>(
                         std::min<std::uint64_t>((end - start) / bytes, INT32_MAX - 1))};
}

std::vector<std::uint64_t> Directory::levels_below(int page, const Input& input) const {
  TagReader reader(input);
  std::vector<std::uint64_t> levels;
  for (const double offset :
       numbers_of(reader.read(offsets[page], [](auto id) { return id == TIFFTAG_SUBIFD; }),
                  TIFFTAG_SUBIFD)) {
    if (offset > 0 && offset < static_cast<double>(input.size()))
      levels.push_back(static_cast<std::uint64_t>(offset));
  }
  return levels.empty() && offsets.size() == 1 ? reduced : levels;
}

void Directory::turn_to(int page, TiffFile& file, const Input& input) const {
  file.forget_failure();
  file.set_shift(0);
  const int own = sequence.room > 0 ? 0 : page;
  std::uint64_t offset = offsets[own];
  if (const int level = input.options().stack.level; level > 0) {
    const std::vector<std::uint64_t> levels = levels_below(own, input);
    if (level > std::ssize(levels)) throw Error("page {} has no level {}", page + 1, level);
    offset = levels[level - 1];
  }
  if (TIFFSetSubDirectory(file.get(), offset) == 0) throw file.failure();
  file.set_shift(page * sequence.page_bytes);
}

std::string Directory::unevenness(const PageOrder& order) const {
  const int first = order.page_at(0, 0, 0);
  for (int place = 0; place < std::min<std::int64_t>(order.count(), std::ssize(forms)); ++place) {
    const int page = order.pages.empty() ? place : order.pages[place];
    if (forms[page] == forms[first]) continue;
    return fmt::format("page {} is {}, but page {} is {}; choose pages that match with --page",
                       page + 1, forms[page].text(), first + 1, forms[first].text());
  }
  return {};
}

bool Directory::has_only_previews() const {
  return forms.size() > 1 && std::all_of(forms.begin() + 1, forms.end(), [&](const Form& form) {
           return 1.0 * form.width * form.height <= 0.3 * forms[0].width * forms[0].height;
         });
}

}  // namespace warplight::io
