#include "compute/io/image/origin/xmp.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <pugixml.hpp>

#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view name, Words names) { return std::ranges::count(names, name) > 0; }

bool mentions(std::string_view name, Words parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

// An image within XMP is base64, whatever its maker calls the property.
bool is_encoded_data(std::string_view text) {
  constexpr std::size_t kShortest = 200;
  text = trimmed(text);
  const std::size_t unbroken = std::min(text.find_first_of(" \r\n"), text.size());
  return text.size() >= kShortest && unbroken >= 60 && std::ranges::all_of(text, [](char c) {
           return is_digit(c) || is_space(c) || c == '+' || c == '/' || c == '=' ||
                  ((c | 32) >= 'a' && (c | 32) <= 'z');
         });
}

// A property is an element or an attribute. A file chooses its own prefixes, so only the rest of a
// name counts.
class Corrector {
 public:
  explicit Corrector(const XmpCorrections& corrections) : corrections_(corrections) {}

  void correct(pugi::xml_node node) {
    for (pugi::xml_attribute attribute = node.first_attribute(); !attribute.empty();) {
      pugi::xml_attribute one = std::exchange(attribute, attribute.next_attribute());
      if (std::string_view(one.name()).starts_with("xmlns")) continue;
      const std::string name = plain_name(one.name());
      if (is_left_out(name, one.value())) {
        node.remove_attribute(one);
      } else if (const auto number = true_number(name)) {
        one.set_value(*number);
      }
    }
    for (pugi::xml_node child = node.first_child(); !child.empty();) {
      const pugi::xml_node one = std::exchange(child, child.next_sibling());
      if (one.type() != pugi::node_element) continue;
      const std::string name = plain_name(one.name());
      if (is_left_out(name, one.child_value())) {
        node.remove_child(one);
      } else if (const auto number = true_number(name)) {
        one.text().set(*number);
      } else {
        correct(one);
      }
    }
  }

  CorrectedXmp result;

 private:
  static std::string plain_name(std::string_view name) {
    return lower_case(name.substr(name.find(':') + 1));
  }

  bool is_left_out(std::string_view name, std::string_view text) {
    if (mentions(name, {"thumbnail", "preview", "motionphoto", "microvideo"}) ||
        is_among(name, {"hasextendedxmp", "directory", "makernote", "pageinfo"}) ||
        is_encoded_data(text)) {
      result.had_previews = true;
      return true;
    }
    const bool is_place = name.starts_with("gps") || name.starts_with("location") ||
                          mentions(name, {"latitude", "longitude", "longtitude", "altitude"}) ||
                          name.ends_with("targetlat") || name.ends_with("targetlon") ||
                          is_among(name, {"lat", "lon", "long", "city", "state", "provincestate",
                                          "country", "countrycode", "countryname", "sublocation"});
    if (is_place && !corrections_.keeps_location) {
      result.had_location = true;
      return true;
    }
    if (corrections_.has_moved &&
        (is_among(name, {"regions", "regioninfo", "imageregion", "subjectarea", "subjectlocation",
                         "xresolution", "yresolution", "resolutionunit"}) ||
         mentions(name, {"pano", "croppedarea"}))) {
      return true;
    }
    // These describe how the pixels were stored.
    return is_among(name, {"bitspersample", "compression", "photometricinterpretation",
                           "samplesperpixel", "iccprofile", "colormode", "format"});
  }

  std::optional<int> true_number(std::string_view name) const {
    if (name == "orientation") return 1;
    if (is_among(name, {"imagewidth", "pixelxdimension"})) return corrections_.width;
    if (is_among(name, {"imagelength", "pixelydimension"})) return corrections_.height;
    return std::nullopt;
  }

  XmpCorrections corrections_;
};

// Correcting and removing both recurse.
struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < 64; }
};

}  // namespace

std::optional<CorrectedXmp> corrected_xmp(std::string_view packet,
                                          const XmpCorrections& corrections) {
  pugi::xml_document document;
  DepthCheck check;
  if (!document.load_buffer(packet.data(), packet.size()) || !document.traverse(check)) {
    return std::nullopt;
  }
  Corrector corrector(corrections);
  corrector.correct(document.root());
  std::ostringstream text;
  text << "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>";
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
  text << "<?xpacket end=\"w\"?>";
  corrector.result.packet = text.str();
  return std::move(corrector.result);
}

}  // namespace warplight::io
