// The corners of a crop and of a perspective.

#include <algorithm>

#include <fmt/format.h>

#include "app/desktop/hand/gesture.hpp"
#include "compute/core/drawing/coverage.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"
#include "compute/ops/sampling/crop/box.hpp"

namespace warplight::desktop {
namespace {

using Phase = Pointing::Phase;
using render::Point;

Request request_of(const Step& step, const Surface& surface) {
  return {{ops::catalog().parameters(step.operation, step.settings), step.settings},
          {{surface.shape()}}};
}

render::Sketch frame_through(std::vector<Vertex> corners) {
  return {.mark = {.form = Mark::Form::polygon, .points = std::move(corners)}, .is_frame = true};
}

class Cropping final : public Gesture {
 public:
  std::string hint() const override {
    return "Drag a corner or a side, or drag inside to move it.";
  }

  void point(const Pointing& event, const Surface& surface, const HandOptions& options,
             Step& step) override {
    if (event.phase == Phase::press) return grip(event.at, surface, step);
    if ((event.phase != Phase::drag && event.phase != Phase::release) || event.at == start_) return;
    const Shape& shape = surface.shape();
    const double dx = event.at.x - start_.x;
    const double dy = event.at.y - start_.y;
    if (across_ == Side::none && down_ == Side::none) {
      const auto moved = [](int from, double by, int most) {
        return static_cast<int>(std::clamp<double>(std::round(from + by), 0, most));
      };
      return set_crop({moved(box_.x, dx, shape.cols - box_.width),
                       moved(box_.y, dy, shape.rows - box_.height), box_.width, box_.height},
                      step);
    }
    Extent x = extent_after(across_, box_.x, box_.width, dx, shape.cols);
    Extent y = extent_after(down_, box_.y, box_.height, dy, shape.rows);
    if (const double aspect = aspect_of(options, shape); aspect > 0) {
      const double wanted = across_ == Side::none ? y.length * aspect
                            : down_ == Side::none ? x.length
                                                  : std::max(x.length, y.length * aspect);
      x.length = std::min({wanted, x.room, y.room * aspect});
      y.length = x.length / aspect;
    }
    const auto [left, width] = x.pixels(shape.cols);
    const auto [top, height] = y.pixels(shape.rows);
    set_crop({left, top, width, height}, step);
  }

  void follow(const Surface& surface, const HandOptions& options, Step& step) override {
    const double aspect = aspect_of(options, surface.shape());
    if (aspect == 0) return;
    const Region box = box_of(step, surface);
    const int width = std::clamp(static_cast<int>(std::lround(box.height * aspect)), 1, box.width);
    const int height = std::clamp(static_cast<int>(std::lround(box.width / aspect)), 1, box.height);
    set_crop({box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height},
             step);
  }

  std::vector<render::Sketch> sketches(const Surface& surface, const HandOptions& /*options*/,
                                       const Step& step) const override {
    const Region box = box_of(step, surface);
    return {frame_through(rectangle_of(box).points)};
  }

 private:
  enum class Side : std::uint8_t { none, first, last };

  /// Along one axis: it grows from `anchor`, of whose length the share `before` lies before it.
  struct Extent {
    double anchor;
    double before;
    double length;
    double room;

    std::pair<int, int> pixels(int size) const {
      const int count = std::clamp(static_cast<int>(std::lround(length)), 1, size);
      return {std::clamp(static_cast<int>(std::lround(anchor - before * count)), 0, size - count),
              count};
    }
  };

  static Extent extent_after(Side side, int first, int length, double moved, int size) {
    if (side == Side::none) return {first + length / 2.0, 0.5, 1.0 * length, 1.0 * size};
    const double anchor = side == Side::first ? first + length : first;
    const double end =
        std::clamp<double>((side == Side::first ? first : first + length) + moved, 0, size);
    return {anchor, end < anchor ? 1.0 : 0.0, std::abs(end - anchor),
            end < anchor ? anchor : size - anchor};
  }

  static double aspect_of(const HandOptions& options, const Shape& shape) {
    return options.aspect < 0 ? 1.0 * shape.cols / shape.rows : options.aspect;
  }

  static Region box_of(const Step& step, const Surface& surface) {
    try {
      return ops::sampling::crop_box(request_of(step, surface));
    } catch (const Error&) {
      return {0, 0, surface.shape().cols, surface.shape().rows};  // It is for a larger picture.
    }
  }

