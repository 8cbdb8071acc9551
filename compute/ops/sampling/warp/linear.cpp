// The warps that keep straight lines straight.

#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops {
namespace sampling {
namespace {

Homography inverse_of(const Homography& m) {
  const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
  Homography inverse;
  for (int i = 0; i < 9; ++i) {
    const int r = i % 3;
    const int c = i / 3;
    inverse[i] = at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  }
  const double determinant = m[0] * inverse[0] + m[1] * inverse[3] + m[2] * inverse[6];
  for (double& entry : inverse) {
    entry /= determinant;
    if (!std::isfinite(entry)) {
      throw Error("the matrix flattens the image to a line; give one that has an inverse");
    }
  }
  return inverse;
}

/// The step's `matrix`, which has `rows` of the three.
Homography matrix_argument(const Request& request, int rows) {
  const NumberGrid& given = request.arguments().grid("matrix");
  if (std::ssize(given.numbers) != 3 * rows ||
      (given.cols != 3 && given.cols != 1 && given.rows != 1)) {
    throw UsageError("matrix must have {} rows of 3 numbers, such as 1 0 0;0 1 0{}, not {}×{}",
                     rows, rows == 3 ? ";0 0 1" : "", given.rows, given.cols);
  }
  Homography matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::ranges::copy(given.numbers, matrix.begin());
  return matrix;
}

std::array<Complex, 4> corners_argument(const Request& request) {
  const NumberGrid& given = request.arguments().grid("corners");
  if (given.numbers.size() != 8 || given.rows == 2) {
    throw UsageError("corners must have 4 rows of x and y, such as 0 0;1 0;1 1;0 1, not {}×{}",
                     given.rows, given.cols);
  }
  std::array<Complex, 4> corners;
  for (int i = 0; i < 4; ++i) {
    corners[i] = {given.numbers[2 * i] * request.shape().width(),
                  given.numbers[2 * i + 1] * request.shape().height()};
  }
  return corners;
}

double cross(Complex a, Complex b) { return a.real() * b.imag() - a.imag() * b.real(); }

/// Takes a rectangle to four corners, by Heckbert's closed form for the unit square.
Homography rectangle_to(const std::array<Complex, 4>& p, int width, int height) {
  const Complex skew = p[0] - p[1] + p[2] - p[3];
  const double area = cross(p[1] - p[2], p[3] - p[2]);
  const double g = cross(skew, p[3] - p[2]) / area;
  const double h = cross(p[1] - p[2], skew) / area;
  // These are the depths of three corners; the first has 1.
  if (!(std::isfinite(g + h) && 1 + g > 0 && 1 + h > 0 && 1 + g + h > 0)) {
    throw Error(
        "the corners do not make a convex shape; list them clockwise from the top left, with no "
        "three in a line");
  }
  const Complex across = (p[1] * (1 + g) - p[0]) / static_cast<double>(width);
  const Complex down = (p[3] * (1 + h) - p[0]) / static_cast<double>(height);
  return {across.real(), down.real(), p[0].real(),
          across.imag(), down.imag(), p[0].imag(),
          g / width,     h / height,  1};
}

std::pair<int, int> canvas_of(const Request& request) {
  const int width = request.arguments().integer("width");
  const int height = request.arguments().integer("height");
  return {width > 0 ? width : request.shape().width(),
          height > 0 ? height : request.shape().height()};
}

std::vector<Parameter> with_canvas(std::vector<Parameter> parameters) {
  parameters.push_back(side_parameter("width", "The result's width, or 0 for the source's."));
  parameters.push_back(side_parameter("height", "The result's height, or 0 for the source's."));
  return parameters;
}

bool has_matrix(const Request& request) { return request.arguments().grid("matrix").rows > 0; }

enum class TurnedSize : std::uint8_t { automatic, keep, fit, inside };

/// The sides of the largest upright rectangle within a turned one. `c` and `s` are not negative.
Point largest_inside(double width, double height, double c, double s) {
  const double shorter = std::min(width, height);
  // Two of its corners touch the long sides of a slim rectangle; otherwise all four touch.
  if (shorter <= 2 * s * c * std::max(width, height) || std::abs(c - s) < 1e-9) {
    return width >= height ? Point{shorter / (2 * s), shorter / (2 * c)}
                           : Point{shorter / (2 * c), shorter / (2 * s)};
  }
  return {(width * c - height * s) / (c * c - s * s), (height * c - width * s) / (c * c - s * s)};
}

Shape turned_shape(const Request& request) {
  const Shape& shape = request.shape();
  if (request.arguments().integer("axis") != 0)
    throw Error("a turn about x or y takes a volume, and not one plane at a time; use axis=z");
  const std::optional<Point> sides = turned_canvas(request, shape.cols, shape.rows);
  if (!sides) return shape;
  return Shape::image(shape.dtype, std::llround(whole_side(request, sides->x)),
                      std::llround(whole_side(request, sides->y)), shape.channels);
}

/// A long, thin image would need a vast canvas, so these are all small.
CaseList small_turn_cases() {
  CaseList cases;
  for (const char* settings : {"degrees=30,size=fit", "degrees=-100,size=inside",
                               "degrees=45,size=inside,filter=bicubic", "degrees=90,size=keep"}) {
    cases.push_back(noise_case(settings, {Shape::image(DType::u8, 61, 34, 3)}));
    cases.push_back(noise_case(settings, {Shape::image(DType::f32, 9, 70, 1)}));
  }
  return cases;
}

ExactMapping rotate_exactly(const Request& request) {
  const auto centre_of = [](const Shape& shape) { return Complex(shape.cols, shape.rows) / 2.0; };
  const Complex turn = std::polar(1.0, request.arguments().real("degrees") * kPi / 180);
  return {[turn, from = centre_of(turned_shape(request)),
           to = centre_of(request.shape())](Complex at) { return to + (at - from) * turn; }};
}

/// Solves for the source point by Cramer's rule, and so needs no inverse.
ExactMapping undo_exactly(const Homography& m) {
  return {[=](Complex at) {
    const auto column = [&](int c) { return Complex(m[c], m[3 + c]) - at * m[6 + c]; };
    return Complex(cross(column(1), column(2)), cross(column(2), column(0))) /
           cross(column(0), column(1));
  }};
}

ExactMapping affine_exactly(const Request& request) {
  return undo_exactly(matrix_argument(request, 2));
}

/// Blends the corners, each weighted by how far the opposite one is from the diagonal between.
ExactMapping perspective_exactly(const Request& request) {
  if (has_matrix(request)) return undo_exactly(matrix_argument(request, 3));
  return {[p = corners_argument(request), size = canvas_of(request)](Complex at) {
    const double u = at.real() / size.first;
    const double v = at.imag() / size.second;
    const std::array shares = {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
    Complex sum;
    double total = 0;
    for (int i = 0; i < 4; ++i) {
      const Complex opposite = p[(i + 2) % 4];
      const double weight = shares[i] * cross(p[(i + 1) % 4] - opposite, p[(i + 3) % 4] - opposite);
      sum += weight * p[i];
      total += weight;
    }
    return sum / total;
  }};
}

}  // namespace

Point turn_of(double degrees) {
  const double rest = std::remainder(degrees, 90);
  Point turn = direction_of(rest / 180);
  for (auto quarters = std::lround((degrees - rest) / 90) & 3; quarters > 0; --quarters) {
    turn = {-turn.y, turn.x};
  }
  return turn;
}

std::optional<Point> turned_canvas(const Request& request, double width, double height) {
  const Point turn = turn_of(request.arguments().real("degrees"));
  const double c = std::abs(turn.x);
  const double s = std::abs(turn.y);
  const auto size = request.arguments().choice<TurnedSize>("size");
  if (size == TurnedSize::keep || (size == TurnedSize::automatic && c * s != 0))
    return std::nullopt;
  if (size == TurnedSize::inside) return largest_inside(width, height, c, s);
  return Point{width * c + height * s, width * s + height * c};
}

double whole_side(const Request& request, double pixels) {
  constexpr double kSlack = 1e-6;
  const bool is_inside = request.arguments().choice<TurnedSize>("size") == TurnedSize::inside;
  return std::max(is_inside ? std::floor(pixels + kSlack) : std::ceil(pixels - kSlack), 1.0);
}

Resampling rotate_geometry(const Request& request) {
  const Shape turned = turned_shape(request);
  const auto [c, s] = turn_of(request.arguments().real("degrees"));
  const double x = turned.cols / 2.0;
  const double y = turned.rows / 2.0;
  const Homography matrix = {c, -s, request.shape().cols / 2.0 - c * x + s * y,
                             s, c,  request.shape().rows / 2.0 - s * x - c * y,
                             0, 0,  1};
  return resampling_of(request, mapping_of(matrix, turned.cols, turned.rows), turned.cols,
                       turned.rows);
}

Resampling affine_geometry(const Request& request) {
  const auto [width, height] = canvas_of(request);
  Homography matrix = inverse_of(matrix_argument(request, 2));
  matrix[8] = 1;  // As it is but for rounding.
  return resampling_of(request, mapping_of(matrix, width, height), width, height);
}

Resampling perspective_geometry(const Request& request) {
  const auto [width, height] = canvas_of(request);
  if (!has_matrix(request)) {
    const Homography matrix = rectangle_to(corners_argument(request), width, height);
    return resampling_of(request, mapping_of(matrix, width, height), width, height);
  }
  // A matrix and its negative mean the same. The sign that counts puts the source's centre in
  // front of the viewer.
  Homography forward = matrix_argument(request, 3);
  const Shape& shape = request.shape();
  if (forward[6] * shape.width() + forward[7] * shape.height() + 2 * forward[8] < 0) {
    for (double& entry : forward) entry = -entry;
  }
  return resampling_of(request, mapping_of(inverse_of(forward), width, height), width, height);
}

}  // namespace sampling

Operation rotate() {
  using namespace sampling;
  Operation operation{
      .name = "rotate",
      .title = "Rotate",
      .summary = "Turns an image anticlockwise about its centre.",
      .parameters =
          {real("degrees", 30)
               .range(-36'000, 36'000)
               .slider(-180, 180)
               .unit("°")
               .help("The angle. Multiples of 90 are exact."),
           choice("size", {"auto", "keep", "fit", "inside"})
               .help(
                   "The canvas: the old size, all of the picture, or the largest upright rectangle "
                   "within it. auto turns the canvas at multiples of 90, and otherwise keeps it."),
           choice("axis", {"z", "y", "x"})
               .help("What it turns about. About y or x, a volume turns as an image would whose "
                     "rows are its planes.")},
      .cases = warp_cases({"degrees=30", "degrees=-135", "degrees=90", "degrees=1.3"}) +
               small_turn_cases,
      .workloads = image_workloads({{"rotate degrees=30 bilinear", "degrees=30"}}),
  };
  return with_tuned_warp(
      warp_operation(std::move(operation), rotate_geometry, rotate_exactly, "zero"),
      rotate_geometry);
}

Operation affine() {
  using namespace sampling;
  Operation operation{
      .name = "affine",
      .title = "Affine transform",
      .summary = "Moves, scales, turns and shears an image by a 2×3 matrix.",
      .parameters = with_canvas(
          {grid("matrix", "1 0.25 0;0 1 0")
               .help("Takes a point (x, y, 1) of the source to the result, in pixels from the top "
                     "left corner.")}),
      .cases = warp_cases({"matrix=1 0.25 0;0 1 0", "matrix=0.3 0.1 2.5;-0.2 0.4 7,width=40",
                           "matrix=-2 0 30;0.5 3 -4,width=70,height=21"}),
  };
  return with_tuned_warp(
      warp_operation(std::move(operation), affine_geometry, affine_exactly, "zero"),
      affine_geometry);
}

Operation perspective() {
  using namespace sampling;
  Operation operation{
      .name = "perspective",
      .title = "Perspective",
      .summary =
          "Straightens a four-sided part of an image to fill the result, or applies a 3×3 "
          "homography.",
      .parameters = with_canvas(
          {grid("corners", "0.2 0.1;0.8 0.1;1 1;0 1")
               .only_with("matrix", {""})
               .help("The x and y of the points that become the corners, clockwise from the top "
                     "left, as shares of the source's width and height."),
           grid("matrix").help("If given, it replaces the corners, and takes a point (x, y, 1) of "
                               "the source to the result, in pixels from the top left corner.")}),
      .cases = warp_cases({"width=0", "corners=-1 -0.5;2 0.1;1.1 1.2;0.1 1.4,width=45",
                           "matrix=-1 -0.1 2;0 -0.9 -1;-0.001 -0.002 -1,width=50,height=30"}),
  };
  return warp_operation(std::move(operation), perspective_geometry, perspective_exactly, "zero");
}

}  // namespace warplight::ops
