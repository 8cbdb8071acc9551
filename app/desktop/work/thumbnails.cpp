#include "app/desktop/work/thumbnails.hpp"

#include "compute/core/parallel/hash.hpp"
#include "render/data/picture.hpp"

namespace warplight::desktop {
namespace {

/// Empty for a value that has no such picture.
QImage thumbnail_of(const Value& value, Device* device) {
  // More cells are read than are shown, and a prime number, so that a fine pattern averages out.
  constexpr double kSide = 211;
  constexpr int kShownSide = 96;
  const Shape& shape = value.shape();
  if (value.source() || (shape.kind != Kind::image && shape.kind != Kind::matrix)) return {};
  const ConstStorage data = value.nearest();
  const double step = std::max(std::max(shape.cols, shape.rows) / kSide, 1.0);
  const int width = std::max(static_cast<int>(shape.cols / step), 1);
  const int height = std::max(static_cast<int>(shape.rows / step), 1);
  const double middle_plane = 1.0 * shape.rows * (shape.planes >> 1);
  const std::vector<render::Reading> cells = render::read_cells(
      data, {step / 2, middle_plane + step / 2, step, 0, width, height, step}, device);

  const int colours = std::min(shape.channels - (value.facts().alpha == Alpha::none ? 0 : 1), 3);
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const render::Reading& cell : cells) {
    for (const double number : std::span(cell.numbers).first(colours)) {
      if (!std::isfinite(number)) continue;
      low = std::min(low, number);
      high = std::max(high, number);
    }
  }
  if (shape.dtype == DType::u8 && shape.kind == Kind::image)
    std::tie(low, high) = std::pair(0, 255);

  QImage image(width, height, QImage::Format_RGB32);
  for (int i = 0; i < width * height; ++i) {
    const double* numbers = cells[i].numbers;
    const auto level = [&](int channel) {
      const double share = (numbers[std::min(channel, colours - 1)] - low) / (high - low);
      return share > 0 ? static_cast<int>(255 * std::min(share, 1.0)) : 0;
    };
    const bool is_object = value.facts().is_labels() && numbers[0] > 0;
    image.setPixelColor(
        i % width, i / width,
        is_object
            ? QColor::fromHsv(static_cast<int>(359 * hashed_fraction(0, std::llround(numbers[0]))),
                              170, 240)
            : QColor(level(0), level(1), level(2)));
  }
  return std::max(width, height) > kShownSide
             ? image.scaled(kShownSide, kShownSide, Qt::KeepAspectRatio, Qt::SmoothTransformation)
             : image;
}

}  // namespace

Thumbnails thumbnails_of(const engine::Outcome& outcome, Device* device) {
  Thumbnails all;
  if (outcome.input) all[0] = thumbnail_of(outcome.input, device);
  for (const engine::StepOutcome& step : outcome.steps) {
    if (const Value passed = step.passed()) all[step.step_id] = thumbnail_of(passed, device);
  }
  return all;
}

}  // namespace warplight::desktop
