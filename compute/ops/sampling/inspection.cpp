#include "compute/ops/sampling/inspection.hpp"

#include <cstring>

#include "compute/ops/sampling/resize/resize.hpp"

namespace warplight::ops {
namespace {

using namespace sampling;

using Texel = std::array<double, 4>;
using AxisWeights = std::map<int, double>;                   // By index.
using TexelWeights = std::map<std::pair<int, int>, double>;  // By row and column.

Geometry geometry_named(std::string_view name) {
  static const std::map<std::string_view, Geometry> geometries = {
      {"resize", resize_geometry}, {"rotate", rotate_geometry},
      {"crop", crop_geometry},     {"flip", flip_geometry},
      {"affine", affine_geometry}, {"perspective", perspective_geometry},
      {"lens", lens_geometry},     {"polar", polar_geometry},
      {"swirl", swirl_geometry}};
  const auto found = geometries.find(name);
  return found != geometries.end() ? found->second : nullptr;
}

template <int Taps>
AxisWeights weights_of(const Window<Taps>& window) {
  AxisWeights weights;
  for (int i = 0; i < Taps; ++i) weights[window.index[i]] += window.weight[i];
  return weights;
}

AxisWeights filter_weights(Filter filter, Coordinate at) {
  if (filter == Filter::nearest) return weights_of(window_at<1>(at));
  if (filter == Filter::bilinear) return weights_of(window_at<2>(at));
  return filter == Filter::bicubic ? weights_of(window_at<4>(at)) : weights_of(window_at<6>(at));
}

AxisWeights stretched_weights(const Axis& axis, int index) {
  std::vector<float> table(axis.taps);
  const int first = axis.weigh(index, table.data());
  AxisWeights weights;
  for (int i = 0; i < axis.taps; ++i) weights[first + i] = table[i];
  return weights;
}

/// Follows a bilinear read of one level back to the pixels of the source.
AxisWeights level_weights(double position, int size, int level, Border border) {
  Window<2> window = window_at<2>(coordinate_of(position * level_size(size, level) / size));
  fold_window(window, level_size(size, level), border);
  AxisWeights weights = weights_of(window);
  while (level-- > 0) {
    for (const auto& [index, weight] : std::exchange(weights, {})) {
      const Window<3> parts = halving_window(index, level_size(size, level));
      for (int i = 0; i < 3; ++i) weights[parts.index[i]] += weight * parts.weight[i];
    }
  }
  return weights;
}

void add_product(TexelWeights& weights, const AxisWeights& across, const AxisWeights& down,
                 double share = 1) {
  constexpr std::size_t kMostTaps = 1 << 20;
  if (across.size() * down.size() > kMostTaps) {
    throw Error("this pixel blends {}×{} texels, which is too many to list; shrink by less",
                across.size(), down.size());
  }
  for (const auto& [y, row_weight] : down) {
    for (const auto& [x, weight] : across) weights[{y, x}] += share * row_weight * weight;
  }
}

TexelWeights mipmap_weights(const Resampling& resampling, const Shape& shape, int x, int y) {
  const auto [point, level, blend] =
      footprint_of(resampling.mapping, x, y, level_count(shape.width(), shape.height()));
  TexelWeights weights;
  for (int step = 0; step < (blend > 0 ? 2 : 1); ++step) {
    add_product(weights, level_weights(point.x, shape.width(), level + step, resampling.border),
                level_weights(point.y, shape.height(), level + step, resampling.border),
                step == 0 ? 1 - blend : blend);
  }
  return weights;
}

/// Fills in the values of one row of taps, with a single copy.
void read_taps(std::span<Tap> taps, const ConstStorage& data, Device* device) {
  const ConstView image = data.view();
  int left = image.width;
  int right = -1;
  int y = -1;
  for (const Tap& tap : taps) {
    if (tap.source_x < 0) continue;
    left = std::min(left, tap.source_x);
    right = std::max(right, tap.source_x);
    y = tap.source_y;
  }
  if (y < 0) return;

  const std::size_t pixel_bytes = image.channels * size_of(image.dtype);
  const std::byte* texels = image.row(y) + left * pixel_bytes;
  std::vector<std::byte> copy;
  if (data.location() != Location::host) {
    if (device == nullptr) throw Error("the image is on a GPU, so inspecting it needs that GPU");
    copy.resize((right - left + 1) * pixel_bytes);
    device->download(copy.data(), texels, copy.size());
    texels = copy.data();
  }
  for (Tap& tap : taps) {
    for (int c = 0; c < image.channels && tap.source_x >= 0; ++c) {
      tap.value[c] =
          number_at<double>(texels, image.dtype, (tap.source_x - left) * image.channels + c);
    }
  }
}

std::vector<Tap> taps_from(const TexelWeights& weights, const Value& input, Border border,
                           Device* device) {
  std::vector<Tap> taps;
  for (const auto& [place, weight] : weights) {
    const auto [y, x] = place;
    const int column = inside(x, input.shape().width(), border);
    const int row = inside(y, input.shape().height(), border);
    taps.push_back({x, y, row < 0 ? -1 : column, column < 0 ? -1 : row, weight, {}});
  }
  const ConstStorage data = input.is_at(Location::host) ? input.host() : input.nearest();
  for (auto first = taps.begin(); first != taps.end();) {
    const auto end =
        std::find_if(first, taps.end(), [&](const Tap& tap) { return tap.y != first->y; });
    read_taps({first, end}, data, device);
    first = end;
  }
  return taps;
}

/// Multiplies the colours of a texel by its alpha, or divides them, as the engine does.
Texel weighted_by_alpha(Texel texel, const Value& input, bool undo) {
  if (input.facts().alpha != Alpha::straight) return texel;
  const int last = input.shape().channels - 1;
  const double alpha = texel[last] / full_scale(input.shape().dtype);
  for (int c = 0; c < last; ++c) texel[c] *= !undo ? alpha : alpha > 0 ? 1 / alpha : 0;
  return texel;
}

/// Hands the texture unit just the four texels, at the position that it would get in the image.
Texel blend_in_hardware(const Inspection& inspection, const Value& input, DType dtype,
                        Device& device) {
  const int channels = input.shape().channels;
  const Tap& corner = inspection.taps.front();
  const Storage patch = Storage::allocate(Shape::image(dtype, 2, 2, channels));
  std::memset(patch.view().data, 0, patch.arrays.front()->size);
  for (const Tap& tap : inspection.taps) {
    const Texel texel = weighted_by_alpha(tap.value, input, false);
    for (int c = 0; c < channels; ++c) {
      patch.view().set(tap.x - corner.x, tap.y - corner.y, c, texel[c]);
    }
  }
  const auto within = [](double position, int first) {
    return double{static_cast<float>(position)} - first;
  };
  const Homography to_position = {
      0, 0, within(inspection.x, corner.x), 0, 0, within(inspection.y, corner.y), 0, 0, 1};
  const Storage source = device.transfer(ConstStorage(patch));
  const Storage result =
      Storage::allocate(Shape::image(DType::f32, 1, 1, channels), device.allocator());
  if constexpr (kBuiltWithCuda) {
    launch_warp_texture(cuda::queue_of(device),
                        {source.view(), result.view(), mapping_of(to_position, 1, 1),
                         Filter::bilinear, Border::clamp});
  }
  device.finish();
  const Storage fetched = device.transfer(ConstStorage(result));
  device.take_transfers();
  Texel texel{};
  for (int c = 0; c < channels; ++c) texel[c] = fetched.view().at(0, 0, c);
  return weighted_by_alpha(texel, input, true);
}

}  // namespace

bool is_inspectable(const Operation& operation) {
  return geometry_named(operation.name) != nullptr && !operation.inputs.empty() &&
         operation.inputs.front().kind == Kind::image;
}

Inspection inspect(const Operation& operation, const Request& request, const Value& input, int x,
                   int y, Device* device) {
  constexpr std::array kFilterNames = {"nearest", "bilinear", "bicubic", "lanczos", "mipmap"};
  if (!is_inspectable(operation)) throw Error("{} does not sample an image", operation.name);
  const Resampling resampling = geometry_named(operation.name)(request);
  if (x < 0 || y < 0 || x >= resampling.width || y >= resampling.height) {
    throw Error("pixel ({}, {}) is outside the {}×{} result", x, y, resampling.width,
                resampling.height);
  }
  const bool stretched = operation.name == "resize" && axes_of(request).is_stretched();
  const Filter filter = stretched ? filter_of(request) : resampling.filter;

  TexelWeights weights;
  if (stretched) {
    const auto [across, down] = axes_of(request);
    add_product(weights, stretched_weights(across, x), stretched_weights(down, y));
  } else if (filter == Filter::mipmap) {
    weights = mipmap_weights(resampling, request.shape(), x, y);
  } else {
    const Position position = source_position(resampling.mapping, x, y);
    add_product(weights, filter_weights(filter, position.x), filter_weights(filter, position.y));
  }

  const Point point = source_point(resampling.mapping, x, y);
  Inspection inspection{.x = point.x,
                        .y = point.y,
                        .filter = kFilterNames.at(static_cast<std::size_t>(filter)),
                        .taps = taps_from(weights, input, resampling.border, device)};
  for (const Tap& tap : inspection.taps) {
    const Texel texel = weighted_by_alpha(tap.value, input, false);
    for (int c = 0; c < 4 && tap.weight != 0; ++c) inspection.exact[c] += tap.weight * texel[c];
  }
  inspection.exact = operation.weights_by_alpha ? weighted_by_alpha(inspection.exact, input, true)
                                                : inspection.taps.front().value;
  if (device != nullptr && filter == Filter::bilinear && !stretched) {
    inspection.hardware = blend_in_hardware(inspection, input, request.shape().dtype, *device);
  }
  return inspection;
}

}  // namespace warplight::ops
