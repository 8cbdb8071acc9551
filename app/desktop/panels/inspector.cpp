#include "app/desktop/panels/inspector.hpp"

#include <QVBoxLayout>

#include "app/desktop/widgets/description.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/core/drawing/coverage.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "render/chart/axis.hpp"
#include "render/data/structure.hpp"

namespace warplight::desktop {
namespace {

int channel_colour(int channel, int colours) { return colours > 1 ? channel % 4 : -1; }

/// Gives each channel's curve the colour that it has in a composite, dimmed to show on white too.
void tint(render::LineChart& chart, const render::Picture& picture,
          const render::DisplaySettings& look) {
  if (!render::is_composite(picture)) return;
  const std::vector<render::Stain> stains = render::stains_of(picture, look);
  for (std::size_t c = 0; c < chart.curves.size(); ++c)
    chart.curves[c].ink.own = stains[c].colour - (stains[c].colour >> 2 & 0x3F3F3F);
}

std::string facts_of(const render::Picture& picture, const render::Summary& summary,
                     bool is_whole) {
  const Shape& shape = picture.shape();
  const render::ChannelSummary& first = summary.channels.front();
  if (picture.plot) {
    return first.non_finite > 0 ? fmt::format("{} missing or infinite, left out.", first.non_finite)
                                : "";
  }
  std::string facts;
  if (shape.kind != Kind::image && !picture.value.facts().is_labels()) {
    facts = fmt::format("{} non-zeros", first.non_zero);
    if (is_whole)
      facts += fmt::format(
          " ({}%)", render::short_number(
                        100 * static_cast<double>(first.non_zero) / shape.rows / shape.cols, 3));
    if (shape.kind == Kind::sparse) facts = "The statistics are of the stored entries.\n" + facts;
    facts += "\nFrobenius norm " + render::short_number(first.norm(), 5);
  }
  std::int64_t non_finite = 0;
  for (const render::ChannelSummary& channel : summary.channels) non_finite += channel.non_finite;
  if (non_finite > 0)
    facts += fmt::format("{}{} NaN or infinite, left out.", facts.empty() ? "" : "\n", non_finite);
  return facts;
}

std::string structure_text(const render::Structure& structure, const Shape& shape) {
  constexpr std::array kSymmetries = {"Not symmetric", "Symmetric in its pattern only",
                                      "Skew-symmetric", "Hermitian", "Symmetric"};
  std::string text =
      fmt::format("1-norm {}\n∞-norm {}", render::short_number(structure.one_norm, 5),
                  render::short_number(structure.infinity_norm, 5));
  if (shape.rows == shape.cols) {
    text += fmt::format("\n{}", kSymmetries.at(static_cast<std::size_t>(structure.symmetry)));
  }
  return text;
}

/// Its pixels' size, if that has a unit.
std::optional<PixelSpacing> real_spacing(const render::Picture& picture) {
  std::optional<PixelSpacing> spacing = picture.value.facts().placement.spacing;
  if (!spacing || spacing->unit.empty()) return std::nullopt;
  if (spacing->unit == "um") spacing->unit = "µm";
  return spacing;
}

/// A line that begins with a break. The area is that of the `pixels` which a shape covers.
std::string size_text(const render::Picture& picture, const Mark& mark, double pixels) {
  const PixelSpacing spacing = real_spacing(picture).value_or(PixelSpacing{.unit = "px"});
  const std::string length = render::short_number(length_of(mark, spacing), 4) + " " + spacing.unit;
  if (!mark.is_filled()) return "\nLength " + length;
  return fmt::format("\nArea {} {}{}, perimeter {}",
                     render::short_number(pixels * spacing.x * spacing.y, 5), spacing.unit,
                     real_spacing(picture) ? "²" : "", length);
}

/// The part of a region that lies on the picture, if any.
std::optional<Region> within(const std::optional<Region>& region, const Shape& shape) {
  if (!region || shape.kind == Kind::sparse) return std::nullopt;
  const QRect part = QRect(region->x, region->y, region->width, region->height) &
                     QRect(0, 0, shape.cols, shape.rows);
  if (part.isEmpty()) return std::nullopt;
  return Region{part.x(), part.y(), part.width(), part.height()};
}

}  // namespace

Inspector::Inspector(Device* device)
    : device_(device),
      hint_(plain_label({}, "note")),
      profile_heading_(plain_label({}, "section")),
      heading_(plain_label({}, "section")),
      facts_(plain_label({}, "quiet")),
      structure_(plain_label({}, "quiet")) {
  structure_->setObjectName("structure");
  histogram_->setObjectName("histogram");
  profile_->setObjectName("profile");
  statistics_->setObjectName("statistics");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 10, 12, 10);
  for (QWidget* widget :
       std::initializer_list<QWidget*>{hint_, texels_, profile_heading_, profile_, heading_,
                                       histogram_, statistics_, facts_, structure_}) {
    column->addWidget(widget);
  }
  column->addStretch();
  set_hint({});
  inspect({}, {});
}

