#pragma once

#include <optional>

#include "compute/core/drawing/marks.hpp"
#include "render/data/raster.hpp"
#include "render/data/shading.hpp"
#include "render/geometry.hpp"
#include "render/palette.hpp"

namespace warplight::render {

/// Which part of the main subject is in view.
struct Camera {
  Point centre;     ///< In cells.
  double zoom = 1;  ///< Screen pixels for each cell.

  bool operator==(const Camera&) const = default;
};

/// The part of a picture's next version that is on the screen.
struct Preview {
  PicturePointer picture;
  Region cells;    ///< What it covers of the whole.
  int shrink = 1;  ///< Above 1 it is coarser than the whole, and only near to it.
};

struct Subject {
  PicturePointer picture;
  PicturePointer underlay;  ///< What labels are drawn over.
  std::string caption;
  PicturePointer doubt;            ///< From 0 to 1: how unsure a model is of each of its classes.
  std::optional<Preview> preview;  ///< Drawn in its place.
};

/// Something that the user draws or drags, in the main subject's cells. A shape with no value is
/// only an outline.
struct Sketch {
  Mark mark;
  Colour colour = 0xFFFFFF;
  double opacity = 1;
  bool has_handles = false;
  bool is_frame = false;  ///< Four corners, outside of which the picture is dimmed.

  bool operator==(const Sketch&) const = default;
};

enum class Arrangement : std::uint8_t { single, wipe, side_by_side, difference };

/// One subject's share of the screen.
struct Pane {
  const Subject* subject = nullptr;
  Box box;
  Box visible;  ///< Less than the box, under a wipe.
  Window window;
  Box footer;  ///< Under what is visible, for the caption and the legend.

  Point to_data(Point screen) const {
    return {window.left + (screen.x - box.x) * window.step,
            window.top + (screen.y - box.y) * window.step};
  }
  Point to_screen(Point data) const {
    return {box.x + (data.x - window.left) / window.step,
            box.y + (data.y - window.top) / window.step};
  }
};

/// The height of a pane's footer, in logical pixels.
inline constexpr double kFooterHeight = 26;

/// The room that the times take beside the panes, in logical pixels.
struct Bands {
  double top = 0;
  double right = 0;

  bool operator==(const Bands&) const = default;
};

/// Everything that one frame shows, apart from the timings.
struct Scene {
  int width = 0;  ///< In screen pixels.
  int height = 0;
  double scale = 1;  ///< Screen pixels for each logical one.
  const Palette* palette = &kDarkPalette;
  Bands bands;

  Subject main;
  Subject other;  ///< On the left, in a comparison.
  Arrangement arrangement = Arrangement::single;
  double wipe = 0.5;
  Camera camera;
  DisplaySettings look;

  // Marks, in the main subject's cells.
  std::optional<Region> region;
  std::optional<std::pair<Point, Point>> line;
  std::optional<Point> probe;
  std::optional<Mark> shape;        ///< An ellipse or a polygon, in place of the region.
  std::optional<Region> highlight;  ///< Around the object of a table's row.
  std::vector<Sketch> sketches;

  bool shows_focus = false;          ///< A ring says that the keys come here.
  std::optional<Point> key_pointer;  ///< In screen pixels. It stands in for the mouse.

  /// The region or the shape, once it has an inside.
  std::optional<Mark> marked_area() const;

  /// What the bands and the footer leave to the panes.
  Box stage() const;

  /// The main subject's pane comes last. None if there is nothing to show.
  std::vector<Pane> panes() const;
  std::optional<Pane> pane_at(Point screen) const;

  /// The camera that shows all of the main subject.
  Camera fitting_camera() const;

  /// Zooms by `factor`, keeping the data under `screen` where it is.
  void zoom_about(Point screen, double factor);
  void pan(double screen_dx, double screen_dy);
};

}  // namespace warplight::render
