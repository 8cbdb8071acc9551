// The warps that depend on the distance from the centre.

#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops {
namespace sampling {
namespace {

Complex centre_of(const Request& request) {
  return {request.shape().width() / 2.0, request.shape().height() / 2.0};
}

/// The `radius` parameter in pixels.
double radial_reach(const Request& request) {
  return request.arguments().real("radius") *
         std::min(request.shape().width(), request.shape().height()) / 2;
}

Parameter reach_parameter(const std::string& what) {
  return real("radius", 1)
      .range(0.01, 100)
      .slider(0.1, 2)
      .help(what + ", as a share of the way from the centre to the nearest edge.");
}

Resampling radial_geometry(const Request& request, Mapping::Form form, double radius,
                           double amount) {
  const Complex centre = centre_of(request);
  const Mapping mapping{
      .form = form, .centre = {centre.real(), centre.imag()}, .radius = radius, .amount = amount};
  return resampling_of(request, mapping, request.shape().width(), request.shape().height());
}

ExactMapping lens_exactly(const Request& request) {
  return {[centre = centre_of(request), k = request.arguments().real("strength")](Complex at) {
    return centre + (at - centre) * (1 + k * std::norm(at - centre) / std::norm(centre));
  }};
}

ExactMapping swirl_exactly(const Request& request) {
  const double angle = request.arguments().real("degrees") * kPi / 180;
  return {[=, centre = centre_of(request), reach = radial_reach(request)](Complex at) {
    const double nearness = std::max(1 - std::abs(at - centre) / reach, 0.0);
    return centre + (at - centre) * std::polar(1.0, angle * nearness * nearness);
  }};
}

ExactMapping polar_exactly(const Request& request) {
  const Complex centre = centre_of(request);
  const double per_column = 2 * kPi / request.shape().width();
  const double per_row = radial_reach(request) / request.shape().height();
  if (!request.arguments().boolean("inverse")) {
    return {[=](Complex at) {
      return centre + std::polar(at.imag() * per_row, -at.real() * per_column);
    }};
  }
  return {[=](Complex at) {
            const double angle = std::fmod(2 * kPi - std::arg(at - centre), 2 * kPi);
            return Complex(angle / per_column, std::abs(at - centre) / per_row);
          },
          true};
}

}  // namespace

Resampling lens_geometry(const Request& request) {
  return radial_geometry(request, Mapping::Form::lens, std::abs(centre_of(request)),
                         request.arguments().real("strength"));
}

Resampling swirl_geometry(const Request& request) {
  return radial_geometry(request, Mapping::Form::swirl, radial_reach(request),
                         request.arguments().real("degrees") / 180);
}

Resampling polar_geometry(const Request& request) {
  const bool inverse = request.arguments().boolean("inverse");
  return radial_geometry(request, inverse ? Mapping::Form::roll : Mapping::Form::unroll,
                         radial_reach(request), 0);
}

}  // namespace sampling

Operation lens() {
  using namespace sampling;
  Operation operation{
      .name = "lens",
      .title = "Lens distortion",
      .summary =
          "Adds or corrects barrel and pincushion distortion. A pixel at distance r from "
          "the centre, where the corners are at 1, is read from r·(1 + strength·r²).",
      .parameters = {real("strength", 0.3)
                         .range(-10, 10)
                         .slider(-0.5, 1)
                         .help("Positive makes a barrel, and negative a pincushion.")},
      .cases = warp_cases({"strength=0.3", "strength=-0.25", "strength=2"}),
  };
  return warp_operation(std::move(operation), lens_geometry, lens_exactly, "zero");
}

Operation swirl() {
  using namespace sampling;
  Operation operation{
      .name = "swirl",
      .title = "Swirl",
      .summary =
          "Twists an image anticlockwise about its centre. The angle falls with the square "
          "of the distance left to the radius.",
      .parameters = {real("degrees", 180)
                         .range(-36'000, 36'000)
                         .slider(-720, 720)
                         .unit("°")
                         .help("The angle at the centre."),
                     reach_parameter("Where the twist ends")},
      .cases = warp_cases({"degrees=180", "degrees=-500,radius=2.5"}),
  };
  return warp_operation(std::move(operation), swirl_geometry, swirl_exactly, "clamp");
}

Operation polar() {
  using namespace sampling;
  Operation operation{
      .name = "polar",
      .title = "Polar coordinates",
      .summary =
          "Unrolls an image about its centre, at the same size: columns are angles, "
          "anticlockwise from the right, and rows are distances, from zero at the top.",
      .parameters = {reach_parameter("The distance of the last row"),
                     boolean("inverse", false).help("Rolls an unrolled image up again.")},
      .cases = warp_cases({"radius=1", "inverse=true,radius=3", "radius=1.7"}),
  };
  return warp_operation(std::move(operation), polar_geometry, polar_exactly, "clamp");
}

}  // namespace warplight::ops
