#include "compute/io/bytes.hpp"
#include "tests/fuzz/files.hpp"
#include "tests/support/file_builders.hpp"

namespace warplight::fuzz {
namespace {

using namespace std::string_literals;
using namespace testing;

Seeds written_images(const std::string& extension) {
  return {written(extension, Shape::image(DType::u8, 5, 3, 3)),
          written(extension, Shape::image(DType::u16, 3, 2, 2)),
          written(extension, Shape::image(DType::f32, 2, 9, 1))};
}

/// Says to turn the image by a quarter.
std::string exif_block() { return "II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s; }

/// Hardly any mutation would get past the checksums.
void read_png_with_checksums_mended(std::string_view bytes) {
  std::string file(bytes.substr(0, kPngSignature.size()));
  bytes.remove_prefix(file.size());
  while (bytes.size() >= 12) {
    const std::size_t size = io::big_endian<std::uint32_t>(bytes, 0);
    if (size > bytes.size() - 12) break;
    file += png_chunk(bytes.substr(4, 4), bytes.substr(8, size));
    bytes.remove_prefix(size + 12);
  }
  read_and_check(file.append(bytes), "a.png");
}

Seeds png_seeds() {
  Seeds seeds = written_images(".png");
  seeds.push_back(png_file(3, 1, 2, 3, "\0\x14"s,
                           png_chunk("iCCP", "p\0\0"s + zlib_stream("profile")) +
                               png_chunk("PLTE", "abcdef") + png_chunk("tRNS", "a") +
                               png_chunk("eXIf", exif_block())));
  return seeds;
}

Seeds jpeg_seeds() {
  Seeds seeds = written_images(".jpg");
  seeds.back().insert(2, "\xff\xe1\0\42Exif\0\0"s + exif_block());
  return seeds;
}

Seeds tiff_seeds() {
  Seeds seeds = written_images(".tif");
  // The fields are width, height, bits, compression, colour model, orientation, samples, planes, a
  // tile's width and height, and the samples' format.
  const std::string pixels(64, '\1');
  seeds.push_back(
      tiff_file({{256, 3}, {257, 2}, {258, 12}, {259, 1}, {262, 0}, {274, 6}, {284, 2}}, pixels));
  seeds.push_back(
      tiff_file({{256, 9}, {257, 5}, {258, 2}, {262, 1}, {322, 16}, {323, 16}}, pixels));
  seeds.push_back(tiff_file({{256, 2}, {257, 2}, {258, 8}, {262, 5}, {277, 4}}, pixels));
  seeds.push_back(
      tiff_file({{256, 2}, {257, 1}, {258, 16}, {259, 32773}, {262, 1}, {339, 2}}, "\xfd\7"));
  seeds.push_back(tiff_file({{256, 8}, {257, 8}, {258, 1}, {259, 4}, {262, 0}}, "\xff\0\x10\1"s));
  return seeds;
}

Seeds pnm_seeds() {
  return {"P1\n# note\n3 1\n101",    "P2 3 1 15\r\n0 5 15 # end\r\n", "P3 1 1 999 1 2 3",
          "P4 3 2\n\xa0\x40",        "P5\n1 1\n65535\n\1\2",          "P6 1 1 255\nabc",
          "Pf\n1 2\n-1.0\nabcdefgh", "PF 1 1 1\nabcdefghijkl"};
}

Seeds hdr_seeds() {
  return {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+X 2 +Y 1\nabcdefgh",
          "#?RGBE\n\n-Y 1 +X 8\n\2\2\0\10\x88\x80\x88\x80\2ab\x86\x80\x88\x82"s};
}

Seeds bmp_seeds() {
  const std::string palette = "\1\1\1\0\7\7\7\0"s;
  return {bmp_file(1, 24, 0, "", "abcdefgh"), bmp_file(9, 1, 0, palette, "abcdefgh"),
          bmp_file(3, 4, 2, palette, "\3\1\0\0\0\3\x11\0\0\1"s),
          bmp_file(3, 8, 1, palette, "\0\2\1\1\2\1\0\1"s)};
}

Seeds tga_seeds() {
  return {tga_file(2, 2, 1, 24, "abcdef"), tga_file(11, 3, 1, 8, "\x81\5\0\7"s),
          "\0\1\1\0\0\2\0\x18\0\0\0\0\2\0\1\0\10\0abcdef\0\1"s};
}

}  // namespace

std::vector<Target> image_targets() {
  return {{"png", read_png_with_checksums_mended, png_seeds},
          file_target("jpeg", "a.jpg", jpeg_seeds),
          file_target("tiff", "a.tif", tiff_seeds),
          file_target("exr", "a.exr", [] { return written_images(".exr"); }),
          file_target("webp", "a.webp", [] { return written_images(".webp"); }),
          file_target("pnm", "a.pnm", pnm_seeds),
          file_target("hdr", "a.hdr", hdr_seeds),
          file_target("bmp", "a.bmp", bmp_seeds),
          file_target("tga", "a.tga", tga_seeds)};
}

}  // namespace warplight::fuzz