  void grip(Point at, const Surface& surface, const Step& step) {
    start_ = at;
    box_ = box_of(step, surface);
    const auto side_at = [&](double place, int first, int length) {
      const bool is_first = place < first + length / 2.0;
      return std::abs(place - (is_first ? first : first + length)) > surface.grip ? Side::none
             : is_first                                                           ? Side::first
                                                                                  : Side::last;
    };
    across_ = side_at(at.x, box_.x, box_.width);
    down_ = side_at(at.y, box_.y, box_.height);
    const bool is_outside =
        at.x < box_.x - surface.grip || at.x > box_.x + box_.width + surface.grip ||
        at.y < box_.y - surface.grip || at.y > box_.y + box_.height + surface.grip;
    if (!is_outside) return;
    box_ = {static_cast<int>(std::clamp<double>(at.x, 0, surface.shape().cols)),
            static_cast<int>(std::clamp<double>(at.y, 0, surface.shape().rows)), 0, 0};
    across_ = down_ = Side::last;
  }

  Point start_;
  Region box_;
  Side across_ = Side::none;
  Side down_ = Side::none;
};

class Unwarping final : public Gesture {
 public:
  std::string hint() const override {
    return "Put the four corners on what should be a rectangle.";
  }

  void point(const Pointing& event, const Surface& surface, const HandOptions& /*options*/,
             Step& step) override {
    std::vector<Vertex> corners = corners_of(step, surface);
    const auto apart = [](Vertex a, Vertex b) { return std::hypot(a.x - b.x, a.y - b.y); };
    const Vertex at{event.at.x, event.at.y};
    if (event.phase == Phase::press) {
      held_ =
          std::ranges::min_element(corners, {}, [&](Vertex corner) { return apart(corner, at); }) -
          corners.begin();
    }
    if (event.phase == Phase::hover || event.phase == Phase::leave) return;
    corners.at(held_) = at;
    for (std::size_t i = 0; i < 4; ++i) {
      const Vertex& a = corners[i];
      const Vertex& b = corners[(i + 1) % 4];
      const Vertex& c = corners[(i + 2) % 4];
      if ((b.x - a.x) * (c.y - b.y) <= (b.y - a.y) * (c.x - b.x)) return;  // It would fold over.
    }
    NumberGrid shares{4, 2};
    for (const Vertex& corner : corners) {
      shares.numbers.push_back(std::round(1e5 * corner.x / surface.shape().cols) / 1e5);
      shares.numbers.push_back(std::round(1e5 * corner.y / surface.shape().rows) / 1e5);
    }
    // The result is as large as the sides are on average, so that it is not stretched.
    const auto mean_of = [&](int first, int second) {
      const double sides = apart(corners[first], corners[first + 1]) +
                           apart(corners[second], corners[(second + 1) % 4]);
      return fmt::format("{:.0f}", std::max(sides / 2, 1.0));
    };
    step.settings.erase("matrix");
    step.settings["corners"] = to_text(shares);
    step.settings["width"] = mean_of(0, 2);
    step.settings["height"] = mean_of(1, 3);
  }

  std::vector<render::Sketch> sketches(const Surface& surface, const HandOptions& /*options*/,
                                       const Step& step) const override {
    return {frame_through(corners_of(step, surface))};
  }

 private:
  static std::vector<Vertex> corners_of(const Step& step, const Surface& surface) {
    std::vector<double> shares = request_of(step, surface).arguments().grid("corners").numbers;
    if (shares.size() != 8) shares = {0, 0, 1, 0, 1, 1, 0, 1};
    std::vector<Vertex> corners;
    for (std::size_t i = 0; i < 8; i += 2)
      corners.push_back({shares[i] * surface.shape().cols, shares[i + 1] * surface.shape().rows});
    return corners;
  }

  std::ptrdiff_t held_ = 0;
};

}  // namespace

void set_crop(const Region& box, Step& step) {
  step.settings = {{"x", std::to_string(box.x)},
                   {"y", std::to_string(box.y)},
                   {"width", std::to_string(box.width)},
                   {"height", std::to_string(box.height)}};
}

std::unique_ptr<Gesture> crop_gesture() { return std::make_unique<Cropping>(); }
std::unique_ptr<Gesture> perspective_gesture() { return std::make_unique<Unwarping>(); }

}  // namespace warplight::desktop
