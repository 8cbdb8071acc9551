#pragma once

#include "app/desktop/work/stack_view.hpp"
#include "app/session/document.hpp"
#include "compute/engine/execute/executor.hpp"
#include "render/plot/plot.hpp"
#include "render/scene.hpp"

namespace warplight::desktop {

enum class Mode : std::uint8_t { gpu, cpu, race };

/// Something to look at: the input, the result, or what one step gives.
struct Side {
  static constexpr int kResult = -1;
  static constexpr int kInput = 0;

  int step_id = kResult;
  /// Runs that step in this variant instead. With kResult, "cpu" runs every step on the CPU.
  std::string variant;
  std::string source;  ///< Another open one that the steps run on, in place of the current one.

  bool operator==(const Side&) const = default;
};

struct Comparison {
  render::Arrangement arrangement = render::Arrangement::single;
  Side other{Side::kInput};
  Side main;

  bool operator==(const Comparison&) const = default;
};

/// The ids of the steps whose own results a comparison shows.
std::vector<int> shown_steps(const Comparison& comparison);

/// The open file or live value that a side names, with its choices of reading. Null if none.
const session::Source* source_of(const Side& side, const session::Document& document);

/// The part of the picture that is on the screen. It may reach beyond the edges.
struct Sight {
  Region cells = {};
  double cells_per_pixel = 1;
};

/// What the window asks to see.
struct Order {
  session::Document document;
  Mode mode = Mode::gpu;
  Comparison comparison;
  render::PlotChoice axes;
  StackView stack;

  // A rendering is made for the screen, and so depends on these too.
  render::DisplaySettings look;
  int width = 640;
  int height = 480;
  bool is_changing = false;  ///< Another order is likely to follow at once.
  bool is_playing = false;
  Sight sight = {};
};

/// A finished order, ready to draw.
struct Frame {
  std::uint64_t number = 0;
  Order order;
  io::Loaded input;
  std::map<std::string, Value> other_files;  ///< Those that steps name.

  Location gpu = Location::host;  ///< On which the steps ran, if on any.
  Report report;
  std::map<int, engine::Binding> bindings;  ///< By step.
  std::map<int, Layout> layouts;            ///< Of what each passes on.
  Value result;
  Value model;  ///< The last that a step has learnt.
  std::optional<engine::Failure> failure;
  std::string view_problem;  ///< Why the comparison cannot be shown as asked.

  /// A user's code failed, so the pictures are still those of its last good run.
  bool keeps_earlier_picture = false;
  render::Subject main;
  render::Subject other;
  /// Set if what was asked for is a table or a result for each node, which the grid then shows.
  Value table;
  render::PicturePointer objects;  ///< The labels that the rows of that table are about, if any.
  bool is_moving = false;          ///< The picture is of a graph that is still being laid out.

  /// Set if the input is a clip, of which the results and the pictures are then one frame.
  std::optional<int> clip_frame;
  Value input_frame;
  std::shared_ptr<const Clip> clip;  ///< What the main picture is a frame of, if anything.

  std::optional<Shape> stack;          ///< Set if the main picture is of a volume or a series.
  render::PicturePointer inspected;    ///< The main picture, or of a stack the plane on show.
  std::vector<StepReport> view_steps;  ///< The work of any renderings.
  bool is_coarse = false;              ///< A rendering was hurried, and a better one is due.

  int shown_step_id = 0;  ///< The step that made the main picture.
  Value shown_step_input;

  const StepReport* report_of(int step_id) const;
};

using FramePointer = std::shared_ptr<const Frame>;

/// Whether it is a table with a row for each object.
bool lists_objects(const Value& table);

/// A frame's work, to run again: all of it, or up to one step. Of a clip, that is the one frame.
engine::Job job_of(const FramePointer& frame, std::optional<int> last_step_id = {});

/// For a file of its result, which must exist.
std::string usual_extension(const Frame& frame);

/// For instance "2. Sobel edges, tuned".
std::string caption_of(const Side& side, const session::Document& document);

}  // namespace warplight::desktop
