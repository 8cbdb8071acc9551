#pragma once

// What a user has drawn on a picture, as the text of a step's `marks`. So it is saved, undone and
// replayed as any other setting is.

#include <string_view>
#include <vector>

#include "compute/core/facts/placement.hpp"

namespace warplight {

inline constexpr const char* kMarksKey = "marks";

/// In pixels from the top left corner, so the first pixel's centre is at (0.5, 0.5).
struct Vertex {
  double x = 0;
  double y = 0;

  bool operator==(const Vertex&) const = default;
};

/// What a mark was drawn on.
struct Ground {
  static constexpr int kEvery = -1;

  FileName file;  ///< With no path, it applies to any image.
  /// Its points and its plane are those of that file, and so follow a crop, a turn or a resize.
  bool counts_in_file = false;
  int time = kEvery;
  int plane = kEvery;

  bool operator==(const Ground&) const = default;
};

struct Mark {
  enum class Form : std::uint8_t {
    brush,
    polygon,
    ellipse,  ///< Its centre, and the ends of two half axes.
    // These act on the objects that they touch.
    grow,
    split,
    merge,
    remove,
  };

  Form form = Form::brush;
  int value = 0;      ///< What the first three forms paint.
  double radius = 0;  ///< Of `brush` and `grow`.
  std::vector<Vertex> points;
  Ground ground;

  bool has_value() const { return form <= Form::ellipse; }
  bool has_radius() const { return form == Form::brush || form == Form::grow; }
  bool is_filled() const { return form == Form::polygon || form == Form::ellipse; }
  bool operator==(const Mark&) const = default;
};

using Marks = std::vector<Mark>;

const char* name_of(Mark::Form form);

/// Throws UsageError, naming the entry at fault.
Marks parse_marks(std::string_view text);
std::string to_text(const Marks& marks);

/// A mark of a grid's own pixels in those of its file, if it has a way back to them.
Mark tied_to_file(Mark mark, const Placement& grid);

/// A mark in a grid's own pixels. Nothing if it was drawn on another file, or on a plane that the
/// grid lacks. Throws Error if a step has bent the grid since.
std::optional<Mark> laid_on(Mark mark, const Placement& grid, int planes);

}  // namespace warplight
