#include "compute/core/facts/colour.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include <lcms2.h>

#include "compute/core/handles.hpp"
#include "compute/core/parallel/parallel.hpp"

namespace warplight {
namespace {

using OpenProfile = Owned<void*, cmsCloseProfile>;
using Transform = Owned<void*, cmsDeleteTransform>;
using Curve = Owned<cmsToneCurve*, cmsFreeToneCurve>;

constexpr int kPoints = ColourLookup::kCurvePoints;
constexpr cmsTagSignature kCurveTags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};

OpenProfile opened(const Profile& profile) {
  if (!profile) return nullptr;
  return OpenProfile(
      cmsOpenProfileFromMem(profile->data(), static_cast<cmsUInt32Number>(profile->size())));
}

// Without its cache of the last pixel, a transform may be shared among threads.
Transform transform_of(const OpenProfile& from, cmsUInt32Number from_layout, const OpenProfile& to,
                       cmsUInt32Number to_layout) {
  if (!from || !to) return nullptr;
  return Transform(cmsCreateTransform(from.get(), from_layout, to.get(), to_layout,
                                      INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE));
}

bool is_matrix(const OpenProfile& profile) {
  return profile && cmsGetColorSpace(profile.get()) == cmsSigRgbData &&
         cmsIsMatrixShaper(profile.get()) != 0 && cmsIsTag(profile.get(), cmsSigAToB0Tag) == 0;
}

OpenProfile created(const Primaries& xy, const Curve& curve, int colours) {
  if (!curve) throw std::bad_alloc();
  if (!std::ranges::all_of(xy, [](double one) { return std::abs(one) <= 4; }) || xy[7] < 0.01) {
    return nullptr;
  }
  if (colours == 1) return OpenProfile(cmsCreateGrayProfile(cmsD50_xyY(), curve.get()));
  const cmsCIExyY white{xy[6], xy[7], 1};
  const cmsCIExyYTRIPLE corners{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  cmsToneCurve* curves[] = {curve.get(), curve.get(), curve.get()};
  return OpenProfile(cmsCreateRGBProfile(&white, &corners, curves));
}

Profile saved(const OpenProfile& profile) {
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return nullptr;
  std::vector<std::uint8_t> bytes(size);
  if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0) return nullptr;
  // The time of making would be all that differs between two runs' files.
  constexpr std::uint8_t kNewYear2000[] = {7, 208, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0};
  std::ranges::copy(kNewYear2000, bytes.begin() + 24);
  return std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
}

std::vector<float> srgb_curves(bool is_linear) {
  std::vector<float> curves;
  for (int i = 0; i < kPoints; ++i) {
    const double level = i / (kPoints - 1.0);
    curves.insert(curves.end(), 3, static_cast<float>(is_linear ? level : linear_from_srgb(level)));
  }
  return curves;
}

void append_grid(std::vector<float>& numbers, int side) {
  for (int i = 0; i < side * side * side; ++i) {
    for (const int step : {i % side, i / side % side, i / side / side})
      numbers.push_back(static_cast<float>(step) / static_cast<float>(side - 1));
  }
}

// A matrix is linear, so the cube's corners hold all of it. Other profiles get a fine grid.
std::optional<ColourTable> sampled(const Profile& bytes, bool is_linear) {
  const OpenProfile profile = opened(bytes);
  const Curve straight(cmsBuildGamma(nullptr, 1));
  const OpenProfile linear_srgb = created(kSrgbPrimaries, straight, 3);
  const bool is_grey = colours_of(bytes) == 1;
  ColourTable table{srgb_curves(true), is_grey || is_matrix(profile) ? 2 : 52};
  append_grid(table.numbers, table.side);
  float* curves = table.numbers.data();
  for (int c = 0; c < 3 && is_matrix(profile); ++c) {
    const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), kCurveTags[c]));
    if (curve == nullptr) return std::nullopt;
    for (int i = 0; i < kPoints && !is_linear; ++i)
      curves[3 * i + c] = cmsEvalToneCurveFloat(curve, curves[3 * i + c]);
  }
  // Only now, since the three tags may share one curve.
  for (int c = 0; c < 3 && is_matrix(profile); ++c)
    cmsWriteTag(profile.get(), kCurveTags[c], straight.get());
  const Transform transform =
      transform_of(profile, is_grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT, linear_srgb, TYPE_RGB_FLT);
  if (!transform) return std::nullopt;
  if (is_grey) {
    for (int i = 0; i < kPoints && !is_linear; ++i) {
      std::array<float, 3> rgb{};
      cmsDoTransform(transform.get(), curves + 3 * i, rgb.data(), 1);
      std::fill_n(curves + 3 * i, 3, rgb[1]);
    }
  } else {
    float* grid = curves + 3 * kPoints;
    cmsDoTransform(transform.get(), grid, grid, table.side * table.side * table.side);
  }
  if (!std::ranges::all_of(table.numbers, [](float one) { return std::isfinite(one); })) {
    return std::nullopt;
  }
  return table;
}

// The many profiles of sRGB differ in their last digits.
bool is_srgb(const ColourTable& table, bool is_linear) {
  if (table.side != 2) return false;
  std::vector<float> usual = srgb_curves(is_linear);
  append_grid(usual, 2);
  for (std::size_t i = 0; i < usual.size(); ++i) {
    const double slack = i < std::size_t{3} * kPoints ? 1e-4 + 1e-3 * usual[i] : 1e-3;
    if (std::abs(table.numbers[i] - usual[i]) > slack) return false;
  }
  return true;
}

