#include "app/desktop/panels/object_link.hpp"

#include "compute/core/error.hpp"

namespace warplight::desktop {

ObjectLink::ObjectLink(GridView& grid, Viewport& viewport, StackBar& stack_bar, Device* device)
    : grid_(grid), viewport_(viewport), stack_bar_(stack_bar), device_(device) {
  connect(grid.selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) { show_object(current.row(), !is_choosing_); });
  connect(&viewport, &Viewport::clicked, this, &ObjectLink::choose_row);
}

void ObjectLink::set_frame(FramePointer frame) {
  frame_ = std::move(frame);
  show_object(grid_.selectionModel()->hasSelection() ? grid_.currentIndex().row() : -1, false);
}

std::optional<double> ObjectLink::number_in(int row, const char* column) const {
  return grid_.cells().number_at(row, column);
}

void ObjectLink::show_object(int row, bool goes_there) {
  const std::optional<double> x =
      row >= 0 && frame_->objects ? number_in(row, "centroid_x") : std::nullopt;
  const std::optional<double> y = x ? number_in(row, "centroid_y") : std::nullopt;
  if (!x || !y) return viewport_.set_highlight(std::nullopt);
  const double side = std::sqrt(number_in(row, "area").value_or(100));
  const auto whole = [&](const char* column, double otherwise) {
    return static_cast<int>(
        std::clamp(std::round(number_in(row, column).value_or(otherwise)), 0.0, 0x1p30));
  };
  viewport_.set_highlight(Region{whole("bbox_x", *x - side / 2), whole("bbox_y", *y - side / 2),
                                 whole("bbox_width", side), whole("bbox_height", side)});
  if (!goes_there) return;
  viewport_.bring_into_view({*x + 0.5, *y + 0.5});
  if (!frame_->stack) return;
  const StackView at = stack_bar_.view().within(*frame_->stack);
  stack_bar_.move_along(Dimension::z, whole("z", at.plane) - at.plane);
  stack_bar_.move_along(Dimension::t, whole("t", at.time) - at.time);
}

void ObjectLink::choose_row(render::Point at) {
  if (!frame_->objects) return;
  try {
    const render::Reading under =
        render::read_cells(frame_->objects->data(), {at.x, at.y}, device_).front();
    const StackView view =
        frame_->stack ? frame_->order.stack.within(*frame_->stack) : StackView{.plane = 0};
    // The same number may come up in each plane, or at each time. The nearest one is meant.
    int best = -1;
    double nearest = HUGE_VAL;
    for (const int row : under.is_stored ? grid_.cells().rows_with("label", under.numbers[0])
                                         : std::vector<int>()) {
      const double away = std::abs(number_in(row, "z").value_or(0) - view.plane) +
                          1e6 * std::abs(number_in(row, "t").value_or(0) - view.time);
      if (away < std::exchange(nearest, std::min(nearest, away))) best = row;
    }
    is_choosing_ = true;
    best >= 0 ? grid_.selectRow(best) : grid_.selectionModel()->clear();
    is_choosing_ = false;
    if (best >= 0) grid_.scrollTo(grid_.currentIndex());
  } catch (const Error&) {
    // The GPU has failed, which the next run reports.
  }
}

}  // namespace warplight::desktop
