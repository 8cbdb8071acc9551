#include "app/desktop/hand/hand.hpp"

#include "app/desktop/hand/beginnings.hpp"
#include "compute/core/drawing/coverage.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/limits.hpp"

namespace warplight::desktop {
namespace {

using Phase = Pointing::Phase;
using session::Document;

/// The side that shows what a step is given, if that is the input or another step's result.
std::optional<Side> side_before(const Step& step, const Document& document) {
  const std::string source = step.source("in");
  if (names_a_file(source)) return std::nullopt;
  Side side{Side::kInput};
  for (const Step& earlier : std::span(document.steps).first(document.position_of(step.id))) {
    if (source.empty() || parse_reference(source).step == earlier.name) side = {earlier.id};
  }
  return side;
}

}  // namespace

Hand::Hand(Workspace& workspace, Evaluator& evaluator, Viewport& viewport, ViewBar& view_bar,
           HandBar& bar, Device* device)
    : workspace_(workspace),
      evaluator_(evaluator),
      viewport_(viewport),
      view_bar_(view_bar),
      bar_(bar),
      device_(device) {
  connect(&workspace, &Workspace::selection_changed, this, &Hand::follow_selection);
  connect(&view_bar, &ViewBar::tool_changed, this, &Hand::follow_selection);
  connect(&viewport, &Viewport::pointed, this, &Hand::point);
  connect(&bar, &HandBar::changed, this, [this] {
    viewport_.set_region_form(bar_.region_form());
    refresh();
  });
  connect(&bar, &HandBar::aspect_changed, this, [this] {
    const std::optional<Surface> under = surface();
    if (!gesture_ || !under) return;
    workspace_.edit_step(workspace_.selected_step()->id, "Change aspect",
                         [&](Step& step) { gesture_->follow(*under, bar_.options(), step); });
  });
}

void Hand::follow_selection() {
  const Step* step = workspace_.selected_step();
  const bool draws = view_bar_.tool() == Tool::draw;
  const std::string key =
      draws && step != nullptr ? fmt::format("{} {}", step->id, step->operation) : "";
  if (std::exchange(gesture_key_, key) != key) {
    gesture_ = key.empty() ? nullptr : gesture_for(step->operation);
    held_.reset();
  }
  if (gesture_) {
    bar_.show_for(step->operation, gesture_->hint());
  } else {
    bar_.show_for(draws                              ? HandBar::kIdle
                  : view_bar_.tool() == Tool::region ? HandBar::kRegion
                                                     : "",
                  {});
  }
  if (const std::optional<Comparison> wanted = comparison();
      std::exchange(asked_, wanted) != wanted)
    Q_EMIT order_changed();
  refresh();
}

std::optional<Comparison> Hand::comparison() const {
  const Step* step = workspace_.selected_step();
  if (!gesture_ || step == nullptr) return std::nullopt;
  // Until it has two classes, a learner is off, and the result may be that of quite other steps.
  if (!gesture_->needs_input() && (step->enabled || step->operation != "learn"))
    return std::nullopt;
  const std::optional<Side> side = side_before(*step, workspace_.document());
  return side ? std::optional(Comparison{.main = *side}) : std::nullopt;
}

std::optional<Surface> Hand::surface() const {
  const Frame& frame = *evaluator_.frame();
  const render::Scene& scene = viewport_.scene();
  const render::PicturePointer& picture = scene.main.picture;
  if (!picture || !picture->has_own_cells() || picture->shape().kind == Kind::sparse)
    return std::nullopt;
  if (gesture_ && gesture_->needs_input() && frame.order.comparison != comparison())
    return std::nullopt;
  Surface under{.picture = picture, .grip = 9 * scene.scale / scene.camera.zoom, .device = device_};
  if (frame.clip && frame.clip_frame && !frame.clip->is_endless)
    under.time = std::clamp(*frame.clip_frame - frame.clip->first, 0, frame.clip->frames - 1);
  if (frame.stack) {
    const StackView at = frame.order.stack.within(*frame.stack);
    if (frame.stack->times > 1) under.time = at.time;
    if (frame.stack->planes > 1) under.plane = at.plane;
  }
  const Step* step = workspace_.selected_step();
  if (const auto bound = frame.bindings.find(step != nullptr ? step->id : 0);
      bound != frame.bindings.end() && bound->second.request.input_count() > 0)
    under.step_input = bound->second.request.layout();
  return under;
}

void Hand::refresh() {
  const Step* step = held_ ? &held_->first : workspace_.selected_step();
  const std::optional<Surface> under = held_ ? held_->second : surface();
  try {
    viewport_.set_sketches(gesture_ && step != nullptr && under
                               ? gesture_->sketches(*under, bar_.options(), *step)
                               : std::vector<render::Sketch>());
  } catch (const Error&) {
    viewport_.set_sketches({});  // Running the step says what is wrong with its settings.
  }
}

void Hand::commit(const std::string& gesture) {
  const Step changed = held_->first;
  workspace_.edit(
      "Draw",
      [&](Document& document) {
        Step& step = document.steps.at(document.position_of(changed.id));
        const Step before = step;
        step.settings = changed.settings;
        follow_marks(before, document);
      },
      gesture);
}

void Hand::point(const Pointing& event) {
  // Work that takes longer would still be under way as the stroke ends, and hold up the last of it.
  constexpr double kQuickMs = 45;
  const Step* selected = workspace_.selected_step();
  const std::optional<Surface> under = held_ ? held_->second : surface();
  if (!gesture_ || selected == nullptr) return;
  if (!under) {
    if (event.phase == Phase::press && !evaluator_.is_busy())
      Q_EMIT refused("Drawing needs one plane of an image on show.");
    return;
  }
  if (event.phase == Phase::press) held_ = {*selected, *under};
  if (!held_ && (event.phase == Phase::drag || event.phase == Phase::release)) return;
  Step unchanged = held_ ? Step{} : *selected;
  bool has_failed = false;
  try {
    gesture_->point(event, *under, bar_.options(), held_ ? held_->first : unchanged);
  } catch (const Error& error) {
    has_failed = true;
    Q_EMIT refused(error.what());
  }
  const bool is_over = held_ && (event.phase == Phase::release || has_failed);
  const bool keeps_up = !evaluator_.is_busy() && evaluator_.frame()->report.steps_ms() < kQuickMs;
  if (held_ && !has_failed && (is_over || (event.phase == Phase::drag && keeps_up))) commit("draw");
  if (is_over) {
    held_.reset();
    workspace_.end_gesture();
    if (!has_failed && gesture_ && gesture_->is_single()) view_bar_.set_tool(Tool::pan);
  }
  refresh();
}

bool Hand::edit(const std::string& title, const Edit& change) {
  const Step* selected = workspace_.selected_step();
  int id = selected != nullptr ? selected->id : 0;
  try {
    workspace_.edit(title, [&](Document& document) {
      id = change(document, *evaluator_.frame(), id);
      if (std::ssize(document.steps) > limits::kMaxSteps)
        throw Error("A pipeline has at most {} steps.", limits::kMaxSteps);
    });
  } catch (const Error& error) {
    Q_EMIT refused(error.what());
    return false;
  }
  workspace_.select_step(id);
  return true;
}

void Hand::begin(const std::string& operation) {
  if (edit("Add " + title_of({.operation = operation}), std::bind_front(begin_by_hand, operation)))
    view_bar_.set_tool(Tool::draw);
}

void Hand::add_step(const std::string& operation) {
  // These mean nothing until something is drawn.
  const bool is_drawn = operation == "learn" || operation == "correct" || operation == "within" ||
                        operation == "paint";
  is_drawn ? begin(operation) : workspace_.add_step(operation);
}

Surface Hand::surface_with_region() const {
  const std::optional<Surface> under = surface();
  if (!under || !viewport_.scene().marked_area())
    throw Error("Draw a region first, with the Region tool (R).");
  return *under;
}

void Hand::crop_to_region() {
  const bool is_done =
      edit("Crop to the region", [&](Document& document, const Frame& frame, int /*selected*/) {
        const Shape shape = surface_with_region().shape();
        const std::vector<RowSpan> spans =
            spans_of(*viewport_.scene().marked_area(), shape.cols, shape.rows);
        if (spans.empty()) throw Error("The region lies outside the picture.");
        const int left = std::ranges::min(spans, {}, &RowSpan::first).first;
        Step crop{.operation = "crop"};
        set_crop({left, spans.front().y, std::ranges::max(spans, {}, &RowSpan::end).end - left,
                  spans.back().y - spans.front().y + 1},
                 crop);
        return document.insert(std::move(crop), document.position_of(frame.shown_step_id) + 1).id;
      });
  if (!is_done) return;
  viewport_.clear_marks();
  view_bar_.set_tool(Tool::pan);
}

void Hand::limit_to_region() {
  const bool is_done =
      edit("Limit to the region", [&](Document& document, const Frame& frame, int selected) {
        const Surface under = surface_with_region();
        const int id = begin_by_hand("within", document, frame, selected);
        Step& step = document.steps.at(document.position_of(id));
        Mark area = *viewport_.scene().marked_area();
        area.value = 1;
        add_mark(std::move(area), under, bar_.options(), step);
        step.enabled = true;
        return id;
      });
  if (is_done) viewport_.clear_marks();
}

}  // namespace warplight::desktop
