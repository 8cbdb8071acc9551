#include "render/data/shading.hpp"

#include "compute/core/facts/colour.hpp"
#include "compute/core/facts/look.hpp"

namespace warplight::render {
namespace {

const Summary& summary_for(const Picture& picture) {
  return picture.of_stack ? *picture.of_stack : picture.summary;
}

Contrast natural_contrast(const Picture& picture) {
  const Shape& shape = picture.shape();
  const Range& extent = summary_for(picture).extent;
  const Facts& facts = picture.value.facts();
  if (facts.role == Role::mask && extent.high <= 1) {
    return is_integer(shape.dtype) ? Contrast::extent : Contrast::type;
  }
  if (shape.dtype == DType::u8 && facts.look && !facts.look->palette.empty()) return Contrast::type;
  if (facts.role == Role::measurement) {
    // Colours have no legend, and a few strong edges would leave the rest of them black.
    return picture.summary.colours > 1 ? Contrast::robust : Contrast::extent;
  }
  // Cameras on microscopes fill only 10 to 14 of the 16 bits, which would look black.
  const bool is_dim = shape.dtype == DType::u16 && extent.high < 0x4000 && extent.high > extent.low;
  return is_dim && !facts.colour.is_linear ? Contrast::robust : Contrast::type;
}

/// Follows the file's look and profile, as far as the user has not chosen otherwise.
void follow_file(const Facts& facts, const DisplaySettings& chosen, bool is_solo, int colours,
                 Shading& shading) {
  const Look* look = facts.look.get();
  const auto range = look != nullptr ? look->range_of_channel(shading.first_channel) : std::nullopt;
  if (range && shading.first_channel < colours &&
      (chosen.contrast == Contrast::automatic ||
       (chosen.contrast == Contrast::type && look->range_is_depth))) {
    shading.range = {range->low, range->high};
    shading.is_stretched = !look->range_is_depth;
  }
  if (is_solo) return;
  if (look != nullptr && !look->palette.empty() && colours == 1 &&
      chosen.colour_map == ColourMap::automatic) {
    shading.palette = facts.look;
  } else if (!shading.logarithmic) {
    shading.profile = colour_table(facts, colours);
  }
}

Range range_of(const Picture& picture, Contrast contrast, int channel) {
  const Summary& summary = summary_for(picture);
  if (contrast == Contrast::type) return {0, full_scale(picture.shape().dtype)};
  const Range own{summary.channels[channel].least, summary.channels[channel].most};
  if (channel >= summary.colours) return own;
  const int alone = is_composite(picture) ? channel : -1;
  const Range robust{summary.quantile(0.005, alone), summary.quantile(0.995, alone)};
  return contrast == Contrast::robust && robust.high > robust.low ? robust
         : alone < 0                                              ? summary.extent
                                                                  : own;
}

/// Linear shades would show nothing but the few largest numbers of such a matrix.
bool spans_many_decades(const Picture& picture) {
  const Summary& summary = summary_for(picture);
  const double largest = std::max(-summary.extent.low, summary.extent.high);
  return (picture.shape().kind == Kind::sparse || is_complex(picture.shape().dtype)) &&
         largest > summary.least_magnitude * 1e4;
}

}  // namespace

bool is_composite(const Picture& picture) {
  const int colours = picture.summary.colours;
  const Look* look = picture.value.facts().look.get();
  return colours == 2 || colours > kKernelChannels ||
         (colours > 1 && look != nullptr && !look->channel_colours.empty());
}

std::vector<Stain> stains_of(const Picture& picture, const DisplaySettings& look) {
  const int colours = picture.summary.colours;
  const Look file = picture.value.facts().look ? *picture.value.facts().look : Look{};
  const bool is_automatic = look.contrast == Contrast::automatic;
  const Contrast contrast = is_automatic ? natural_contrast(picture) : look.contrast;
  // The many bands of a satellite's picture would add up to white.
  const int shown_at_first = file.channel_colours.empty() ? 3 : Look::kShownAtFirst;
  std::vector<Stain> stains;
  for (int c = 0; c < colours; ++c) {
    const ChannelChoice choice = look.channels.contains(c) ? look.channels.at(c) : ChannelChoice{};
    const auto [red, green, blue] = file.colour_of_channel(c, colours);
    const std::optional<Look::Range> saved = file.range_of_channel(c);
    const bool follows_file =
        saved && (is_automatic || (contrast == Contrast::type && file.range_is_depth));
    Range range = choice.range.value_or(follows_file ? Range{saved->low, saved->high}
                                                     : range_of(picture, contrast, c));
    if (range.high <= range.low) range.high = range.low + std::max(std::abs(range.low) * 1e-6, 1.0);
    stains.push_back({c, range, choice.colour.value_or(red << 16 | green << 8 | blue),
                      choice.is_shown.value_or(c < shown_at_first)});
  }
  return stains;
}

Shading shading_of(const Picture& picture, const DisplaySettings& look) {
  const Shape& shape = picture.shape();
  const Facts& facts = picture.value.facts();
  const Summary& summary = summary_for(picture);
  if (picture.plot) return {.style = Style::plot};
  if (facts.is_labels()) return {.style = Style::labels};
  if (picture.is_rendering) return {.range = {0, 255}, .colours = 3};

  const bool solo = look.channel >= 0 && look.channel < shape.channels && shape.channels > 1;
  const Contrast contrast =
      look.contrast == Contrast::automatic ? natural_contrast(picture) : look.contrast;
  const bool is_data = facts.role == Role::measurement;
  Shading shading{
      .range = range_of(picture, contrast, solo ? look.channel : 0),
      .logarithmic = look.spacing == Spacing::logarithmic ||
                     (look.spacing == Spacing::automatic && spans_many_decades(picture)),
      .first_channel = solo ? look.channel : 0,
      .colours = solo ? 1 : std::min(summary.colours, 3),
      .alpha = solo ? Alpha::none : facts.alpha,
      .linear_light = facts.colour.is_linear,
      .colour_map = look.colour_map,
      .is_stretched = contrast != Contrast::type};
  follow_file(facts, look, solo, summary.colours, shading);

  Range& range = shading.range;
  if (const auto choice = look.channels.find(shading.first_channel);
      shading.colours == 1 && choice != look.channels.end() && choice->second.range) {
    range = *choice->second.range;
    shading.is_stretched = true;
  }
  if (is_composite(picture) && !solo && !shading.logarithmic) {
    std::vector<Stain> stains = stains_of(picture, look);
    std::erase_if(stains, [](const Stain& stain) { return !stain.is_shown; });
    stains.resize(std::min<std::size_t>(stains.size(), Stain::kMostShown));
    return {.colours = 3,
            .alpha = facts.alpha,
            .linear_light = facts.colour.is_linear,
            .stains = std::move(stains)};
  }
  const double largest = std::max(-range.low, range.high);
  const bool is_signed = range.low < 0 && range.high > 0 && !shading.logarithmic;
  if (look.colour_map == ColourMap::automatic && !shading.palette) {
    // Zero belongs in the middle only where both signs have a real share of the range.
    const bool balanced = is_signed && std::min(-range.low, range.high) > largest / 8;
    shading.colour_map = balanced && shading.colours == 1 ? ColourMap::diverging
                         : is_data                        ? ColourMap::viridis
                                                          : ColourMap::grey;
  }
  if (shading.logarithmic) {
    constexpr double kWidestRatio = 1e16;
    range = {std::max({summary.least_magnitude, largest / kWidestRatio, 1e-300}),
             std::max(largest, 1e-300)};
    if (range.high <= range.low) range = {range.high / 10, range.high};
  } else if (shading.colour_map == ColourMap::diverging && is_signed) {
    range = {-largest, largest};
  } else if (range.high <= range.low) {
    range =
        range.low == 0 ? Range{0, 1} : Range{std::min(range.low, 0.0), std::max(range.high, 0.0)};
  }

  if (shape.kind == Kind::table && look.contrast == Contrast::automatic && !shading.logarithmic) {
    range = {-1, 1};  // The only table that is drawn cell by cell holds correlations.
    if (look.colour_map == ColourMap::automatic) shading.colour_map = ColourMap::diverging;
  }
  if (shape.kind == Kind::sparse) {
    shading.style = Style::sparse;
  } else if (shading.colours == 1 &&
             (is_data || shading.palette || shading.colour_map != ColourMap::grey)) {
    shading.style = Style::mapped;
    shading.profile = nullptr;
  }
  return shading;
}

ColourStops stops_of(const Shading& shading) {
  ColourStops stops = stops_of(shading.colour_map);
  for (int i = 0; shading.palette && i < std::ssize(stops); ++i) {
    const auto [red, green, blue] = shading.palette->colour_at(i / 8.0);
    stops[i] = red << 16 | green << 8 | blue;
  }
  return stops;
}

const ColourStops& stops_of(ColourMap colour_map) {
  // Viridis and inferno are by Nathaniel Smith and Stéfan van der Walt (CC0).
  static constexpr ColourStops kGrey = {0x000000, 0x202020, 0x404040, 0x606060, 0x808080,
                                        0x9F9F9F, 0xBFBFBF, 0xDFDFDF, 0xFFFFFF};
  static constexpr ColourStops kViridis = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                           0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
  static constexpr ColourStops kInferno = {0x000004, 0x210C4A, 0x57106E, 0x8A226A, 0xBC3754,
                                           0xE45A31, 0xF98E09, 0xF9CB35, 0xFCFFA4};
  static constexpr ColourStops kDiverging = {0x1F4E9C, 0x3F7DC4, 0x7BADDA, 0xBBD6E9, 0xF3F1EE,
                                             0xF6C9AE, 0xE9936F, 0xCF5743, 0xA11C2C};
  if (colour_map == ColourMap::viridis) return kViridis;
  if (colour_map == ColourMap::inferno) return kInferno;
  return colour_map == ColourMap::diverging ? kDiverging : kGrey;
}

}  // namespace warplight::render
