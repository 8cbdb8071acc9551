#include "compute/io/image/exr/attributes.hpp"

#include <algorithm>
#include <set>

#include <ImfChannelList.h>
#include <ImfStandardAttributes.h>

#include "compute/core/facts/colour.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/matrix/array.hpp"

namespace warplight::io {
namespace {

using Strings = std::vector<std::string>;

constexpr const char* kStatementAttribute = "warplight";
// The names of the channels, a line each. A file lists them in the order of the alphabet.
constexpr const char* kOrderAttribute = "warplightChannels";

struct Counterpart {
  const char* attribute;
  Tags Exif::*directory;
  std::uint16_t tag;
};

constexpr Counterpart kCounterparts[] = {{"owner", &Exif::image, exif_tag::kCopyright},
                                         {"comments", &Exif::image, exif_tag::kDescription},
                                         {"capDate", &Exif::photo, exif_tag::kDateTaken}};

std::string text_attribute(const Imf::Header& header, const char* name) {
  const auto* found = header.findTypedAttribute<Imf::StringAttribute>(name);
  return found == nullptr ? "" : found->value();
}

// The plain colours with their alpha, else the first layer's, else none.
Strings colours_among(const Strings& all, const Imf::ChannelList& list) {
  const auto has = [&](const std::string& name) { return list.findChannel(name) != nullptr; };
  Strings layers = {""};
  for (const std::string& name : all) {
    if (name.ends_with(".R")) layers.push_back(name.substr(0, name.size() - 1));
  }
  for (const std::string& layer : layers) {
    Strings chosen;
    if (has(layer + 'R') && has(layer + 'G') && has(layer + 'B')) {
      chosen = {layer + 'R', layer + 'G', layer + 'B'};
    } else if (has(layer + 'Y') && !has(layer + 'X')) {
      chosen = {layer + 'Y'};
    } else {
      continue;
    }
    if (has(layer + 'A')) chosen.push_back(layer + 'A');
    return chosen;
  }
  return {};
}

Strings names_for(const Value& image) {
  const int count = image.shape().channels;
  if (const Names& names = image.facts().channel_names) {
    const auto is_valid = [](const std::string& name) {
      return !name.empty() && name.size() < 256 &&
             std::ranges::none_of(name, [](char c) { return c == '\n' || c == '\0'; });
    };
    if (std::ranges::all_of(*names, is_valid) &&
        std::ssize(std::set(names->begin(), names->end())) == count) {
      return *names;
    }
  }
  Strings names = count < 3 ? Strings{"Y", "A"} : Strings{"R", "G", "B", "A"};
  names.resize(count);
  for (int c = 0; c < count && count > 4; ++c) names[c] = fmt::format("C{:04}", c);
  return names;
}

void write_origin(Imf::Header& header, const Value& image, Output& output) {
  Origin origin = carried_origin({.name = "EXR", .has_spacing = true}, image, output);
  for (const auto& [attribute, directory, tag] : kCounterparts) {
    const std::string text(text_of(origin.exif.*directory, tag));
    if (!text.empty()) header.insert(attribute, Imf::StringAttribute(text));
  }
  if (origin.resolution) {
    Imf::addXDensity(header, static_cast<float>(origin.resolution->x));
    header.pixelAspectRatio() =
        static_cast<float>(std::clamp(origin.resolution->y / origin.resolution->x, 1e-5, 1e5));
  }
  // The width, the height and the colour space are always among the photograph's tags.
  if (origin.exif.image.size() > 2 || origin.exif.photo.size() > 4 || !origin.xmp.empty() ||
      !origin.exif.location.empty()) {
    output.note("of EXIF and XMP, EXR holds the date, copyright and description; .tif keeps all");
  }
}

}  // namespace

ExrChannels channels_in(const Imf::Header& header, Input& input) {
  const Imf::ChannelList& list = header.channels();
  Strings all;
  for (auto channel = list.begin(); channel != list.end(); ++channel)
    all.emplace_back(channel.name());
  if (std::ssize(all) > limits::kMaxChannels) {
    throw Error("it has {} channels, but the limit is {}", all.size(), limits::kMaxChannels);
  }
  Strings names = colours_among(all, list);
  const Strings colour_names = names;
  std::size_t colours = names.size();
  for (const std::string& name : all) {
    if (std::ranges::count(colour_names, name) == 0) names.push_back(name);
  }
  Strings stated = split(text_attribute(header, kOrderAttribute), '\n');
  const bool is_ours = stated.size() == all.size() && std::ranges::is_permutation(stated, all);
  if (is_ours) names = stated;
  if (!input.options().variable.empty() || (colours < all.size() && all.size() > 1 && !is_ours)) {
    Strings variables = colours > 0 ? Strings{"all", "colour"} : Strings{"all"};
    variables.insert(variables.end(), names.begin(), names.end());
    const std::string chosen = choose_variable(variables, "all", input);
    if (chosen == "colour" && colours > 0) {
      names = colour_names;
    } else if (chosen != "all") {
      names = {chosen};
      colours = 0;
    }
  }
  Facts facts{.role = colours > 0 ? Role::picture : Role::measurement,
              .alpha = colours == names.size() ? Alpha::premultiplied : Alpha::none,
              .colour = {.is_linear = colours > 0}};
  if (colours < names.size()) facts.channel_names = std::make_shared<const Strings>(names);
  return {std::move(names), std::move(facts)};
}

void read_attributes(const Imf::Header& header, const Shape& shape, Facts& facts, Input& input) {
  if (Imf::hasChromaticities(header) && shape.channels >= 3) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    const Primaries primaries = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
    if (!are_srgb(primaries)) facts.colour.profile = make_profile(primaries, 1.0, 3);
  }
  Origin origin{.had_previews = header.hasPreviewImage()};
  for (const auto& [attribute, directory, tag] : kCounterparts) {
    const std::string text = text_attribute(header, attribute);
    if (!text.empty()) (origin.exif.*directory)[tag] = text_tag(text);
  }
  if (Imf::hasXDensity(header)) {
    origin.resolution =
        dots_per_inch(Imf::xDensity(header), Imf::xDensity(header) * header.pixelAspectRatio(), 1);
  }
  facts.origin = std::make_shared<const Origin>(std::move(origin));
  if (const auto statement = statement_in(text_attribute(header, kStatementAttribute), shape.cols,
                                          shape.rows, shape.channels)) {
    statement->apply_to(facts, input);
  }
}

std::vector<std::string> describe_in(Imf::Header& header, const Value& image, Output& output) {
  Strings names = names_for(image);
  std::string order;
  for (const std::string& name : names) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    order += (order.empty() ? "" : "\n") + name;
  }
  header.insert(kOrderAttribute, Imf::StringAttribute(order));
  header.insert(kStatementAttribute,
                Imf::StringAttribute(statement_text({.facts = image.facts()}, image.shape())));
  if (const auto primaries = primaries_of(image.facts().colour.profile)) {
    const auto point = [&](std::size_t i) {
      return Imath::V2f(Imath::V2d((*primaries)[2 * i], (*primaries)[2 * i + 1]));
    };
    Imf::addChromaticities(header, {point(0), point(1), point(2), point(3)});
  }
  write_origin(header, image, output);
  return names;
}

}  // namespace warplight::io
