// Strokes, areas, seeds and corrections.

#include <algorithm>

#include "app/desktop/hand/gesture.hpp"
#include "app/session/document.hpp"
#include "compute/core/drawing/coverage.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/look.hpp"

namespace warplight::desktop {
namespace {

using Nib = HandOptions::Nib;
using Phase = Pointing::Phase;

double distance_between(Vertex a, Vertex b) { return std::hypot(a.x - b.x, a.y - b.y); }

const Placement& placement_of(const Surface& surface) {
  return surface.picture->value.facts().placement;
}

/// A mark of the step as it lies on the surface, if it is to be seen there.
std::optional<Mark> on_surface(const Mark& mark, const Surface& surface) {
  try {
    std::optional<Mark> laid = laid_on(mark, placement_of(surface), INT32_MAX);
    const auto is_here = [](int own, int shown) {
      return own == Ground::kEvery || own == std::max(shown, 0);
    };
    const bool is_seen = laid && is_here(laid->ground.time, surface.time) &&
                         is_here(laid->ground.plane, surface.plane);
    return is_seen ? laid : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The picture has been bent since.
  }
}

/// What is left of a stroke outside a disc. `stroke` is in its own terms, and `seen` on the
/// surface.
Marks rubbed_out(const Mark& stroke, const Mark& seen, Vertex centre, double radius) {
  const double reach = radius + seen.radius;
  Marks pieces;
  bool is_open = false;
  const auto keep = [&](Vertex own, bool is_outside) {
    if (is_outside && !is_open)
      pieces.push_back({stroke.form, stroke.value, stroke.radius, {}, stroke.ground});
    if (is_outside) pieces.back().points.push_back(own);
    is_open = is_outside;
  };
  const auto between = [](const Mark& mark, std::size_t i, double share) {
    const Vertex& from = mark.points[i - 1];
    const Vertex& to = mark.points[i];
    return Vertex{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  };
  keep(stroke.points[0], distance_between(seen.points[0], centre) > reach);
  for (std::size_t i = 1; i < seen.points.size(); ++i) {
    // Where the segment enters the disc, and where it leaves.
    const Vertex from{seen.points[i - 1].x - centre.x, seen.points[i - 1].y - centre.y};
    const Vertex along{seen.points[i].x - seen.points[i - 1].x,
                       seen.points[i].y - seen.points[i - 1].y};
    const double length = along.x * along.x + along.y * along.y;
    const double nearest = -(from.x * along.x + from.y * along.y) / length;
    const double half =
        std::sqrt(nearest * nearest - (from.x * from.x + from.y * from.y - reach * reach) / length);
    if (nearest + half > 0 && nearest - half < 1) {
      if (nearest - half > 0) keep(between(stroke, i, nearest - half), true);
      is_open = false;
      if (nearest + half < 1) keep(between(stroke, i, nearest + half), true);
    }
    keep(stroke.points[i], distance_between(seen.points[i], centre) > reach);
  }
  return pieces;
}

bool covers(const Mark& shape, Vertex at, const Shape& grid) {
  return std::ranges::any_of(spans_of(shape, grid.cols, grid.rows), [&](const RowSpan& span) {
    return span.y == std::floor(at.y) && at.x >= span.first && at.x < span.end;
  });
}

class Marking final : public Gesture {
 public:
  explicit Marking(std::string operation) : operation_(std::move(operation)) {}

  bool needs_input() const override { return false; }

  std::string hint() const override {
    return operation_ == "learn"
               ? "Paint a few strokes of each class. Stripes show where it is unsure."
           : operation_ == "correct"   ? "Drag over the objects."
           : operation_ == "watershed" ? "Click once in each part of an object."
           : operation_ == "within"    ? "Paint where the step before is to act."
                                       : "";
  }

  void point(const Pointing& event, const Surface& surface, const HandOptions& options,
             Step& step) override {
    const Vertex at{event.at.x, event.at.y};
    const std::optional<Vertex> before =
        std::exchange(pointer_, event.phase == Phase::leave ? std::nullopt : std::optional(at));
    if (event.phase == Phase::press) begin(at, surface, options, step);
    if (!drawn_ || event.phase == Phase::hover || event.phase == Phase::leave) return;
    if (options.nib == Nib::eraser && operation_ != "correct") {
      erase(event.phase == Phase::press ? at : before.value_or(at), at, surface, options.radius,
            step);
    } else {
      extend(at, surface, event.phase == Phase::release);
      // A cut or a shape means something only once it is whole.
      if (drawn_->has_radius() || event.phase == Phase::release) {
        step.settings = settings_before_;
        if (!drawn_->is_filled() || has_area()) add_mark(*drawn_, surface, options, step);
      }
    }
    if (event.phase == Phase::release) drawn_.reset();
  }

  std::vector<render::Sketch> sketches(const Surface& surface, const HandOptions& options,
                                       const Step& step) const override {
    std::vector<render::Sketch> all;
    // What a correction did shows in the objects themselves.
    const Step earlier{.settings =
                           drawn_ && options.nib != Nib::eraser ? settings_before_ : step.settings};
    for (const Mark& mark : operation_ == "correct" ? Marks{} : session::marks_of(earlier)) {
      if (const std::optional<Mark> seen = on_surface(mark, surface))
        all.push_back(sketch_of(*seen));
    }
    if (drawn_ && !drawn_->points.empty() &&
        (options.nib != Nib::eraser || operation_ == "correct"))
      all.push_back(sketch_of(*drawn_));
    if (pointer_ && (options.nib == Nib::brush || options.nib == Nib::eraser)) {
      const auto [x, y] = *pointer_;
      all.push_back({{.form = Mark::Form::ellipse,
                      .points = {{x, y}, {x + options.radius, y}, {x, y + options.radius}}}});
    }
    return all;
  }

 private:
  render::Sketch sketch_of(const Mark& mark) const {
    if (operation_ == "within") return {mark, render::kDarkPalette.transfer, 0.2};
    if (operation_ == "correct" || operation_ == "watershed" || mark.value == 0)
      return {mark, 0xFFFFFF, operation_ == "correct" ? 0.5 : 1};
    const auto [red, green, blue] = colour_of_label(mark.value);
    return {mark, static_cast<render::Colour>(red << 16 | green << 8 | blue),
            mark.is_filled() ? 0.6 : 1};
  }

  void begin(Vertex at, const Surface& surface, const HandOptions& options, const Step& step) {
    using Form = Mark::Form;
    if (operation_ == "learn" && !placement_of(surface).file)
      throw Error(
          "Strokes teach only on a file, which can be read again. Export a frame, and open that.");
    settings_before_ = step.settings;
    start_ = at;
    const bool corrects = operation_ == "correct";
    constexpr std::array kForms = {Form::brush, Form::polygon, Form::ellipse, Form::brush,
                                   Form::split, Form::merge,   Form::remove};
    Mark mark{corrects && options.nib == Nib::brush
                  ? Form::grow
                  : kForms.at(static_cast<std::size_t>(options.nib))};
    mark.value = corrects ? 0 : operation_ == "within" ? 1 : options.value;
    if (mark.has_radius()) mark.radius = options.radius;
    if (operation_ == "watershed") {
      mark.value = 1;
      for (const Mark& seed : session::marks_of(step))
        mark.value = std::max(mark.value, seed.value + 1);
    }
    drawn_ = std::move(mark);
  }

  void extend(Vertex at, const Surface& surface, bool is_last) {
    std::vector<Vertex>& points = drawn_->points;
    if (drawn_->form == Mark::Form::ellipse) {
      points = ellipse_between(start_, at).points;
      return;
    }
    const double least =
        is_last ? surface.grip / 16 : std::max(surface.grip / 4, drawn_->radius / 2);
    if (points.empty() || distance_between(points.back(), at) > least) points.push_back(at);
  }

  bool has_area() const { return drawn_->points.size() >= 3 && length_of(*drawn_, {}) > 2; }

  /// Strokes lose what the eraser passes over, and a shape goes as a whole.
  static void erase(Vertex from, Vertex to, const Surface& surface, double radius, Step& step) {
    Marks marks = session::marks_of(step);
    const Marks whole = marks;
    const int dabs = 1 + static_cast<int>(std::min(distance_between(from, to) / radius, 200.0));
    for (int dab = 1; dab <= dabs; ++dab) {
      const Vertex at{std::lerp(from.x, to.x, 1.0 * dab / dabs),
                      std::lerp(from.y, to.y, 1.0 * dab / dabs)};
      Marks left;
      for (const Mark& mark : marks) {
        const std::optional<Mark> seen = on_surface(mark, surface);
        if (seen && !mark.is_filled()) {
          std::ranges::move(rubbed_out(mark, *seen, at, radius), std::back_inserter(left));
        } else if (!seen || !covers(*seen, at, surface.shape())) {
          left.push_back(mark);
        }
      }
      marks = std::move(left);
    }
    if (marks != whole) step.settings[kMarksKey] = to_text(marks);
  }

  std::string operation_;
  std::optional<Vertex> pointer_;
  std::optional<Mark> drawn_;
  Vertex start_;
  Settings settings_before_;
};

}  // namespace

void add_mark(Mark mark, const Surface& surface, const HandOptions& options, Step& step) {
  const bool is_everywhere = !options.is_for_one_file && step.operation == "within";
  if (!is_everywhere) mark.ground = {.time = surface.time, .plane = surface.plane};
  if (!is_everywhere) mark = tied_to_file(std::move(mark), placement_of(surface));
  if (const std::optional<Layout>& own = surface.step_input;
      own && own->shape.kind != Kind::table && !mark.ground.counts_in_file &&
      own->facts.placement.moves != placement_of(surface).moves &&
      (own->shape.rows != surface.shape().rows || own->shape.cols != surface.shape().cols ||
       own->facts.placement.to_file != placement_of(surface).to_file)) {
    throw Error(
        "A later step moves this picture. Choose this step's own result in Shown, and draw on "
        "that.");
  }
  Marks marks = session::marks_of(step);
  // The file in hand comes last, so that a stroke on it leaves the examples of the others as they
  // are.
  std::stable_partition(marks.begin(), marks.end(), [&](const Mark& other) {
    return step.operation != "learn" || other.ground.file != mark.ground.file;
  });
  marks.push_back(std::move(mark));
  step.settings[kMarksKey] = to_text(marks);
}

std::unique_ptr<Gesture> marking_gesture(const std::string& operation) {
  return std::make_unique<Marking>(operation);
}

}  // namespace warplight::desktop
