#include "compute/core/drawing/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace warplight {
namespace {

/// The rows whose centres lie from `top` to `bottom`, as the first and the end.
std::pair<int, int> centres_within(double top, double bottom, int size) {
  const auto inside = [&](double at) { return at > 0 ? static_cast<int>(std::fmin(at, size)) : 0; };
  return {inside(std::ceil(top - 0.5)), inside(std::floor(bottom - 0.5) + 1)};
}

/// The union of stretches of rows.
class Cover {
 public:
  explicit Cover(int width) : width_(width) {}

  void add(int y, double left, double right) {
    auto [first, end] = centres_within(left, right, width_);
    if (first >= end) return;
    std::vector<RowSpan>& row = rows_[y];
    const auto from = std::ranges::lower_bound(row, first, {}, &RowSpan::end);
    const auto to = std::ranges::upper_bound(row, end, {}, &RowSpan::first);
    if (from < to) {
      first = std::min(first, from->first);
      end = std::max(end, to[-1].end);
    }
    row.insert(row.erase(from, to), {y, first, end});
  }

  std::vector<RowSpan> spans() const {
    std::vector<RowSpan> all;
    for (const auto& [y, row] : rows_) all.insert(all.end(), row.begin(), row.end());
    return all;
  }

 private:
  int width_;
  std::map<int, std::vector<RowSpan>> rows_;
};

/// Where an edge crosses a height. One that ends there counts on one side only.
std::optional<double> crossing_of(Vertex from, Vertex to, double y) {
  if ((from.y <= y) == (to.y <= y)) return std::nullopt;
  return from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
}

/// What a disc sweeps is convex, so a row meets it in one stretch.
void add_sweep(Cover& cover, Vertex from, Vertex to, double radius, int height) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const Vertex aside =
      length > 0 ? Vertex{(from.y - to.y) * radius / length, (to.x - from.x) * radius / length}
                 : Vertex{};
  const auto [top, end] =
      centres_within(std::min(from.y, to.y) - radius, std::max(from.y, to.y) + radius, height);
  for (int y = top; y < end; ++y) {
    double left = HUGE_VAL;
    double right = -HUGE_VAL;
    const auto reach = [&](double x, double half) {
      left = std::min(left, x - half);
      right = std::max(right, x + half);
    };
    for (const Vertex& centre : {from, to}) {
      const double squared = radius * radius - (y + 0.5 - centre.y) * (y + 0.5 - centre.y);
      if (squared >= 0) reach(centre.x, std::sqrt(squared));
    }
    for (const double side : {-1.0, 1.0}) {
      if (const auto x = crossing_of({from.x + side * aside.x, from.y + side * aside.y},
                                     {to.x + side * aside.x, to.y + side * aside.y}, y + 0.5))
        reach(*x, 0);
    }
    cover.add(y, left, right);
  }
}

/// Inside is where a ray crosses an odd number of edges.
void add_polygon(Cover& cover, const std::vector<Vertex>& corners, int height) {
  const auto [highest, lowest] = std::ranges::minmax(corners, {}, &Vertex::y);
  const auto [top, end] = centres_within(highest.y, lowest.y, height);
  for (int y = top; y < end; ++y) {
    std::vector<double> crossings;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      if (const auto x = crossing_of(corners[i], corners[(i + 1) % corners.size()], y + 0.5))
        crossings.push_back(*x);
    }
    std::ranges::sort(crossings);
    // As with the rows, a centre on the far edge is outside. So neighbouring shapes share no pixel.
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
      cover.add(y, crossings[i], crossings[i + 1] - 1e-6);
  }
}

void add_ellipse(Cover& cover, const std::vector<Vertex>& points, int height) {
  const Vertex centre = points[0];
  const Vertex a{points[1].x - centre.x, points[1].y - centre.y};
  const Vertex b{points[2].x - centre.x, points[2].y - centre.y};
  const double tall = std::hypot(a.y, b.y);
  if (tall == 0) return;
  // It is an upright ellipse, sheared along the rows.
  const double shear = (a.x * a.y + b.x * b.y) / (tall * tall);
  const double wide = std::abs(a.x * b.y - a.y * b.x) / tall;
  const auto [top, end] = centres_within(centre.y - tall, centre.y + tall, height);
  for (int y = top; y < end; ++y) {
    const double down = y + 0.5 - centre.y;
    const double half = wide * std::sqrt(std::max(1 - down * down / (tall * tall), 0.0));
    cover.add(y, centre.x + shear * down - half, centre.x + shear * down + half);
  }
}

}  // namespace

std::vector<RowSpan> spans_of(const Mark& mark, int width, int height) {
  constexpr double kThinnest = 0.71;  // Half a pixel's diagonal.
  Cover cover(width);
  const std::vector<Vertex>& points = mark.points;
  if (mark.form == Mark::Form::polygon) add_polygon(cover, points, height);
  if (mark.form == Mark::Form::ellipse) add_ellipse(cover, points, height);
  for (std::size_t i = points.size() > 1 ? 1 : 0; !mark.is_filled() && i < points.size(); ++i)
    add_sweep(cover, points[i > 0 ? i - 1 : 0], points[i], std::max(mark.radius, kThinnest),
              height);
  return cover.spans();
}

Mark ellipse_between(Vertex first, Vertex second) {
  const Vertex centre{(first.x + second.x) / 2, (first.y + second.y) / 2};
  return {.form = Mark::Form::ellipse,
          .points = {centre, {second.x, centre.y}, {centre.x, second.y}}};
}

Mark rectangle_of(const Region& box) {
  const double left = box.x;
  const double top = box.y;
  return {.form = Mark::Form::polygon,
          .points = {{left, top},
                     {left + box.width, top},
                     {left + box.width, top + box.height},
                     {left, top + box.height}}};
}

std::vector<Vertex> outline_of(const Mark& mark) {
  if (mark.form != Mark::Form::ellipse) return mark.points;
  constexpr int kCorners = 512;  // The perimeter is then short by 6 parts in a million.
  const std::vector<Vertex>& at = mark.points;
  std::vector<Vertex> around;
  for (int i = 0; i < kCorners; ++i) {
    const double c = std::cos(2 * std::numbers::pi * i / kCorners);
    const double s = std::sin(2 * std::numbers::pi * i / kCorners);
    around.push_back({at[0].x + c * (at[1].x - at[0].x) + s * (at[2].x - at[0].x),
                      at[0].y + c * (at[1].y - at[0].y) + s * (at[2].y - at[0].y)});
  }
  return around;
}

double length_of(const Mark& mark, const PixelSpacing& spacing) {
  std::vector<Vertex> path = outline_of(mark);
  if (mark.is_filled()) path.push_back(path.front());
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    length += std::hypot((path[i].x - path[i - 1].x) * spacing.x,
                         (path[i].y - path[i - 1].y) * spacing.y);
  }
  return length;
}

}  // namespace warplight
