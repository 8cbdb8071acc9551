#pragma once

// Colour management. Little CMS does all of it, and only colour.cpp knows that.

#include <array>
#include <functional>
#include <optional>

#include "compute/core/facts/colour_lookup.hpp"
#include "compute/core/facts/facts.hpp"
#include "compute/core/value/view.hpp"

namespace warplight {

/// An ICC profile's bytes.
using Profile = std::shared_ptr<const std::vector<std::uint8_t>>;

/// CIE x and y of red, green, blue and white.
using Primaries = std::array<double, 8>;
inline constexpr Primaries kSrgbPrimaries = {0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};

/// Whether they are sRGB's, as nearly as files state them.
bool are_srgb(const Primaries& primaries);

inline double srgb_from_linear(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

inline double linear_from_srgb(double level) {
  return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
}

/// From a level to light, both within 0..1.
using ToneCurve = std::function<double(double)>;

/// A profile for one or three `colours`. Null if the primaries span no colour space.
Profile make_profile(const Primaries& primaries, const ToneCurve& curve, int colours);
Profile make_profile(const Primaries& primaries, double gamma, int colours);

/// Nothing unless the profile is made of a matrix and curves.
std::optional<Primaries> primaries_of(const Profile& profile);

/// 1 for a profile of grey, 3 of RGB and 4 of CMYK; otherwise 0.
int colours_of(const Profile& profile);

/// The numbers behind a ColourLookup.
struct ColourTable {
  std::vector<float> numbers;  ///< The curves, and then the grid.
  int side = 0;

  /// Over the numbers themselves, or over a copy of them, such as one on a GPU.
  ColourLookup lookup(const float* copy = nullptr) const {
    const float* curves = copy != nullptr ? copy : numbers.data();
    return {curves, curves + 3 * ColourLookup::kCurvePoints, side};
  }
};

/// What the profile of a picture of so many `colours` comes to. Null if it is no picture, or its
/// profile is absent, is sRGB's, or does not suit it. The latest few tables are kept.
std::shared_ptr<const ColourTable> colour_table(const Facts& facts, int colours);

/// Turns the first four channels of u8 or u16 `inks`, 0 being bare paper, into the first three of
/// `rgb`, as sRGB of the same type. Returns false if `profile` was of no use, and the inks were
/// taken for ideal ones.
bool srgb_from_inks(const ConstView& inks, const Profile& profile, const View& rgb);

/// Likewise from three f32 channels of CIE L*, a* and b*, under D50.
void srgb_from_lab(const ConstView& lab, const View& rgb);

}  // namespace warplight
