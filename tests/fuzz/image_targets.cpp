#include "compute/io/bytes.hpp"
#include "compute/io/image/origin/exif.hpp"
#include "compute/io/image/origin/xmp.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/image/tiff/description.hpp"
#include "compute/io/video/containers.hpp"
#include "tests/fuzz/files.hpp"
#include "tests/support/file_builders.hpp"
#include "tests/support/small_device.hpp"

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
  seeds.push_back(
      png_file(1, 1, 8, 0, "\0\1"s,
               png_chunk("gAMA", big_endian_bytes(50000)) + png_chunk("cICP", "\11\20\0\1"s) +
                   png_chunk("pHYs", "\0\0\1\0\0\0\1\0\1"s) +
                   png_chunk("iTXt", "XML:com.adobe.xmp\0\1\0\0\0"s + zlib_stream("<a/>"))));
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

/// Two pixels, with what ImageJ, OME or GDAL add.
Seeds described_tiff_seeds() {
  using namespace io::tag_type;
  using io::number_tag;
  using io::text_tag;
  const auto file_of = [](Tags tags) {
    for (const auto& [id, number] : std::map<std::uint16_t, double>{
             {256, 2}, {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, 2}})
      tags[id] = number_tag(kShort, {number});
    return io::tiff_header(10) + "ab" + io::directory_bytes(tags, 10);
  };
  return {file_of({{270, text_tag("ImageJ=1\nunit=nm\nchannels=2\nmin=1\nmax=9\n")},
                   {282, number_tag(kRational, {0.3})},
                   {io::kImagejCountsTag, number_tag(kLong, {12, 16})},
                   {io::kImagejDataTag, {kByte, "JIJIgnar\1\0\0\0"s + bytes_of<double>({1, 2})}}}),
          file_of({{270, text_tag("<OME><Image><Pixels PhysicalSizeX='1' PhysicalSizeY='2'>"
                                  "<Channel Name='a' Color='-1'/></Pixels></Image></OME>")}}),
          file_of({{33550, number_tag(kDouble, {1, 1, 0})},
                   {33922, number_tag(kDouble, {0, 0, 0, 5, 6, 0})},
                   {34735, number_tag(kShort, {1, 1, 0, 1, 3076, 0, 1, 9001})},
                   {io::kNoDataTag, text_tag("97")}})};
}

/// Whatever can be read must also be fit to save, with all its facts.
void read_and_save_tiff(std::string_view bytes) {
  const Value value = io::read_bytes(std::as_bytes(std::span(bytes)), "a.tif").value;
  if (value.shape().samples() > 1000) return;
  const io::Encoded saved = io::write_bytes("a.tif", value, {.metadata = io::KeptMetadata::all});
  try {
    ensure(io::read_bytes(saved.bytes, "a.tif").value.shape() == value.shape(),
           "a save keeps the shape");
  } catch (const Error&) {
    ensure(false, "a saved file opens");
  }
  if (!value.shape().is_stack()) io::write_bytes("a.png", value);
}

void rewrite_exif(std::string_view block) {
  const io::ReadOptions options;
  io::Input input("a", options);
  Origin first;
  Origin second;
  io::read_exif(block, first, input);
  io::read_exif(io::exif_block(first), second, input);
  ensure(first.exif.image == second.exif.image && first.exif.photo == second.exif.photo &&
             first.exif.location == second.exif.location,
         "EXIF reads back as it is written");
}

Seeds exif_seeds() {
  const Tag text = io::text_tag("some text");
  return {exif_block(), io::exif_block({.exif = {{{315, text}}, {{36867, text}}, {{18, text}}},
                                        .resolution = DotsPerInch{300, 72.5}})};
}

void correct_xmp(std::string_view packet) {
  if (!io::corrected_xmp(packet, {.has_moved = true})) throw Error("it is not XML");
}

Seeds xmp_seeds() {
  return {
      "<x:xmpmeta><d t:Orientation='6' e:GPSLatitude='1'><e:PixelXDimension>2"
      "</e:PixelXDimension><x:Thumbnails><i/></x:Thumbnails></d></x:xmpmeta>"};
}

void read_statement(std::string_view text) {
  const auto statement = io::statement_in(text, 1, 1, 2);
  if (!statement) throw Error("it is no statement");
  const Shape shape = Shape::image(DType::u8, 1, 1, 2);
  const std::string again = io::statement_text(*statement, shape);
  ensure(io::statement_text(io::statement_in(again, 1, 1, 2).value(), shape) == again,
         "a statement reads back as it is written");
}

Seeds statement_seeds() {
  return {
      "warplight=1\nsize=1 1 2\nrole=mask\nalpha=straight\nspacing=1 2 3 um\nname0=a%20b\n"
      "range=0 9 depth\npalette=000000ffffff\ncolours=ff000000ff00\n"};
}

Seeds stack_seeds(const std::string& extension) {
  return {written(extension, Shape::image(DType::u8, 3, 2, 3).stacked(1, 2)),
          written(extension, Shape::image(DType::u16, 2, 2, 2).stacked(2, 3)),
          written(extension, Shape::matrix(DType::f64, 2, 5).stacked(1, 2))};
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

void check_jpeg_for_gpu(std::string_view bytes) {
  SmallDevice gpu(0);
  try {
    io::read_bytes(std::as_bytes(std::span(bytes)), "a.jpg", {.gpu = &gpu});
  } catch (const Error&) {
    ensure(gpu.jpegs_offered == 0, "a GPU gets no file that libjpeg refuses");
    throw;
  }
}

void look_for_a_missing_end(std::string_view bytes) {
  io::Input input("a", {});
  input.borrow(bytes);
  for (const io::ContainerKind& kind : io::container_kinds()) {
    if (kind.recognises(input.head()) && kind.is_cut_off(input)) throw io::truncated_error();
  }
}

Seeds container_seeds() {
  return {"\0\0\0\10ftyp\0\0\0\1mdat\0\0\0\0\0\0\0\21x"s,
          "\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67\x82xy"s, "RIFF\5\0\0\0AVI x"s,
          "GIF89a\1\0\1\0\0\0\0!\xf9\1x\0,\0\0\0\0\1\0\1\0\0\2\1x\0;"s};
}

}  // namespace

std::vector<Target> image_targets() {
  return {{"png", read_png_with_checksums_mended, png_seeds},
          file_target("jpeg", "a.jpg", jpeg_seeds),
          {"jpeg_scan", check_jpeg_for_gpu, jpeg_seeds},
          {"container", look_for_a_missing_end, container_seeds},
          file_target("tiff", "a.tif", tiff_seeds),
          {"tiff_facts", read_and_save_tiff, described_tiff_seeds},
          file_target("hyperstack", "a.tif", [] { return stack_seeds(".tif"); }),
          file_target("ome", "a.ome.tif", [] { return stack_seeds(".ome.tif"); }),
          file_target("nifti", "a.nii", [] { return stack_seeds(".nii"); }),
          file_target("npy_stack", "a.npy", [] { return stack_seeds(".npy"); }),
          {"exif", rewrite_exif, exif_seeds},
          {"xmp", correct_xmp, xmp_seeds},
          {"statement", read_statement, statement_seeds},
          file_target("exr", "a.exr", [] { return written_images(".exr"); }),
          file_target("webp", "a.webp", [] { return written_images(".webp"); }),
          file_target("pnm", "a.pnm", pnm_seeds),
          file_target("hdr", "a.hdr", hdr_seeds),
          file_target("bmp", "a.bmp", bmp_seeds),
          file_target("tga", "a.tga", tga_seeds)};
}

}  // namespace warplight::fuzz
