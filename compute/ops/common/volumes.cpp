#include "compute/ops/common/volumes.hpp"

#include <array>

#include "compute/cuda/kernel/volume_texture.hpp"

namespace warplight::ops {

Operation for_volumes(Operation flat, const std::string& what) {
  for (Port& port : flat.inputs) port.unit = Unit::volume;
  flat.summary = what;
  flat.weights_by_alpha = false;
  flat.workloads.clear();
  flat.fusion = {};
  return flat;
}

double planes_per_pixel(const Request& request) {
  const std::optional<PixelSpacing>& spacing = request.facts().placement.spacing;
  return spacing ? spacing->x / spacing->z : 1;
}

int radius_in_planes(const Request& request, int radius) {
  constexpr int kMost = 500;
  const double planes = request.shape().planes > 1 ? radius * planes_per_pixel(request) : 0;
  if (planes > kMost) {
    throw Error(
        "by the spacing, {} pixels are {:.0f} planes, and the limit is {}; check the spacing",
        radius, planes, kMost);
  }
  return static_cast<int>(std::lround(planes));
}

Variant::Need volume_texture_need() {
  return {
      "a volume of at most 16384 along each side", [](const Request& request, const DeviceInfo&) {
        const Shape& shape = request.shape();
        return std::max({shape.cols, shape.rows, shape.planes}) <= cuda::kLongestVolumeTextureSide;
      }};
}

Facts with_plane_spacing(double pixels) {
  return {.placement = {.spacing = PixelSpacing{0.25, 0.25, 0.25 * pixels, "um"}}};
}

TestCases volume_cases(const std::vector<std::string>& settings) {
  return [=] {
    constexpr std::array<std::array<int, 3>, 4> kSizes = {
        {{1, 1, 2}, {33, 9, 5}, {5, 19, 21}, {70, 17, 10}}};
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const auto& [width, height, depth] : kSizes) {
        const std::size_t turn = cases.size();
        const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
        const double thickness = std::array{1.0, 2.5, 1.0, 0.8, 1.5}[turn % 5];
        cases.push_back(noise_case(setting,
                                   {Shape::image(dtype, width, height, 1).stacked(1, depth)},
                                   turn % 5 == 0 ? Facts{} : with_plane_spacing(thickness)));
      }
    }
    return cases;
  };
}

}  // namespace warplight::ops
