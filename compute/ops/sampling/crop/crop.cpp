// Crop and flip, which only copy pixels.

#include <cstring>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/sampling/crop/box.hpp"
#include "compute/ops/sampling/crop/kernels.hpp"
#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops {
namespace sampling {
namespace {

enum class FlipDirection : std::uint8_t { horizontal, vertical, both };

Resampling copying_geometry(const Homography& matrix, int width, int height) {
  return {mapping_of(matrix, width, height), Filter::nearest, Border::clamp, width, height};
}

/// The first pixel and the count along one axis.
std::pair<int, int> crop_range(const Request& request, const char* start_name,
                               const char* size_name, int whole) {
  const int start = request.arguments().integer(start_name);
  const int size = request.arguments().integer(size_name);
  if (start >= whole || size > whole - start) {
    throw Error(
        "{}={} and {}={} reach past the edge of the {} image; make them add up to {} at most",
        start_name, start, size_name, size, size_text(request.shape()), whole);
  }
  return {start, size > 0 ? size : whole - start};
}

bool has_crop_box(const Request& request) {
  const auto is_given = [&](const char* name) { return request.arguments().integer(name) > 0; };
  return std::ranges::any_of(std::array{"x", "y", "width", "height"}, is_given);
}

/// How many columns and rows are left inside the margins, in the aspect if there is one.
std::pair<int, int> inner_size(const Request& request) {
  const auto inner = [&](int whole) {
    return whole - 2 * static_cast<int>(whole * request.arguments().real("margin"));
  };
  const int width = inner(request.shape().width());
  const int height = inner(request.shape().height());
  const double aspect = request.arguments().real("aspect");
  if (aspect == 0) return {width, height};
  const auto rounded = [](double side, int most) {
    return static_cast<int>(std::clamp<double>(std::round(side), 1, most));
  };
  return {rounded(height * aspect, width), rounded(width / aspect, height)};
}

void crop_exactly(Call& call) {
  const ConstView in = call.in();
  const Region box = crop_box(call);
  set_each_sample(call.out(), [&](int x, int y, int c) { return in.at(box.x + x, box.y + y, c); });
}

void flip_exactly(Call& call) {
  const ConstView in = call.in();
  const auto direction = call.arguments().choice<FlipDirection>("direction");
  set_each_sample(call.out(), [&](int x, int y, int c) {
    return in.at(direction == FlipDirection::vertical ? x : in.width - 1 - x,
                 direction == FlipDirection::horizontal ? y : in.height - 1 - y, c);
  });
}

PixelCopy copy_for(const Warp& warp) {
  const Position corner = source_position(warp.mapping, 0, 0);
  return {warp.in,
          warp.out,
          corner.x.cell,
          corner.y.cell,
          static_cast<int>(warp.mapping.matrix[0]),
          static_cast<int>(warp.mapping.matrix[4])};
}

template <Geometry GeometryOf>
PixelCopy pixel_copy_of(const Call& call) {
  return copy_for(warp_of(call, GeometryOf(call)));
}

void copy_on_cpu(const PixelCopy& copy) {
  const std::size_t pixel_bytes = copy.in.channels * size_of(copy.in.dtype);
  for_each_band(copy.out.height, copy.out.row_samples(), [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      const ConstView row = copy.in.band(copy.top + y * copy.step_y, 1);
      if (copy.step_x < 0) {
        cv::flip(as_mat(row), as_mat(copy.out.band(y, 1)), 1);
      } else {
        std::memcpy(copy.out.row(y), row.data + copy.left * pixel_bytes,
                    copy.out.width * pixel_bytes);
      }
    }
  });
}

void copy_piece(Call& call, const Request& /*whole*/, const Piece& /*piece*/, const Warp& warp) {
  if (!launched<launch_pixel_copy>(call, copy_for(warp))) copy_on_cpu(copy_for(warp));
}

template <Geometry GeometryOf>
Operation copying_operation(Operation operation) {
  operation.inputs = {image_input()};
  operation.effects =
      moves_pixels([](const Request& request) { return movement_of(GeometryOf(request)); });
  operation.layout = [](const Request& request) {
    return resampled_layout(request, GeometryOf(request));
  };
  operation.bytes = [](const Request& request) {
    return 2 * resampled_layout(request, GeometryOf(request)).shape.bytes();
  };
  operation.tolerance = kExact;
  operation.variants = {
      cpu<copy_on_cpu, pixel_copy_of<GeometryOf>>(
          "Copies rows on all cores; OpenCV reverses them."),
      gpu<launch_pixel_copy, pixel_copy_of<GeometryOf>>(
          "tuned", "Each thread copies the widest word that alignment allows, in eight rows.")};
  return with_pieces(std::move(operation), GeometryOf, copy_piece);
}

}  // namespace

