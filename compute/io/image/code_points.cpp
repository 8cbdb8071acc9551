#include "compute/io/image/code_points.hpp"

namespace warplight::io {
namespace {

Primaries primaries_numbered(int number) {
  switch (number) {
    case 4: return {0.67, 0.33, 0.21, 0.71, 0.14, 0.08, 0.310, 0.316};
    case 5: return {0.64, 0.33, 0.29, 0.60, 0.15, 0.06, 0.3127, 0.3290};
    case 6:
    case 7: return {0.630, 0.340, 0.310, 0.595, 0.155, 0.070, 0.3127, 0.3290};
    case 8: return {0.681, 0.319, 0.243, 0.692, 0.145, 0.049, 0.310, 0.316};
    case 9: return {0.708, 0.292, 0.170, 0.797, 0.131, 0.046, 0.3127, 0.3290};
    case 10: return {1, 0, 0, 1, 0, 0, 1 / 3.0, 1 / 3.0};
    case 11: return {0.680, 0.320, 0.265, 0.690, 0.150, 0.060, 0.314, 0.351};
    case 12: return {0.680, 0.320, 0.265, 0.690, 0.150, 0.060, 0.3127, 0.3290};
    case 22: return {0.630, 0.340, 0.295, 0.605, 0.155, 0.077, 0.3127, 0.3290};
    default: return kSrgbPrimaries;
  }
}

double light_of_video(double level) {
  return level < 0.081 ? level / 4.5 : std::pow((level + 0.099) / 1.099, 1 / 0.45);
}

// Diffuse white is 203 cd/m² of the 10000 that the curve reaches.
double light_of_pq(double level) {
  const double power = std::pow(level, 32 / 2523.0);
  const double ratio = std::max(power - 107 / 128.0, 0.0) / (2413 / 128.0 - 2392 / 128.0 * power);
  return std::pow(ratio, 8192 / 1305.0) * 10000 / 203;
}

// Diffuse white is at the level 0.75.
double light_of_hlg(double level) {
  const auto scene = [](double at) {
    return at <= 0.5 ? at * at / 3 : (std::exp((at - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  };
  return scene(level) / scene(0.75);
}

}  // namespace

Profile profile_of(const CodePoints& points, int colours) {
  const Primaries primaries = primaries_numbered(points.primaries);
  switch (points.transfer) {
    case 1:
    case 6:
    case 14:
    case 15: return make_profile(primaries, light_of_video, colours);
    case 4: return make_profile(primaries, 2.2, colours);
    case 5: return make_profile(primaries, 2.8, colours);
    case 8: return make_profile(primaries, 1.0, colours);
    case 16: return make_profile(primaries, light_of_pq, colours);
    case 17: return make_profile(primaries, 2.6, colours);
    case 18: return make_profile(primaries, light_of_hlg, colours);
    default:
      return are_srgb(primaries) || colours == 1 ? nullptr
                                                 : make_profile(primaries, linear_from_srgb, 3);
  }
}

}  // namespace warplight::io
