// What ties a picture to the specimen: its scale, and where its planes cross.

#include <fmt/format.h>

#include "compute/core/text/text.hpp"
#include "render/hud/hud.hpp"

namespace warplight::render {
namespace {

std::string length_text(double length, const std::string& unit) {
  constexpr std::array<std::string_view, 5> kUnits = {"nm", "um", "mm", "m", "km"};
  auto place = std::ranges::find(kUnits, unit) - kUnits.begin();
  if (place == std::ssize(kUnits)) return fmt::format("{:g} {}", length, printable(unit));
  for (; length > 999 && place + 1 < std::ssize(kUnits); ++place) length /= 1000;
  for (; length < 0.999 && place > 0; --place) length *= 1000;
  return fmt::format("{:g} {}", length, place == 1 ? "µm" : kUnits.at(place));
}

}  // namespace

void draw_scale_bar(const Pen& pen, const Pane& pane) {
  const std::optional<PixelSpacing>& spacing =
      pane.subject->picture->value.facts().placement.spacing;
  if (!spacing || spacing->unit.empty()) return;
  const double per_pixel = spacing->x * pane.window.step;
  const double most = per_pixel * pen.px(150);
  const double decade = std::pow(10, std::floor(std::log10(most)));
  const double length = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
  const double width = std::round(length / per_pixel);
  const double left = pane.visible.x + pen.px(22);
  const double bottom = pane.visible.y + pane.visible.height - pen.px(20);
  pen.plate({left - pen.px(10), bottom - pen.px(28)},
            {left + width + pen.px(10), bottom + pen.px(8)});
  pen.list.AddRectFilled(vec({left, bottom - pen.px(4)}), vec({left + width, bottom}),
                         ink(pen.palette.text));
  pen.text(pen.fonts.small, {left + width / 2, bottom - pen.px(7)}, {0.5, 1}, ink(pen.palette.text),
           length_text(length, spacing->unit));
}

void draw_sheet_gaps(const Pen& pen, const Pane& pane) {
  const Sheet& sheet = *pane.subject->picture->sheet;
  const Shape& shape = pane.subject->picture->shape();
  const auto cover = [&](double left, double top, double right, double bottom) {
    pen.list.AddRectFilled(vec(pane.to_screen({left, top})), vec(pane.to_screen({right, bottom})),
                           ink(pen.palette.canvas));
  };
  // Cells that small would be all gap.
  if (std::min(sheet.cols, sheet.rows) < 4 * pane.window.step) return;
  const double margin = pane.window.step;
  const double thickness = std::max<double>(sheet.gap, margin);
  for (int x = sheet.cols; x < shape.cols; x += sheet.cols + sheet.gap)
    cover(x, -margin, x + thickness, shape.rows + margin);
  for (int y = sheet.rows; y < shape.rows; y += sheet.rows + sheet.gap)
    cover(-margin, y, shape.cols + margin, y + thickness);
  if (const int in_last_row = sheet.cells % sheet.across; in_last_row > 0)
    cover(in_last_row * (sheet.cols + sheet.gap), shape.rows - sheet.rows, shape.cols + margin,
          shape.rows + margin);
}

void draw_sections(const Pen& pen, const Pane& pane) {
  const Sections& cut = *pane.subject->picture->sections;
  const auto at = [&](double x, double y) { return vec(pane.to_screen({x, y})); };
  const double right = cut.cols + cut.gap;
  const double below = cut.rows + cut.gap;
  const double margin = pane.window.step;
  const ImU32 canvas = ink(pen.palette.canvas);
  pen.list.AddRectFilled(at(cut.cols, -margin), at(right, below), canvas);
  pen.list.AddRectFilled(at(-margin, cut.rows), at(right, below), canvas);
  pen.list.AddRectFilled(at(cut.cols, cut.rows),
                         at(right + cut.depth + margin, below + cut.depth + margin), canvas);

  // The lines stop short of the voxel, which is what the user is looking at.
  const auto cross = [&](Point corner, Point size, Point voxel, const char* name) {
    const double clear = std::max(pen.px(7) * pane.window.step, 0.5);
    const auto line = [&](bool is_long_enough, Point from, Point to) {
      if (!is_long_enough) return;
      pen.list.AddLine(at(corner.x + from.x, corner.y + from.y),
                       at(corner.x + to.x, corner.y + to.y), ink(kDarkPalette.transfer, 0.6),
                       static_cast<float>(pen.px(1)));
    };
    line(voxel.x > clear, {0, voxel.y}, {voxel.x - clear, voxel.y});
    line(voxel.x + clear < size.x, {voxel.x + clear, voxel.y}, {size.x, voxel.y});
    line(voxel.y > clear, {voxel.x, 0}, {voxel.x, voxel.y - clear});
    line(voxel.y + clear < size.y, {voxel.x, voxel.y + clear}, {voxel.x, size.y});
    const Point end = pane.to_screen({corner.x + size.x, corner.y});
    pen.tag({end.x - pen.px(4), end.y + pen.px(4)}, {1, 0}, name);
  };
  const double z = (cut.z + 0.5) * cut.depth / cut.planes;
  cross({0, 0}, {1.0 * cut.cols, 1.0 * cut.rows}, {cut.x + 0.5, cut.y + 0.5}, "XY");
  cross({right, 0}, {1.0 * cut.depth, 1.0 * cut.rows}, {z, cut.y + 0.5}, "ZY");
  cross({0, below}, {1.0 * cut.cols, 1.0 * cut.depth}, {cut.x + 0.5, z}, "XZ");
}

}  // namespace warplight::render