Region crop_box(const Request& request) {
  const Shape& shape = request.shape();
  if (!has_crop_box(request)) {
    const auto [width, height] = inner_size(request);
    return {(shape.width() - width) / 2, (shape.height() - height) / 2, width, height};
  }
  const auto [x, width] = crop_range(request, "x", "width", shape.width());
  const auto [y, height] = crop_range(request, "y", "height", shape.height());
  return {x, y, width, height};
}

Resampling crop_geometry(const Request& request) {
  const auto [x, y, width, height] = crop_box(request);
  return copying_geometry({1, 0, 1.0 * x, 0, 1, 1.0 * y, 0, 0, 1}, width, height);
}

Resampling flip_geometry(const Request& request) {
  const auto direction = request.arguments().choice<FlipDirection>("direction");
  const int width = request.shape().width();
  const int height = request.shape().height();
  const double across = direction == FlipDirection::vertical ? 0 : 1;
  const double down = direction == FlipDirection::horizontal ? 0 : 1;
  return copying_geometry(
      {1 - 2 * across, 0, across * width, 0, 1 - 2 * down, down * height, 0, 0, 1}, width, height);
}

}  // namespace sampling

Operation crop() {
  using namespace sampling;
  return copying_operation<crop_geometry>({
      .name = "crop",
      .title = "Crop",
      .summary = "Keeps a rectangle of an image.",
      .parameters = {real("margin", 0.1)
                         .only_with("x", {"0"})
                         .only_with("y", {"0"})
                         .only_with("width", {"0"})
                         .only_with("height", {"0"})
                         .range(0, 0.49)
                         .help(
                             "The share that is cut from each side, unless a rectangle is given."),
                     real("aspect", 0)
                         .range(0, 1000)
                         .slider(0, 3)
                         .help("Width over height, or 0 for any. Without a rectangle, it keeps the "
                               "middle of what the margins leave."),
                     side_parameter("x", "The first column that is kept."),
                     side_parameter("y", "The first row that is kept."),
                     side_parameter("width", "How many columns are kept, or 0 for all the rest."),
                     side_parameter("height", "How many rows are kept, or 0 for all the rest.")},
      .reference = crop_exactly,
      .cases = image_cases({"margin=0.1", "margin=0", "margin=0.49", "aspect=1.5"}) +
               TestCases{noise_case("x=16,y=3,width=11", {Shape::image(DType::u8, 40, 20, 3)}),
                         noise_case("x=5,height=9", {Shape::image(DType::u16, 40, 20, 1)})},
  });
}

Operation flip() {
  using namespace sampling;
  return copying_operation<flip_geometry>({
      .name = "flip",
      .title = "Flip",
      .summary = "Mirrors an image.",
      .parameters = {choice("direction", {"horizontal", "vertical", "both"})
                         .help("Swaps left and right, top and bottom, or both.")},
      .reference = flip_exactly,
      .cases = image_cases({"direction=horizontal", "direction=vertical", "direction=both"}) +
               image_cases({"direction=both"}),
  });
}

}  // namespace warplight::ops
