#include "tests/compute/io/image_samples.hpp"

namespace warplight::io {

Tag shorts(const std::vector<double>& numbers) { return number_tag(tag_type::kShort, numbers); }
Tag doubles(const std::vector<double>& numbers) { return number_tag(tag_type::kDouble, numbers); }
Tag fraction(double number) { return number_tag(tag_type::kRational, {number}); }

std::string tagged_tiff(const TiffLayout& layout, const std::string& pixels, Tags tags) {
  const std::pair<std::uint16_t, double> fields[] = {
      {TIFFTAG_IMAGEWIDTH, layout.width},       {TIFFTAG_IMAGELENGTH, layout.height},
      {TIFFTAG_BITSPERSAMPLE, layout.bits},     {TIFFTAG_SAMPLESPERPIXEL, layout.samples},
      {TIFFTAG_SAMPLEFORMAT, layout.format},    {TIFFTAG_PHOTOMETRIC, layout.photometric},
      {TIFFTAG_STRIPBYTECOUNTS, pixels.size()}, {TIFFTAG_STRIPOFFSETS, 8}};
  for (const auto& [id, number] : fields) tags.emplace(id, number_tag(tag_type::kLong, {number}));
  const std::size_t offset = 8 + pixels.size();
  return tiff_header(offset) + pixels + directory_bytes(tags, offset);
}

Tags first_tags(std::string_view file) {
  const ReadOptions options;
  Input input("tags", options);
  input.borrow(file);
  TagReader reader(input);
  return reader.read(reader.first_offset(), [](std::uint16_t) { return true; });
}

Value pixel_of(DType dtype, const std::vector<double>& samples, const Facts& facts) {
  return filled(
      Shape::image(dtype, 1, 1, std::ssize(samples)),
      [&](int, int, int channel) { return samples[channel]; }, facts);
}

}  // namespace warplight::io
