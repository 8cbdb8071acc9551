#include "compute/ops/volume/resample/geometry.hpp"

#include "compute/ops/sampling/resize/fit.hpp"
#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops::volume {
namespace {

using Sides = std::array<double, 3>;

Shape with_sides(const Shape& shape, const Sides& sides) {
  const auto whole = [&](int axis) { return std::max(std::llround(sides.at(axis)), 1LL); };
  return Shape::image(shape.dtype, whole(0), whole(1), 1).stacked(1, whole(2));
}

/// The sides that a step gives, with 0 for the others.
Sides given_sides(const Request& request) {
  const Arguments& given = request.arguments();
  return {1.0 * given.integer("width"), 1.0 * given.integer("height"),
          1.0 * given.integer("depth")};
}

AffineMap inverse_of(const AffineMap::Rows& forward) {
  const auto at = [&](int row, int column) { return forward.at(row % 3).at(column % 3); };
  const auto cofactor = [&](int r, int c) {
    return at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  };
  const double determinant =
      at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
  AffineMap::Rows inverse{};
  for (int r = 0; r < 3; ++r) {
    for (int c = 0; c < 3; ++c) {
      inverse.at(r).at(c) = cofactor(c, r) / determinant;
      inverse.at(r)[3] -= inverse.at(r).at(c) * forward.at(c)[3];
    }
    if (!std::isfinite(inverse.at(r)[3]))
      throw Error("the matrix flattens the volume; give one that has an inverse");
  }
  return AffineMap::of(inverse);
}

}  // namespace

Geometry turned(const Request& request) {
  // The plane of the turn is taken as an image: for y, one of X across and Z down.
  constexpr std::array<std::array<int, 2>, 3> kPlanes = {{{0, 1}, {0, 2}, {1, 2}}};
  const std::array<int, 2> plane = kPlanes.at(request.arguments().integer("axis"));
  const int across = plane[0];
  const int down = plane[1];
  const PixelSpacing spacing = request.facts().placement.spacing.value_or(PixelSpacing{});
  const Sides steps = {spacing.x, spacing.y, spacing.z};
  const std::array<int, 3> old = sides_of(request.shape());
  const auto [c, s] = sampling::turn_of(request.arguments().real("degrees"));

  // It turns the specimen, and not the grid. A quarter turn of the canvas takes the spacing along.
  const std::optional<sampling::Point> canvas = sampling::turned_canvas(
      request, old.at(across) * steps.at(across), old.at(down) * steps.at(down));
  Sides new_steps = steps;
  if (canvas && c == 0) std::swap(new_steps.at(across), new_steps.at(down));
  Sides sides = {1.0 * old[0], 1.0 * old[1], 1.0 * old[2]};
  if (canvas) {
    sides.at(across) = sampling::whole_side(request, canvas->x / new_steps.at(across));
    sides.at(down) = sampling::whole_side(request, canvas->y / new_steps.at(down));
  }
  AffineMap::Rows rows = AffineMap{}.rows();
  const auto fill = [&](int axis, double per_across, double per_down) {
    std::array<double, 4>& row = rows.at(axis);
    row.at(across) = per_across * new_steps.at(across) / steps.at(axis);
    row.at(down) = per_down * new_steps.at(down) / steps.at(axis);
    row[3] = (old.at(axis) - row.at(across) * sides.at(across) - row.at(down) * sides.at(down)) / 2;
  };
  fill(across, c, -s);
  fill(down, s, c);
  return {AffineMap::of(rows), with_sides(request.shape(), sides)};
}

Geometry transformed(const Request& request) {
  const NumberGrid& given = request.arguments().grid("matrix");
  const std::vector<double>& m = given.numbers;
  const bool is_list = given.rows == 1 || given.cols == 1;
  AffineMap::Rows forward{};
  if (m.size() == 6 && (is_list || given.cols == 3)) {
    forward = AffineMap{m[0], m[1], m[2], m[3], m[4], m[5]}.rows();
  } else if (m.size() == 12 && (is_list || given.cols == 4)) {
    for (int i = 0; i < 12; ++i) forward.at(i / 4).at(i % 4) = m[i];
  } else {
    throw UsageError(
        "matrix must have 3 rows of 4 numbers, such as 1 0 0 0;0 1 0 0;0 0 1 0, or 2 rows of 3, "
        "not {}×{}",
        given.rows, given.cols);
  }
  Sides sides = given_sides(request);
  for (int axis = 0; axis < 3; ++axis) {
    if (sides.at(axis) == 0) sides.at(axis) = sides_of(request.shape()).at(axis);
  }
  return {inverse_of(forward), with_sides(request.shape(), sides)};
}

Geometry resized(const Request& request) {
  const std::array<int, 3> old = sides_of(request.shape());
  Sides sides = given_sides(request);
  double scale = request.arguments().real("scale");
  for (int axis = 2; axis >= 0; --axis) {
    if (sides.at(axis) > 0) scale = sides.at(axis) / old.at(axis);
  }
  if (const auto fit = request.arguments().choice<sampling::Fit>("fit");
      fit != sampling::Fit::stretch) {
    scale = sampling::fitting_scale(fit, std::exchange(sides, {}), old);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (sides.at(axis) == 0) sides.at(axis) = old.at(axis) * scale;
  }
  const Shape result = with_sides(request.shape(), sides);
  return {{.xx = 1.0 * old[0] / result.cols,
           .yy = 1.0 * old[1] / result.rows,
           .zz = 1.0 * old[2] / result.planes},
          result};
}

}  // namespace warplight::ops::volume