void Inspector::set_hint(const std::string& hint) { show_text(*hint_, hint); }

void Inspector::inspect(const Frame& frame, const render::Scene& scene) {
  ++request_;
  look_ = scene.look;
  const render::PicturePointer& picture = frame.inspected;
  const bool has_cells = picture && frame.main.picture->has_own_cells();
  if (scene.region || scene.shape || scene.line || scene.probe) set_hint({});
  texels_->inspect(frame, has_cells ? scene.probe : std::nullopt, device_);
  if (!has_cells || !scene.line) {
    profile_heading_->hide();
    profile_->set_chart({});
  }
  const auto region = has_cells ? within(scene.region, picture->shape()) : std::nullopt;
  const auto shape = has_cells && !scene.region && picture->shape().kind != Kind::sparse
                         ? scene.marked_area()
                         : std::nullopt;
  if (!region && !shape) first_wanted_ = request_;
  describe_structure(region || shape || !has_cells || frame.stack ? nullptr : picture);
  if (!picture) {
    heading_->hide();
    histogram_->set_chart({});
    statistics_->set_rows({});
    return show_text(*facts_, frame.input.value
                                  ? "There is no picture to measure."
                                  : "Open a file, and its histogram and statistics appear here.");
  }
  if (picture->plot) {
    return show_summary(*picture, picture->summary,
                        fmt::format("{}, over {} {}", picture->plot->subject, picture->shape().rows,
                                    picture->plot->graph ? "nodes" : "rows"));
  }
  if (has_cells && scene.line) show_profile(*picture, scene);
  if (region) return summarise_region(picture, *region);
  if (shape) return summarise_shape(picture, *shape);
  if (picture->value.facts().is_labels()) return show_labels(frame);
  if (!frame.stack) return show_summary(*picture, picture->summary, "");
  const StackView at = frame.order.stack.within(*frame.stack);
  show_summary(*picture, picture->summary,
               "The plane at" + (frame.stack->planes > 1 ? fmt::format(" z {}", at.plane) : "") +
                   (frame.stack->times > 1 ? fmt::format(" t {}", at.time) : ""));
}

// Labels are names, so their histogram and their mean would say nothing.
void Inspector::show_labels(const Frame& frame) {
  const render::Picture& picture = *frame.inspected;
  const render::ChannelSummary& labels = picture.summary.channels.front();
  const int count = lists_objects(frame.table) ? frame.table.shape().rows : -1;
  show_text(*heading_,
            count < 0
                ? describe_value(picture.value)
                : fmt::format("{} object{}{}", count, count == 1 ? "" : "s",
                              frame.stack && frame.stack->times > 1 ? ", over all times" : ""));
  histogram_->set_chart({});
  statistics_->set_rows({});
  show_text(*facts_, fmt::format("Labels up to {:.0f}, on {} pixels{}", labels.most,
                                 labels.non_zero, frame.stack ? " of this plane" : ""));
}

void Inspector::show_summary(const render::Picture& picture, const render::Summary& summary,
                             const std::string& heading) {
  const bool counts_whole = is_integer(picture.shape().dtype);
  const double inset = counts_whole ? 0.5 : 0;
  render::LineChart chart{.x = {.is_whole = counts_whole},
                          .y = {.title = "histogram", .includes = {0}, .has_ticks = false}};
  for (int c = 0; c < std::min(summary.colours, render::Reading::kMostChannels); ++c) {
    const std::vector<unsigned>& counts = summary.channels[c].histogram;
    chart.curves.push_back(curve_of(std::vector<double>(counts.begin(), counts.end()),
                                    {summary.bins.low + inset, summary.bins.high - inset},
                                    channel_colour(c, summary.colours), true));
  }
  show_text(*heading_, heading.empty() ? describe_value(picture.value) : heading);
  tint(chart, picture, look_);
  histogram_->set_chart(std::move(chart));
  statistics_->set_rows(statistics_rows(picture.value, summary));
  show_text(*facts_, facts_of(picture, summary, heading.empty()));
}

void Inspector::summarise_region(const render::PicturePointer& picture, const Region& region) {
  const std::string heading =
      fmt::format("Region {}×{} at {}, {}", region.width, region.height, region.x, region.y) +
      (real_spacing(*picture)
           ? size_text(*picture, rectangle_of(region), 1.0 * region.width * region.height)
           : "");
  read_in_background(picture, [=, this](Device* device, const std::stop_token&) {
    return [=, this,
            summary = render::summarise(picture->data(), picture->value.facts().alpha, device,
                                        region)] { show_summary(*picture, summary, heading); };
  });
}

