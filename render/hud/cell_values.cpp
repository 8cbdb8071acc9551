#include "render/hud/hud.hpp"

namespace warplight::render {
namespace {

/// Roughly how light a cell is drawn, from 0 to 1.
double lightness_of(const Reading& reading, const Shape& shape, const Shading& shading) {
  if (shading.style == Style::labels || shading.stains ||
      shading.first_channel >= Reading::kMostChannels)
    return 0;
  const double* numbers = reading.numbers + shading.first_channel;
  double value =
      shading.colours == 3 ? 0.3 * numbers[0] + 0.59 * numbers[1] + 0.11 * numbers[2] : numbers[0];
  if (is_complex(shape.dtype)) value = std::hypot(numbers[0], numbers[1]);
  const Range& range = shading.range;
  double place = shading.logarithmic
                     ? std::log(std::abs(value) / range.low) / std::log(range.high / range.low)
                     : Normaliser<double>(range.low, range.high)(value);
  place = std::isnan(place) ? 0 : std::clamp(place, 0.0, 1.0);
  if (shading.style == Style::colour) return shading.linear_light ? std::sqrt(place) : place;
  const Colour colour = stops_of(shading)[std::lround(place * 8)];
  return (0.3 * (colour >> 16 & 0xFF) + 0.59 * (colour >> 8 & 0xFF) + 0.11 * (colour & 0xFF)) / 255;
}

}  // namespace

void draw_cell_values(const Pen& pen, const Pane& pane, const Shading& shading, Device* device) {
  const Picture& picture = *pane.subject->picture;
  const Shape& shape = picture.shape();
  const double side = 1 / pane.window.step;
  const int lines =
      is_complex(shape.dtype) ? 2 : std::min(shape.channels, Reading::kMostChannels + 1);
  const double line_height = pen.fonts.small->FontSize;
  const double least_width = pen.px(shape.dtype == DType::u8  ? 30
                                    : is_integer(shape.dtype) ? 44
                                                              : 60);
  if (side < std::max(least_width, lines * line_height + pen.px(4))) return;

  const Point first = pane.to_data({1.0 * pane.visible.x, 0});
  const Lattice lattice{.origin_x = std::floor(first.x),
                        .origin_y = std::floor(first.y),
                        .width = static_cast<int>(pane.visible.width / side) + 2,
                        .height = static_cast<int>(pane.visible.height / side) + 2};
  const std::vector<Reading> readings = read_cells(picture.data(), lattice, device);
  const int digits =
      std::clamp(static_cast<int>(side / pen.px(8)) - 5, 2, shape.dtype == DType::f32 ? 7 : 12);
  for (int i = 0; i < lattice.width * lattice.height; ++i) {
    if (!readings[i].is_stored) continue;
    const int row = i / lattice.width;
    const Point corner =
        pane.to_screen({lattice.origin_x + i % lattice.width, lattice.origin_y + row});
    const ImU32 colour =
        ink(lightness_of(readings[i], shape, shading) > 0.52 ? 0x000000 : 0xFFFFFF, 0.9);
    pen.list.AddRect(vec(corner), vec({corner.x + side + 1, corner.y + side + 1}),
                     ink(0x808080, 0.2));
    double y = corner.y + (side - lines * line_height) / 2;
    for (const std::string& text : reading_text(shape, readings[i], digits)) {
      pen.text(pen.fonts.small, {corner.x + side / 2, y}, {0.5, 0}, colour, text);
      y += line_height;
    }
  }
}

}  // namespace warplight::render
