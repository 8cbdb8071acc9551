// EXIF, XMP and resolution reach the saved file, corrected, and without what would leak.

#include "compute/io/image/origin/exif.hpp"
#include "compute/io/image/origin/xmp.hpp"
#include "tests/compute/io/image_samples.hpp"
#include "tests/support/modules.hpp"

namespace warplight::io {
namespace {

using namespace std::string_literals;

std::vector<const char*> carriers() {
  return testing::built_among({"a.jpg", "a.png", "a.tif", "a.webp", "a.avif", "a.jxl"});
}

std::string marker(const std::string& content) {
  return "\xff\xe1" +
         testing::big_endian_bytes(static_cast<std::uint32_t>(content.size() + 2)).substr(2) +
         content;
}

std::string xmp_packet(const std::string& attributes, const std::string& elements) {
  return "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF><rdf:Description " + attributes + ">" +
         elements + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

// Stored 16×8 and shown 8×16. Everything that must not leak spells SECRET or WHERE.
Value photograph() {
  const auto offset = [](double at) { return number_tag(tag_type::kLong, {at}); };
  std::string exif = tiff_header(8);
  const auto put = [&](std::size_t at, const Tags& tags) {
    exif.resize(at);
    exif += directory_bytes(tags, at);
  };
  put(8, {{TIFFTAG_ORIENTATION, shorts({6})},
          {TIFFTAG_XRESOLUTION, fraction(150)},
          {TIFFTAG_YRESOLUTION, fraction(300)},
          {TIFFTAG_COPYRIGHT, text_tag("Ann 2024")},
          {TIFFTAG_EXIFIFD, offset(200)},
          {TIFFTAG_GPSIFD, offset(400)},
          {50341, text_tag("SECRET of a vendor")}});
  put(200, {{EXIFTAG_DATETIMEORIGINAL, text_tag("2024:03:01 10:00:00")},
            {EXIFTAG_MAKERNOTE, text_tag("SECRET preview")},
            {EXIFTAG_PIXELXDIMENSION, shorts({16})}});
  put(400, {{GPSTAG_MAPDATUM, text_tag("WHERE")}});
  const std::string xmp = xmp_packet(
      "tiff:Orientation='6' e:GPSLatitude='WHERE' xmp:Rating='4'",
      "<exif:PixelXDimension>16</exif:PixelXDimension><photoshop:City>WHERE</photoshop:City>"
      "<xmp:Thumbnails><i>SECRET</i></xmp:Thumbnails><own:Data>SECRET" +
          std::string(300, 'A') + "</own:Data>");
  std::string file = encoded(".jpg", noise(Shape::image(DType::u8, 16, 8, 3)));
  file.insert(2, marker("Exif\0\0"s + exif) + marker("http://ns.adobe.com/xap/1.0/\0"s + xmp));
  return read_string(file, "a.jpg").value;
}

Value resized(const Value& value, const AffineMap& to_file) {
  Facts facts = value.facts();
  facts.placement.to_file = to_file;
  return noise(Shape::image(DType::u8, 4, 8, 3), facts);
}

TEST(Origin, IsCarriedAmongAllFormatsAndCorrected) {
  for (const char* name : carriers()) {
    SCOPED_TRACE(name);
    const Value read = round_trip(name, resized(photograph(), {2, 0, 0, 0, 2, 0}));
    EXPECT_EQ(size_text(read.shape()), "4×8");
    const Origin& origin = *read.facts().origin;
    EXPECT_EQ(text_of(origin.exif.image, TIFFTAG_COPYRIGHT), "Ann 2024");
    EXPECT_EQ(text_of(origin.exif.photo, EXIFTAG_DATETIMEORIGINAL), "2024:03:01 10:00:00");
    EXPECT_EQ(number_of(origin.exif.photo, EXIFTAG_PIXELXDIMENSION), 4);
    EXPECT_EQ(origin.resolution, (DotsPerInch{300, 150}));
    EXPECT_THAT(origin.xmp, AllOf(HasSubstr("Orientation=\"1\""), HasSubstr("Rating=\"4\""),
                                  HasSubstr("PixelXDimension>4<")));
  }
  const Origin in_exr = *round_trip("a.exr", photograph()).facts().origin;
  EXPECT_EQ(text_of(in_exr.exif.image, TIFFTAG_COPYRIGHT), "Ann 2024");
  EXPECT_EQ(in_exr.resolution, (DotsPerInch{300, 150}));
}

TEST(Origin, AQuarterTurnSwapsTheResolution) {
  EXPECT_EQ(
      round_trip("a.jpg", resized(photograph(), {0, 2, 0, -2, 0, 16})).facts().origin->resolution,
      (DotsPerInch{150, 300}));
}

TEST(Origin, LeavesOutTheLocationAndPreviewsAndSaysSo) {
  const Value photo = photograph();
  for (const char* name : carriers()) {
    SCOPED_TRACE(name);
    const Encoded kept = write_bytes(name, photo);
    EXPECT_THAT(bytes_of(kept.bytes), AllOf(Not(HasSubstr("WHERE")), Not(HasSubstr("SECRET"))));
    EXPECT_THAT(kept.notes, ElementsAre(HasSubstr("location"), HasSubstr("previews")));

    const std::string all =
        bytes_of(write_bytes(name, photo, {.metadata = KeptMetadata::all}).bytes);
    EXPECT_THAT(all, Not(HasSubstr("SECRET")));
    const Origin origin = *read_string(all, name).value.facts().origin;
    EXPECT_EQ(text_of(origin.exif.location, GPSTAG_MAPDATUM), "WHERE");
    EXPECT_THAT(origin.xmp, HasSubstr("GPSLatitude"));

    const std::string none =
        bytes_of(write_bytes(name, photo, {.metadata = KeptMetadata::none}).bytes);
    EXPECT_THAT(none, AllOf(Not(HasSubstr("2024")), Not(HasSubstr("xmpmeta"))));
    EXPECT_EQ(read_string(none, name).value.facts().origin->resolution, std::nullopt);
  }
}

TEST(Origin, BigEndianExifBecomesLittleEndian) {
  const ReadOptions options;
  Input input("a", options);
  Origin origin;
  const std::string block =
      "MM\0*\0\0\0\10\0\2"
      "\1\x12\0\3\0\0\0\1\0\10\0\0"
      "\1\x1a\0\5\0\0\0\1\0\0\0\x26"
      "\0\0\0\0\0\0\2\x58\0\0\0\2"s;
  EXPECT_EQ(read_exif(block, origin, input).orientation, 8);
  EXPECT_EQ(number_of(first_tags(exif_block(origin)), TIFFTAG_XRESOLUTION), 300);
  EXPECT_THAT(input.notes(), IsEmpty());
  read_exif(block.substr(0, 40), origin, input);
  EXPECT_THAT(input.notes(), ElementsAre(HasSubstr("damaged")));
}

TEST(Origin, XmpThatCannotBeCheckedIsLeftOut) {
  EXPECT_FALSE(corrected_xmp("<a><GPSLatitude>1</a>", {}));
  std::string deep;
  for (const char* tag : {"<a>", "</a>"}) {
    for (int level = 0; level < 100'000; ++level) deep += tag;
  }
  EXPECT_FALSE(corrected_xmp(deep, {}));
}

TEST(Origin, FacesAreNotMarkedWhereTheyNoLongerAre) {
  const std::string packet = xmp_packet("", "<mwg-rs:Regions>Ann</mwg-rs:Regions>");
  EXPECT_THAT(corrected_xmp(packet, {}).value().packet, HasSubstr("Ann"));
  EXPECT_THAT(corrected_xmp(packet, {.has_moved = true}).value().packet, Not(HasSubstr("Ann")));
}

}  // namespace
}  // namespace warplight::io
