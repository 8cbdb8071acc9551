#pragma once

#include <optional>

#include "render/gl/layer.hpp"
#include "render/gl/pane_painter.hpp"
#include "render/hud/pen.hpp"

namespace warplight::render {

/// Draws one pane's subject, and keeps its textures from frame to frame.
class SubjectView {
 public:
  struct Tools {
    const Pen& pen;
    const PanePainter& painter;
    Device* device;
    DisplayStatus& status;
  };

  /// Annotations are the legend, and the numbers in large cells.
  void draw(const Tools& tools, const Pane& pane, const DisplaySettings& look, Shading shading,
            bool is_annotated = true);

 private:
  Layer layer_;
  std::optional<Layer> underlay_;
  std::optional<Layer> doubt_;
};

}  // namespace warplight::render
