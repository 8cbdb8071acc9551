#pragma once

// With the Draw tool, the pointer edits the selected step. Each kind of step has a Gesture.

#include "app/desktop/viewport/pointing.hpp"
#include "compute/core/drawing/marks.hpp"
#include "compute/core/operation/call.hpp"
#include "compute/core/operation/step.hpp"
#include "render/scene.hpp"

namespace warplight::desktop {

/// What the bar above the picture has chosen.
struct HandOptions {
  enum class Nib : std::uint8_t { brush, lasso, ellipse, eraser, split, merge, remove };

  Nib nib = Nib::brush;
  int value = 1;
  double radius = 3;  ///< In the picture's pixels.
  bool is_for_one_file = true;
  double aspect = 0;  ///< Of a crop: 0 for any, and negative for the picture's own.
};

/// The picture under the pointer.
struct Surface {
  render::PicturePointer picture;
  int time = Ground::kEvery;  ///< Unless it is one of several.
  int plane = Ground::kEvery;
  double grip =
      8;  ///< How near to a handle, in the picture's pixels, the pointer takes hold of it.
  Device* device = nullptr;
  /// The grid of the step's own input, if the step has run.
  std::optional<Layout> step_input;

  const Shape& shape() const { return picture->shape(); }
};

class Gesture {
 public:
  virtual ~Gesture() = default;

  /// Whether it works on what the step is given, and not on the result.
  virtual bool needs_input() const { return true; }
  /// Whether one drag is all that it is for.
  virtual bool is_single() const { return false; }
  virtual std::string hint() const = 0;

  /// Changes `step`, or leaves it as it is. Throws Error if it cannot be used on this picture.
  virtual void point(const Pointing& event, const Surface& surface, const HandOptions& options,
                     Step& step) = 0;
  /// After a change of the options.
  virtual void follow(const Surface& /*surface*/, const HandOptions& /*options*/, Step& /*step*/) {}
  virtual std::vector<render::Sketch> sketches(const Surface& surface, const HandOptions& options,
                                               const Step& step) const = 0;
};

/// For steps that have marks.
std::unique_ptr<Gesture> marking_gesture(const std::string& operation);
std::unique_ptr<Gesture> crop_gesture();
std::unique_ptr<Gesture> perspective_gesture();
std::unique_ptr<Gesture> levelling_gesture();
std::unique_ptr<Gesture> picking_gesture();

/// Null for a step that cannot be edited by hand.
std::unique_ptr<Gesture> gesture_for(const std::string& operation);

/// Adds a mark, in the surface's pixels, to those of a step.
void add_mark(Mark mark, const Surface& surface, const HandOptions& options, Step& step);

void set_crop(const Region& box, Step& step);

}  // namespace warplight::desktop
