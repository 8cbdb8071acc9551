#include "compute/io/image/tiff/ome.hpp"

#include <set>
#include <sstream>

#include <pugixml.hpp>

#include "compute/io/matrix/array.hpp"
#include "compute/io/stack/units.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

using Node = pugi::xml_node;

/// Whatever prefix their namespace has.
std::vector<Node> children_called(const Node& parent, std::string_view name) {
  std::vector<Node> found;
  for (const Node& node : parent.children()) {
    const std::string_view whole = node.name();
    if (whole.substr(whole.find(':') + 1) == name) found.push_back(node);
  }
  return found;
}

Node child_called(const Node& parent, std::string_view name) {
  const std::vector<Node> found = children_called(parent, name);
  return found.empty() ? Node() : found.front();
}

std::int64_t count_in(const Node& node, const std::string& name, std::int64_t absent) {
  return std::min<std::int64_t>(count_from(node.attribute(name.c_str()).value()).value_or(absent),
                                INT32_MAX);
}

void read_sizes(const Node& pixels, OmeImage& image) {
  const std::string_view unit = pixels.attribute("PhysicalSizeXUnit").as_string("um");
  const auto size = [&](const std::string& name) {
    const auto ratio =
        length_ratio(pixels.attribute((name + "Unit").c_str()).as_string("um"), unit);
    return number_from(pixels.attribute(name.c_str()).value()).value_or(0) * ratio.value_or(0);
  };
  image.width = count_in(pixels, "SizeX", 0);
  image.spacing =
      spacing_in(unit, size("PhysicalSizeX"), size("PhysicalSizeY"), size("PhysicalSizeZ"));
  image.knows_depth = size("PhysicalSizeZ") > 0;
  image.time_step_s =
      seconds_in(pixels.attribute("TimeIncrementUnit").as_string("s"),
                 number_from(pixels.attribute("TimeIncrement").value()).value_or(0));
}

void read_channels(const Node& pixels, OmeImage& image) {
  for (const Node& channel : children_called(pixels, "Channel")) {
    if (const auto name = channel.attribute("Name")) image.names.emplace_back(name.value());
    if (const auto colour = channel.attribute("Color")) {
      const auto part = [&](int shift) {
        return static_cast<std::uint8_t>(colour.as_llong() >> shift);
      };
      image.colours.push_back({part(24), part(16), part(8)});
    }
  }
}

/// Finds the page of each plane, and returns what is wrong if that fails.
std::string find_pages(const Node& pixels, int pages, int samples, PageOrder& result) {
  const std::string_view fastest_first = pixels.attribute("DimensionOrder").as_string("XYCZT");
  if (!fastest_first.starts_with("XY") ||
      !std::ranges::is_permutation(fastest_first.substr(2), std::string_view("TZC")))
    return fmt::format("its OME description has the unknown order {}", excerpt(fastest_first));
  const std::string letters(fastest_first.rbegin(), fastest_first.rend() - 2);
  std::vector<std::int64_t> lengths;
  double planes = 1;
  for (const char letter : letters) {
    const std::int64_t size = count_in(pixels, std::string("Size") + letter, 1);
    planes *= static_cast<double>(
        lengths.emplace_back(std::max<std::int64_t>(size / (letter == 'C' ? samples : 1), 1)));
  }
  const std::vector<Node> runs = children_called(pixels, "TiffData");
  std::set<std::string_view> files;
  for (const Node& run : runs) {
    if (const Node file = child_called(run, "UUID")) files.insert(file.child_value());
  }
  if (files.size() > 1)
    return fmt::format(
        "its planes are spread over {} files; join them into one, or choose a page with --page",
        files.size());
  if (planes > pages)
    return fmt::format(
        "its OME description has {} planes, but the file only {}: it is truncated or incomplete",
        planes, pages);

  PageOrder order = PageOrder::of(letters, lengths, PageOrder::Naming::by_file);
  std::vector<int> found(runs.empty() ? 0 : static_cast<std::size_t>(planes), -1);
  for (const Node& run : runs) {
    const auto first = [&](Dimension dimension) {
      const std::string name = std::string("First") + kAxisLetters[static_cast<int>(dimension)];
      return static_cast<int>(
          std::min<std::int64_t>(count_in(run, name, 0), order.length(dimension) - 1));
    };
    std::int64_t page = count_in(run, "IFD", 0);
    const std::int64_t end = std::min<std::int64_t>(
        page + count_in(run, "PlaneCount",
                        count_in(run, "NumPlanes", run.attribute("IFD") ? 1 : pages)),
        pages);
    for (int plane = order.page_at(first(Dimension::t), first(Dimension::z), first(Dimension::c));
         page < end && plane < std::ssize(found) && found[plane] < 0; ++plane)
      found[plane] = static_cast<int>(page++);
  }
  if (const auto missing = std::ranges::count(found, -1); missing > 0)
    return fmt::format(
        "{} of the {} planes in its OME description have no page: it is truncated or incomplete",
        missing, planes);
  order.pages = std::move(found);
  result = std::move(order);
  return {};
}

}  // namespace

