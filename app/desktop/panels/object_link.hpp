#pragma once

#include "app/desktop/panels/grid_view.hpp"
#include "app/desktop/panels/stack_bar.hpp"
#include "app/desktop/viewport/viewport.hpp"

namespace warplight::desktop {

/// Ties the rows of a table of objects to the picture: choosing either shows the other.
class ObjectLink : public QObject {
 public:
  /// `device` is the UI thread's, or null.
  ObjectLink(GridView& grid, Viewport& viewport, StackBar& stack_bar, Device* device);

  void set_frame(FramePointer frame);

 private:
  std::optional<double> number_in(int row, const char* column) const;
  void show_object(int row, bool goes_there);
  void choose_row(render::Point at);

  GridView& grid_;
  Viewport& viewport_;
  StackBar& stack_bar_;
  Device* device_;
  FramePointer frame_ = std::make_shared<Frame>();
  bool is_choosing_ = false;
};

}  // namespace warplight::desktop
