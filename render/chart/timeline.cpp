#include "render/chart/timeline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "compute/core/text/text.hpp"
#include "render/chart/axis.hpp"

namespace warplight::render {

TimelinePlaces::TimelinePlaces(const Painter& painter, const Area& area, const Timeline& chart)
    : chart_(chart),
      em_(painter.line_height()),
      plot_{area.left, area.top, area.right,
            area.bottom - (chart.axis.title.empty() ? 1.2 : 2.3) * em_} {
  for (const double end : chart.axis.includes) whole_ = std::max(whole_, end);
  for (const Timeline::Span& span : chart.spans)
    whole_ = std::max(whole_, span.start + span.length);
  for (const std::string& lane : chart.lanes)
    plot_.left = std::max(plot_.left, area.left + painter.width_of(lane) + em_ / 2);
  is_shown_ = whole_ > 0 && plot_.width() >= em_ && plot_.height() >= em_ / 2;
  plot_.top =
      std::max(plot_.top, plot_.bottom - 2.6 * em_ * static_cast<double>(chart.lanes.size()));
}

double TimelinePlaces::x_of(double time) const {
  return std::lerp(plot_.left, plot_.right,
                   std::clamp((time - from()) / (to() - from()), 0.0, 1.0));
}

Area TimelinePlaces::track_of(int lane) const {
  return {plot_.left, plot_.top + (lane + 0.1) * pitch(), plot_.right,
          plot_.top + (lane + 0.9) * pitch()};
}

std::optional<Area> TimelinePlaces::box_of(const Timeline::Span& span) const {
  if (!is_shown_ || span.start > to() || span.start + span.length < from()) return std::nullopt;
  Area box = track_of(span.lane);
  box.left = x_of(span.start);
  box.right = std::max(x_of(span.start + span.length) - 1, box.left + em_ / 10);
  return box;
}

const Timeline::Span* TimelinePlaces::span_at(Point point) const {
  const Timeline::Span* nearest = nullptr;
  double least = em_ / 4;
  for (const Timeline::Span& span : chart_.spans) {
    const std::optional<Area> box = box_of(span);
    if (!box || point.y < box->top || point.y > box->bottom) continue;
    const double apart = std::max({box->left - point.x, point.x - box->right, 0.0});
    if (apart > least) continue;
    least = apart;
    nearest = &span;
  }
  return nearest;
}

std::string details_of(const Timeline::Span& span, const Timeline& chart,
                       const TimelinePlaces& places) {
  std::vector<std::pair<double, double>> busy;
  for (const Timeline::Span& other : chart.spans) {
    if (other.lane == span.lane)
      busy.emplace_back(other.start, std::min(other.start + other.length, places.to()));
  }
  std::ranges::sort(busy);
  double total = 0;
  for (double counted = places.from(); const auto& [start, end] : busy) {
    total += std::max(end - std::max(start, counted), 0.0);
    counted = std::max(counted, end);
  }
  const auto text = chart.axis.is_time ? duration_text : short_count;
  return fmt::format("{}\n{}, from {}\n{} is busy for {:.0f}% of the view", span.name,
                     text(span.length), text(span.start), chart.lanes.at(span.lane),
                     100 * total / (places.to() - places.from()));
}

void draw(Painter& painter, const Area& area, const Timeline& chart) {
  const TimelinePlaces places(painter, area, chart);
  if (!places.is_shown()) return;
  const double em = painter.line_height();
  const Area& plot = places.plot();
  const auto named_every = static_cast<int>(std::ceil(0.95 * em / places.pitch()));
  for (int lane = 0; lane < std::ssize(chart.lanes); ++lane) {
    painter.fill(places.track_of(lane), {&Palette::raised, 0.6});
    if (lane % named_every == 0)
      painter.text({area.left, places.track_of(lane).centre().y}, {0, 0.5}, {&Palette::quiet},
                   chart.lanes[lane]);
  }
  for (const double time : ticks_between(places.from(), places.to(),
                                         std::max(static_cast<int>(plot.width() / (5 * em)), 2))) {
    const double x = places.x_of(time);
    const std::string label = chart.axis.is_time ? short_duration(time) : short_count(time);
    painter.line({x, plot.top}, {x, plot.bottom + 0.15 * em}, {&Palette::line}, 1);
    painter.text({std::min(x, area.right - painter.width_of(label) / 2), plot.bottom + 0.2 * em},
                 {0.5, 0}, {&Palette::quiet}, label);
  }
  painter.text({plot.centre().x, area.bottom}, {0.5, 1}, {&Palette::quiet}, chart.axis.title);

  // A solver has thousands of kernels. One that adds no pixel to its lane is left out.
  std::vector<Area> last(chart.lanes.size());
  for (const Timeline::Span& span : chart.spans) {
    const std::optional<Area> shown = places.box_of(span);
    if (!shown) continue;
    const Area& box = *shown;
    Area& before = last.at(span.lane);
    if (std::abs(box.left - before.left) < 0.5 && std::abs(box.right - before.right) < 0.5)
      continue;
    painter.fill(before = box, span.ink);
    if (box.height() >= 0.95 * em && box.width() > 1.6 * em) {
      painter.text({box.left + em / 5, box.centre().y}, {0, 0.5},
                   {span.ink.role == &Palette::line ? &Palette::text : &Palette::panel},
                   painter.elided(span.name, box.width() - em / 3));
    }
  }
}

}  // namespace warplight::render