std::optional<OmeImage> ome_image_in(std::string_view text, int pages, int samples, Input& input) {
  if (text.find("OME") == std::string_view::npos) return std::nullopt;
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size());
  const std::vector<Node> images = children_called(child_called(document, "OME"), "Image");
  if (images.empty()) return std::nullopt;
  std::size_t chosen = 0;
  if (images.size() > 1 && (!input.options().page || !input.options().variable.empty())) {
    std::vector<std::string> numbers;
    for (std::size_t i = 1; i <= images.size(); ++i) numbers.push_back(fmt::format("image{}", i));
    chosen = std::ranges::find(numbers, choose_variable(numbers, "", input)) - numbers.begin();
  }
  const Node pixels = child_called(images[chosen], "Pixels");
  OmeImage image;
  read_sizes(pixels, image);
  read_channels(pixels, image);
  image.fault = find_pages(pixels, pages, std::max(samples, 1), image.order);
  return image;
}

std::string ome_text(const Shape& shape, const Facts& facts, int samples) {
  constexpr const char* kTypes[] = {"uint8", "uint16", "int32", "float", "double"};
  pugi::xml_document document;
  const auto set = [](Node node, const std::string& name, const auto& value) {
    node.append_attribute(name.c_str()) = fmt::format("{}", value).c_str();
  };
  Node ome = document.append_child("OME");
  set(ome, "xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
  set(ome, "Creator", "Warplight");
  Node image = ome.append_child("Image");
  set(image, "ID", "Image:0");
  Node pixels = image.append_child("Pixels");
  set(pixels, "ID", "Pixels:0");
  set(pixels, "DimensionOrder", "XYCZT");
  set(pixels, "Type", kTypes[static_cast<int>(shape.dtype)]);
  for (const char letter : kAxisLetters)
    set(pixels, std::string("Size") + letter,
        shape.extent(static_cast<Dimension>(kAxisLetters.find(letter))));
  if (const auto& spacing = facts.placement.spacing) {
    for (const auto& [letter, size] :
         {std::pair('X', spacing->x), {'Y', spacing->y}, {'Z', spacing->z}}) {
      if (letter == 'Z' && shape.planes == 1) break;
      set(pixels, fmt::format("PhysicalSize{}", letter), size);
      set(pixels, fmt::format("PhysicalSize{}Unit", letter),
          spacing->unit == "um"   ? "µm"
          : spacing->unit.empty() ? "pixel"
                                  : spacing->unit);
    }
  }
  if (facts.placement.time_step_s > 0) set(pixels, "TimeIncrement", facts.placement.time_step_s);
  const int channels = shape.channels / samples;
  for (int c = 0; c < channels; ++c) {
    const Node channel = pixels.append_child("Channel");
    set(channel, "ID", fmt::format("Channel:0:{}", c));
    set(channel, "SamplesPerPixel", samples);
    if (samples == 1 && facts.channel_names)
      set(channel, "Name", printable(facts.channel_names->at(c)));
    if (channels == 1) continue;
    const auto [red, green, blue] =
        (facts.look ? *facts.look : Look{}).colour_of_channel(c, channels);
    set(channel, "Color",
        static_cast<std::int32_t>(std::uint32_t{red} << 24 | green << 16 | blue << 8 | 255));
  }
  const Node run = pixels.append_child("TiffData");
  set(run, "IFD", 0);
  set(run, "PlaneCount", std::int64_t{shape.grids()} * channels);
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace warplight::io
