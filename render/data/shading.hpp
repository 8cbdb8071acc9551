#pragma once

#include <array>
#include <map>

#include "render/data/picture.hpp"
#include "render/palette.hpp"

namespace warplight {
struct ColourTable;
}

namespace warplight::render {

enum class ColourMap : std::uint8_t { automatic, grey, viridis, inferno, diverging };
enum class Contrast : std::uint8_t {
  automatic,  ///< The file's range, else the type's where that suits, else the data's own.
  type,       ///< 0 to white.
  extent,     ///< The least value to the most.
  robust,     ///< Leaves out the darkest and brightest half per cent.
};
enum class Spacing : std::uint8_t { automatic, linear, logarithmic };

/// What the user has chosen for one channel, in place of what its file or its numbers suggest.
struct ChannelChoice {
  static constexpr int kMostChannels = 64;

  std::optional<bool> is_shown;
  std::optional<Colour> colour;
  std::optional<Range> range;

  bool operator==(const ChannelChoice&) const = default;
};

/// The user's choices of how data is shown. None of them changes the data.
struct DisplaySettings {
  int channel = -1;     ///< One channel alone, or all if negative.
  double exposure = 0;  ///< In stops.
  Contrast contrast = Contrast::automatic;
  Spacing spacing = Spacing::automatic;
  ColourMap colour_map = ColourMap::automatic;
  std::map<int, ChannelChoice> channels;

  bool operator==(const DisplaySettings&) const = default;
};

/// In the order of layer.frag's constants.
enum class Style : std::uint8_t { colour, mapped, sparse, labels, plot, tinted, doubt };

/// A channel that shines in a colour of its own.
struct Stain {
  static constexpr int kMostShown = 8;

  int channel = 0;
  Range range;
  Colour colour = 0;
  bool is_shown = true;

  bool operator==(const Stain&) const = default;
};

/// What the display settings come to for one picture.
struct Shading {
  Style style = Style::colour;
  Range range;  ///< In stored values; of magnitudes, if logarithmic.
  bool logarithmic = false;
  int first_channel = 0;
  int colours = 1;
  Alpha alpha = Alpha::none;
  bool linear_light = false;
  ColourMap colour_map = ColourMap::grey;
  bool is_stretched = false;  ///< A colour image whose range is not 0 to white.
  /// At most one of these is set, and gives the colours.
  std::shared_ptr<const ColourTable> profile;
  std::shared_ptr<const Look> palette;
  std::optional<std::vector<Stain>> stains;  ///< Those that are shown, which add up.

  /// Whether texels are proportional to light.
  bool gives_light() const { return linear_light || profile; }

  bool operator==(const Shading&) const = default;
};

Shading shading_of(const Picture& picture, const DisplaySettings& look);

/// Whether its channels are shown each in its own colour, and not as red, green and blue.
bool is_composite(const Picture& picture);
/// One for each channel but alpha.
std::vector<Stain> stains_of(const Picture& picture, const DisplaySettings& look);

/// Nine evenly spaced colours, as 0xRRGGBB.
using ColourStops = std::array<std::uint32_t, 9>;
const ColourStops& stops_of(ColourMap colour_map);
/// Of its palette, or else of its colour map.
ColourStops stops_of(const Shading& shading);

}  // namespace warplight::render
