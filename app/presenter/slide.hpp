#pragma once

#include "compute/core/operation/parameter.hpp"
#include "render/chart/chart.hpp"
#include "render/scene.hpp"

namespace warplight::presenter {

class SlideContext;

struct Still {
  render::Subject subject;
  render::DisplaySettings look;
  std::optional<render::Range> range;  ///< In place of the picture's own.
  bool is_annotated = false;
};

/// What one pane of a slide shows at a moment.
struct PaneContent {
  std::variant<std::monostate, Still, render::Chart> body;
  std::string readout;  ///< Beside the pane's title: usually a time.
  render::PaletteRole role = &render::Palette::text;
  std::string remark;  ///< Under the body, or in place of it.
};

struct Pane {
  std::string title;
  render::Area shares;  ///< Of the room between the heading and the notice.
};

/// Work that is repeated on a thread of its own for as long as its slide is shown.
struct SlideTask {
  enum class Processor : std::uint8_t {
    best,  ///< The GPU, or all cores where there is none.
    gpu,
    all_cores,
    one_core,
  };

  /// Measures a little and shows it. Returns whether its panes are whole by now.
  using Round = std::function<bool(SlideContext&)>;

  Round round;
  Processor processor = Processor::best;
  std::vector<int> panes;  ///< Where its failure is told. Empty for all.
  double rest_ms = 100;    ///< From the start of one round to the next, once its panes are whole.
};

/// The kinds of the speaker's own data. A picture may be a clip or a camera.
enum class Material : std::uint8_t { picture, volume, matrix, other };

Material material_of(const Value& value);
const char* name_of(Material material);

/// One with no panes shows only its title and its notice.
struct Slide {
  std::string name;  ///< As on the command line: "race/nbody".
  std::string title;
  std::string notice;  ///< Two sentences on what to look for.
  std::vector<Parameter> controls;
  std::vector<Pane> panes;
  std::vector<SlideTask> tasks;
  Settings settings;            ///< Where the controls stand.
  std::vector<Material> takes;  ///< What may stand in for its own data.
  Value input;                  ///< What does, or empty.
  std::string notes;            ///< For the speaker alone.
  bool shows_code = false;      ///< In its first pane, where the speaker can edit it.
  std::string code;
  /// Code from a session or a talk's file. The slide does not start until the speaker has agreed to
  /// run it.
  std::string untrusted_code;
};

/// What the tasks are given: where the controls stand, and any code as "source".
Arguments arguments_of(const Slide& slide);

inline Slide taking(Material material, Slide slide) {
  slide.takes = {material};
  return slide;
}

/// How many threads a task has for its CPU work. Ask on the screen's thread.
int threads_in(SlideTask::Processor processor);

/// Panes side by side, of equal width.
std::vector<Pane> columns_of(const std::vector<std::string>& titles);
/// Two panes, of which the first takes `share` of the width.
std::vector<Pane> split_at(double share, std::string left, std::string right);

}  // namespace warplight::presenter