// Of the first `channels` in the view.
cmsUInt32Number layout_of(const ConstView& view, int model, int channels) {
  return FLOAT_SH(is_integer(view.dtype) ? 0 : 1) | COLORSPACE_SH(model) | CHANNELS_SH(channels) |
         EXTRA_SH(view.channels - channels) | BYTES_SH(size_of(view.dtype));
}

bool to_srgb(const ConstView& from, const OpenProfile& profile, cmsUInt32Number layout,
             const View& rgb) {
  const Transform transform = transform_of(profile, layout, OpenProfile(cmsCreate_sRGBProfile()),
                                           layout_of(rgb, PT_RGB, 3));
  if (!transform) return false;
  for_each_row(
      from, [&](int y) { cmsDoTransform(transform.get(), from.row(y), rgb.row(y), from.width); },
      10);
  return true;
}

}  // namespace

bool are_srgb(const Primaries& primaries) {
  return std::ranges::equal(primaries, kSrgbPrimaries,
                            [](double a, double b) { return std::abs(a - b) < 5e-4; });
}

Profile make_profile(const Primaries& primaries, const ToneCurve& curve, int colours) {
  std::vector<std::uint16_t> points(4096);
  for (int i = 0; i < 4096; ++i)
    points[i] = to_pixel<std::uint16_t>(static_cast<float>(65535 * curve(i / 4095.0)));
  return saved(created(primaries, Curve(cmsBuildTabulatedToneCurve16(nullptr, 4096, points.data())),
                       colours));
}

Profile make_profile(const Primaries& primaries, double gamma, int colours) {
  return saved(created(primaries, Curve(cmsBuildGamma(nullptr, gamma)), colours));
}

std::optional<Primaries> primaries_of(const Profile& profile) {
  const OpenProfile open = opened(profile);
  const OpenProfile xyz(cmsCreateXYZProfile());
  if (!is_matrix(open) || !xyz) return std::nullopt;
  // An observer who has not adapted sees the colours under the profile's own white.
  std::array<cmsHPROFILE, 2> chain = {open.get(), xyz.get()};
  std::array<cmsBool, 2> compensations{};
  std::array<cmsUInt32Number, 2> intents = {INTENT_ABSOLUTE_COLORIMETRIC,
                                            INTENT_ABSOLUTE_COLORIMETRIC};
  std::array<double, 2> adaptations{};
  const Transform transform(
      cmsCreateExtendedTransform(nullptr, 2, chain.data(), compensations.data(), intents.data(),
                                 adaptations.data(), nullptr, 0, TYPE_RGB_DBL, TYPE_XYZ_DBL, 0));
  if (!transform) return std::nullopt;
  constexpr double kCorners[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
  std::array<cmsCIEXYZ, 4> seen{};
  cmsDoTransform(transform.get(), kCorners, seen.data(), 4);
  Primaries primaries{};
  for (std::size_t i = 0; i < 4; ++i) {
    const double sum = seen[i].X + seen[i].Y + seen[i].Z;
    primaries[2 * i] = seen[i].X / sum;
    primaries[2 * i + 1] = seen[i].Y / sum;
  }
  return primaries;
}

int colours_of(const Profile& profile) {
  constexpr std::size_t kHeaderBytes = 128;
  constexpr std::size_t kModelOffset = 16;
  if (!profile || profile->size() <= kHeaderBytes) return 0;
  const std::string_view model(reinterpret_cast<const char*>(profile->data()) + kModelOffset, 4);
  return model == "GRAY" ? 1 : model == "RGB " ? 3 : model == "CMYK" ? 4 : 0;
}

std::shared_ptr<const ColourTable> colour_table(const Facts& facts, int colours) {
  const ColourSpace& space = facts.colour;
  const int described = colours_of(space.profile);
  if (facts.role != Role::picture || described == 0 || described > colours || colours > 3) {
    return nullptr;
  }
  static std::mutex mutex;
  static std::deque<std::pair<ColourSpace, std::shared_ptr<const ColourTable>>> latest;
  const std::scoped_lock lock(mutex);
  for (const auto& [known, table] : latest) {
    if (known.is_linear == space.is_linear &&
        (known.profile == space.profile || *known.profile == *space.profile)) {
      return table;
    }
  }
  constexpr std::size_t kMostKept = 8;
  if (latest.size() == kMostKept) latest.pop_front();
  std::optional<ColourTable> table = sampled(space.profile, space.is_linear);
  if (table && is_srgb(*table, space.is_linear)) table.reset();
  latest.emplace_back(space,
                      table ? std::make_shared<const ColourTable>(*std::move(table)) : nullptr);
  return latest.back().second;
}

bool srgb_from_inks(const ConstView& inks, const Profile& profile, const View& rgb) {
  if (colours_of(profile) == 4 &&
      to_srgb(inks, opened(profile), layout_of(inks, PT_CMYK, 4), rgb)) {
    return true;
  }
  const float full = full_scale(inks.dtype);
  for_each_row(inks, [&](int y) {
    for (int x = 0; x < inks.width; ++x) {
      const float paper = 1 - inks.at<float>(x, y, 3) / full;
      for (int c = 0; c < 3; ++c) rgb.set(x, y, c, (full - inks.at<float>(x, y, c)) * paper);
    }
  });
  return false;
}

void srgb_from_lab(const ConstView& lab, const View& rgb) {
  if (!to_srgb(lab, OpenProfile(cmsCreateLab4Profile(nullptr)), layout_of(lab, PT_Lab, 3), rgb)) {
    throw std::bad_alloc();
  }
}

}  // namespace warplight