void Inspector::summarise_shape(const render::PicturePointer& picture, const Mark& shape) {
  read_in_background(
      picture, [=, this](Device* device, const std::stop_token&) -> std::function<void()> {
        const Shape& whole = picture->shape();
        const std::vector<RowSpan> spans = spans_of(shape, whole.cols, whole.rows);
        std::int64_t count = 0;
        for (const RowSpan& span : spans) count += span.end - span.first;
        if (count == 0) return [this] { show_text(*heading_, "The shape covers no pixel."); };
        const Storage covered = Storage::allocate(
            whole.kind == Kind::image ? Shape::image(whole.dtype, count, 1, whole.channels)
                                      : Shape::matrix(whole.dtype, 1, count));
        const ConstStorage all = picture->value.fetch(Location::host, device);
        const std::ptrdiff_t pixel = std::ptrdiff_t{whole.channels} * size_of(whole.dtype);
        for (std::byte* to = covered.view().data; const RowSpan& span : spans)
          to = std::copy(all.view().row(span.y) + span.first * pixel,
                         all.view().row(span.y) + span.end * pixel, to);
        return [=, this,
                summary = render::summarise(ConstStorage(covered), picture->value.facts().alpha,
                                            nullptr)] {
          show_summary(*picture, summary,
                       (shape.form == Mark::Form::ellipse ? "Ellipse" : "Polygon") +
                           size_text(*picture, shape, static_cast<double>(count)));
        };
      });
}

void Inspector::describe_structure(const render::PicturePointer& picture) {
  if (!picture || picture->shape().kind == Kind::image ||
      picture->value.facts().role != Role::measurement) {
    structure_id_ = 0;
    worker_.cancel();  // Or it would go on reading, and holding, a matrix that is gone.
    return structure_->hide();
  }
  if (structure_id_ == picture->value.id()) return;
  structure_id_ = 0;
  structure_->setEnabled(false);
  read_in_background(picture,
                     [=, this, request = request_](Device* device, const std::stop_token& stop) {
                       return [=, this, structure = render::structure_of(*picture, device, stop)] {
                         if (request != request_) return;
                         structure_id_ = picture->value.id();
                         structure_->setEnabled(true);
                         show_text(*structure_, structure_text(structure, picture->shape()));
                       };
                     });
}

void Inspector::read_in_background(const render::PicturePointer& picture, Read read) {
  const auto task = [picture, this, read = std::move(read),
                     request = request_](const std::stop_token& stop) {
    std::function<void()> show;
    try {
      if (picture->is_on_gpu() && !worker_device_)
        worker_device_ = cuda::open_gpu(device_->info().ordinal);
      show = read(worker_device_.get(), stop);
    } catch (const Cancelled&) {
      if (worker_device_) worker_device_->abandon();
      return;
    } catch (const Error& error) {
      if (worker_device_) worker_device_->abandon();
      show = [this, message = std::string(error.what())] { show_text(*facts_, message); };
    }
    QMetaObject::invokeMethod(this, [=, this] {
      if (request >= first_wanted_) show();
    });
  };
  worker_.submit(task, 0);
}

void Inspector::show_profile(const render::Picture& picture, const render::Scene& scene) {
  constexpr int kMostPoints = 2000;
  const auto& [from, to] = *scene.line;
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const int steps = static_cast<int>(std::clamp(std::ceil(length), 1.0, 1.0 * kMostPoints));
  const std::vector<render::Reading> readings = render::read_cells(
      picture.data(),
      {from.x, from.y, (to.x - from.x) / steps, (to.y - from.y) / steps, steps + 1, 1}, device_);
  render::LineChart chart{.x = {.is_whole = true}, .y = {"by cells along the line"}};
  for (int c = 0; c < std::min(picture.summary.colours, render::Reading::kMostChannels); ++c) {
    std::vector<double> values;
    for (const render::Reading& reading : readings) {
      const double value = is_complex(picture.shape().dtype)
                               ? std::hypot(reading.numbers[0], reading.numbers[1])
                               : reading.numbers[c];
      values.push_back(reading.is_stored || picture.shape().kind == Kind::sparse ? value : NAN);
    }
    chart.curves.push_back(
        curve_of(values, {0, std::round(length)}, channel_colour(c, picture.summary.colours)));
  }
  show_text(*profile_heading_,
            fmt::format("Profile from {:.0f}, {:.0f} to {:.0f}, {:.0f}", std::floor(from.x),
                        std::floor(from.y), std::floor(to.x), std::floor(to.y)) +
                size_text(picture, {.points = {{from.x, from.y}, {to.x, to.y}}}, 0));
  tint(chart, picture, look_);
  profile_->set_chart(std::move(chart));
}

}  // namespace warplight::desktop
