#include "app/desktop/work/frame_maker.hpp"

#include <algorithm>

#include "app/session/code.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/model.hpp"
#include "compute/core/facts/plot_hint.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/engine/measure/sampler.hpp"
#include "compute/user/run.hpp"

namespace warplight::desktop {
namespace {

/// The step whose result a side shows: its own, or the last before it that ran. Null for the input.
const engine::StepOutcome* step_on(const Side& side, const engine::Outcome& outcome,
                                   const session::Document& document) {
  const int position = document.position_of(side.step_id);
  const engine::StepOutcome* found = nullptr;
  for (const engine::StepOutcome& step : outcome.steps) {
    if (position < 0 || document.position_of(step.step_id) <= position) found = &step;
  }
  return side.step_id == Side::kInput ? nullptr : found;
}

void note_step(const engine::StepOutcome& step, Frame& frame) {
  const engine::Node& node = *step.node;
  frame.bindings.emplace(step.step_id, node.binding);
  if (const Value passed = step.passed()) {
    frame.layouts[step.step_id] = {passed.shape(), passed.facts()};
  } else if (node.passed < std::ssize(node.results)) {
    frame.layouts[step.step_id] = node.results[node.passed];
  }
  for (const Value& result : step.results) {
    if (result.facts().model && result.facts().model->is_trained()) frame.model = result;
  }
}

}  // namespace

engine::Executor& FrameMaker::Lane::on(Device* device) {
  if (!executor || executor->device() != device)
    executor.emplace(ops::catalog(), device, engine::Executor::Policy{});
  return *executor;
}

io::Loaded FrameMaker::read(const session::Source& source, const Order& order,
                            const Monitor& monitor) {
  io::Loaded loaded = files_.read(source, monitor);
  // A live value is on a GPU alone, and comes to the host only if the CPU is to work on it.
  const Comparison& comparison = order.comparison;
  const bool cpu_takes_part =
      order.mode != Mode::gpu || comparison.main.variant == "cpu" ||
      (comparison.arrangement != render::Arrangement::single && comparison.other.variant == "cpu");
  if (cpu_takes_part && !loaded.value.source()) loaded.value.fetch(Location::host, gpu_);
  return loaded;
}

int FrameMaker::frame_for(const Clip& clip, const Order& order) {
  if (!clip.is_endless) return order.stack.time;
  if (live_.camera != clip.counts.get() || live_.frame + 1 != clip.next_frame())
    live_ = {order.stack.time, clip.next_frame(), clip.counts.get()};
  if (std::exchange(live_.asked, order.stack.time) != order.stack.time)
    live_.frame = clip.next_frame();
  return live_.frame;
}

FrameMaker::Shown FrameMaker::show_network(std::span<const Link> chain, LiveLayout& layout,
                                           const Order& order, const Monitor& monitor) {
  // The steps since the graph itself may each have given positions or colours. The latest count.
  const Value& last = chain.back().value;
  const Value& graph = graph_hint(last)->graph;
  std::uint64_t source_id = graph.id();
  Value positions;
  Value values;
  for (std::size_t i = chain.size(); i-- > 0;) {
    const auto& [value, step] = chain[i];
    const PlotHint* hint = value ? graph_hint(value) : nullptr;
    if (hint == nullptr || value.shape().rows != last.shape().rows) break;
    Value& kept = hint->form == PlotHint::Form::positions ? positions : values;
    if (!kept) kept = value;
    if (step != nullptr && !step->inputs.empty()) source_id = step->inputs.front().id();
  }
  if (positions) return {pictures_.of_network(positions, values), last};

  layout.follow(graph, source_id, device_, monitor);
  if (order.comparison.arrangement != render::Arrangement::single) layout.finish(monitor);
  return {.plot = pictures_.of_network(layout.positions(), values),
          .table = last,
          .is_moving = layout.is_moving()};
}

Frame FrameMaker::move_on(Frame frame, const Monitor& monitor) {
  LiveLayout& layout = comparisons_[0].layout;
  layout.advance(monitor);
  pictures_.begin_frame(device_);
  frame.inspected = frame.main.picture = pictures_.of_network(layout.positions(), frame.table);
  pictures_.end_frame();
  frame.is_moving = layout.is_moving();
  return frame;
}

engine::Outcome FrameMaker::run_for(const Side& side, Lane& spare, engine::Job job,
                                    const Order& order, const Monitor& monitor) {
  if (const session::Source* source = source_of(side, order.document)) {
    job.input = read(*source, order, monitor).value;
    const std::shared_ptr<const Clip>& clip = job.input.facts().clip;
    const int frame = job.frame.value_or(0);
    if (clip && (clip->is_endless || frame >= clip->frames))
      throw Error("{} has no frame {} to compare with", caption_of(side, order.document), frame);
    job.frame = clip ? std::optional(frame) : std::nullopt;
  }
  const int position = order.document.position_of(side.step_id);
  if (position >= 0) {
    job.steps.resize(position + 1);
    job.steps.back().variant = side.variant;
  }
  engine::Outcome outcome =
      spare.on(position >= 0 || !side.source.empty() ? device_ : nullptr).run(job, monitor);
  outcome.require_success();
  return outcome;
}

FrameMaker::Shown FrameMaker::show(const Side& side, Lane& spare, const engine::Job& job,
                                   const Order& order, const Monitor& monitor) {
  const bool is_own = side.variant.empty() && side.source.empty();
  if (is_own) spare.executor.reset();
  const engine::Outcome rerun =
      is_own ? engine::Outcome{} : run_for(side, spare, job, order, monitor);
  const engine::Outcome& outcome = is_own ? outcome_ : rerun;
  std::vector<Link> chain = outcome.lineage(step_on(side, outcome, order.document));
  Shown shown;
  if (!chain.empty() && !chain.back().value)
    throw Error("that step's result was dropped to save GPU memory");
  if (!chain.empty() && graph_hint(chain.back().value) != nullptr)
    return show_network(chain, spare.layout, order, monitor);
  spare.layout = {};
  for (const Link& link : chain) {
    if (link.value && link.value.shape().kind != Kind::table) shown.clip = link.value.facts().clip;
  }
  const auto on_show = [&](const Value& value) {
    return (is_own ? pipeline_ : spare).executor->frame_of(value, job.frame.value_or(0), monitor);
  };
  if (!chain.empty() && chain.back().value.shape().kind == Kind::table) {
    const Value& table = shown.table = chain.back().value;
    // Measurements of an image are best read beside that image.
    const bool measures_image =
        !table.facts().plot_hint && std::ranges::any_of(chain, [](const Link& link) {
          return link.value && (link.value.shape().kind == Kind::image ||
                                link.value.facts().role != Role::measurement);
        });
    // A colour alone is for the objects themselves.
    const render::PlotChoice axes{order.axes.x, order.axes.y,
                                  lists_objects(table) ? "" : order.axes.colour};
    if (!measures_image || render::applies_to(axes, table)) {
      if (table.shape().rows > 0) shown.plot = pictures_.of_table(table, order.axes);
      return shown;
    }
  }
  std::erase_if(chain, [](const Link& link) {
    return !link.value || link.value.shape().kind == Kind::table;
  });
  if (chain.empty()) return shown;

  const engine::StepOutcome* step = chain.back().step;
  const Value value = shown.grid = on_show(chain.back().value);
  const std::uint64_t grid_id = value.id();
  if (value.source() && !value.shape().is_stack()) {
    if (!fits_in_host_memory(value.shape().bytes()))
      throw Error(
          "a {} is too large to show, though it can be exported; if it is a pyramid, choose a "
          "level in File → Read this file as",
          describe(value.shape()));
    value.load(monitor);
  }
  if (step != nullptr) shown.step_id = step->step_id;
  if (step != nullptr && !step->inputs.empty() && step->node->fused.empty() && !step->tiles &&
      !step->inputs.front().shape().is_stack())
    shown.step_input = step->inputs.front();
  if (step != nullptr && step->node->passed == 0) {
    const std::vector<std::string>& names = step->node->binding.operation->results;
    const std::size_t doubt = std::ranges::find(names, "uncertainty") - names.begin();
    if (doubt < names.size()) shown.doubt = on_show(step->results.at(doubt));
  }
  if (lists_objects(shown.table)) show_objects(shown, order, monitor);
  const bool is_overlay = value.facts().is_labels() || shown.grid.id() != grid_id;
  for (const Link& link : chain) {
    if (!is_overlay || link.value.facts().is_labels()) continue;
    const Value earlier = on_show(link.value);
    if (const auto moves =
            engine::moves_under(engine::description_of(earlier), engine::description_of(value))) {
      shown.under = aligner_.moved(earlier, *moves, device_, monitor);
      break;
    }
  }
  return shown;
}

void FrameMaker::show_objects(Shown& shown, const Order& order, const Monitor& monitor) {
  const Value labels = shown.grid;
  if (labels.source() || labels.shape().channels > 1) return;
  const std::vector<Column>& columns = *shown.table.facts().columns;
  const auto column = std::ranges::find(columns, order.axes.colour, &Column::name);
  Pipeline steps = {{.id = 1, .operation = "relabel", .sources = {{"with", "table"}}}};
  if (column != columns.end() && !column->is_text()) {
    steps.push_back({.id = 2,
                     .operation = "relabel",
                     .settings = {{"column", column->name}},
                     .sources = {{"in", "@input"}, {"with", "table"}}});
  }
  const engine::Outcome outcome = tinting_.on(device_).run(
      {labels, steps, [&](const std::string&) { return shown.table; }}, monitor);
  if (outcome.failure) return;  // The table has been changed past knowing.
  shown.objects = outcome.steps.front().passed();
  if (shown.objects) shown.grid = outcome.result;
}

render::Subject FrameMaker::subject_of(const Shown& shown, Frame& frame, const Monitor& monitor) {
  if (!shown.grid) return {shown.plot};
  const StackView& view = frame.order.stack;
  const StackView::Form form = view.within(shown.grid.shape()).form;
  if (form == StackView::Form::rendering) return {stacks_.rendering(shown.grid, frame, monitor)};
  const auto picture_of = [&](const Value& value) {
    return !value.shape().is_stack()           ? pictures_.of(value)
           : form == StackView::Form::sheet    ? stacks_.sheet(value, view, monitor)
           : form == StackView::Form::sections ? stacks_.sections(value, view, monitor)
                                               : stacks_.plane(value, view, monitor);
  };
  // A projection's labels have no one plane of the stack under them.
  const bool has_under = shown.under && shown.under.shape().has_grid_of(shown.grid.shape());
  render::Subject subject{picture_of(shown.grid), has_under ? picture_of(shown.under) : nullptr};
  if (shown.doubt) subject.doubt = picture_of(shown.doubt);
  if (shown.objects && subject.picture->has_own_cells()) frame.objects = picture_of(shown.objects);
  return subject;
}

void FrameMaker::line_up(Shown& first, Shown& second, render::Arrangement arrangement,
                         const Monitor& monitor) {
  if (!first.grid || !second.grid || arrangement == render::Arrangement::side_by_side) return;
  for (const auto& [earlier, later] : {std::pair{&first, &second}, {&second, &first}}) {
    const std::optional<engine::Moves> moves = engine::moves_onto(
        engine::description_of(earlier->grid), engine::description_of(later->grid));
    if (!moves) continue;
    // The wipe shows what a resize did by drawing the original, with all its pixels, over the same
    // area.
    const auto resizes = [](const Move* move) { return move->step.operation == "resize"; };
    const Shape& from = earlier->grid.shape();
    const Shape& to = later->grid.shape();
    if (arrangement == render::Arrangement::wipe && std::ranges::all_of(*moves, resizes) &&
        std::int64_t{from.cols} * to.rows == std::int64_t{from.rows} * to.cols) {
      return;
    }
    for (Value* value : {&earlier->grid, &earlier->under, &earlier->doubt}) {
      if (*value) *value = aligner_.moved(*value, *moves, device_, monitor);
    }
    if (!moves->empty()) earlier->step_input = earlier->objects = {};
    return;
  }
}

void FrameMaker::compose(Frame& frame, const engine::Job& job, const Monitor& monitor) {
  const Order& order = frame.order;
  const Comparison& comparison = order.comparison;
  const bool single = comparison.arrangement == render::Arrangement::single;
  Shown main = show(comparison.main, comparisons_[0], job, order, monitor);
  if (main.grid && main.grid.shape().is_stack()) {
    frame.stack = main.grid.shape();
    frame.main.picture = frame.inspected = stacks_.plane(main.grid, order.stack, monitor);
  }
  frame.clip = main.clip && main.clip->frames > 1 ? main.clip : nullptr;
  Value presented;
  const auto present = [&] {
    if (!presented || presented.id() != main.grid.id())
      frame.main = subject_of(main, frame, monitor);
    presented = main.grid;
    frame.table = main.table;
    frame.is_moving = main.is_moving;
    frame.shown_step_id = main.step_id;
    frame.shown_step_input = main.step_input;
    if (!single || comparison.main != Side{})
      frame.main.caption = caption_of(comparison.main, order.document);
  };
  present();  // It stays on show if the comparison fails.
  if (single || !frame.main.picture) return comparisons_[1].executor.reset();

  Shown compared = show(comparison.other, comparisons_[1], job, order, monitor);
  line_up(compared, main, comparison.arrangement, monitor);
  present();
  render::Subject other = subject_of(compared, frame, monitor);
  other.caption = caption_of(comparison.other, order.document);
  if (!other.picture)
    throw Error("there is nothing to compare with: this pipeline has no input picture");
  const bool is_plot = frame.main.picture->plot != nullptr;
  if (is_plot != (other.picture->plot != nullptr))
    throw Error(
        "a plot can be compared only with another plot; choose another step to compare with");
  if (is_plot && comparison.arrangement == render::Arrangement::difference)
    throw Error("two plots have no difference; use Wipe or Side by side");
  if (comparison.arrangement != render::Arrangement::difference) {
    frame.other = std::move(other);
    return;
  }
  if (!frame.main.picture->has_own_cells())
    throw Error("a difference is shown plane by plane; choose Plane below the picture");
  const Value difference =
      render::difference_of(other.picture->value, frame.main.picture->value, device_);
  frame.inspected = nullptr;
  frame.main = {pictures_.of(difference), nullptr,
                fmt::format("| {} − {} |", frame.main.caption, other.caption)};
  if (frame.main.picture->summary.channels.front().non_zero == 0 &&
      frame.main.picture->summary.channels.front().non_finite == 0) {
    frame.main.caption += frame.stack ? ": identical in this plane" : ": identical";
  }
  frame.shown_step_input = {};
}

bool FrameMaker::only_code_has_changed(const Frame& frame) const {
  const int position =
      frame.failure ? frame.order.document.position_of(frame.failure->step_id) : -1;
  session::Document before = last_good_.order.document;
  if (position < 0 || position >= std::ssize(before.steps) ||
      !session::holds_code(before.steps[position]))
    return false;
  before.steps[position].settings = frame.order.document.steps[position].settings;
  return before == frame.order.document && last_good_.order.comparison == frame.order.comparison;
}

void FrameMaker::forget_results() {
  for (Lane* lane : {&pipeline_, &comparisons_.front(), &comparisons_.back(), &tinting_}) {
    lane->executor.reset();
    lane->layout = {};
  }
  last_good_ = {};
  previewer_.follow({});
  aligner_.clear();
  pictures_.end_frame();
  stacks_.end_frame();
}

Frame FrameMaker::make(const Order& order, const Monitor& monitor) {
  Frame frame{.order = order};
  Device* device = order.mode == Mode::cpu ? nullptr : gpu_;
  if (device != nullptr) frame.gpu = device->location();
  if (std::exchange(device_, device) != device) {
    for (Lane& lane : comparisons_) lane.layout = {};
    aligner_.clear();
  }
  const engine::UrgentWork urgent(device_);
  pictures_.begin_frame(device_);
  stacks_.begin_frame(device_);
  outcome_ = {};
  const bool had_code =
      std::exchange(has_code_, std::ranges::any_of(order.document.steps, session::holds_code));
  if (had_code && !has_code_) user::release_children();
  if (gpu_ != nullptr) {
    const bool compares = order.comparison.arrangement != render::Arrangement::single;
    files_.evict_unused(order.document, gpu_->location(),
                        compares ? source_of(order.comparison.other, order.document) : nullptr);
  }
  engine::Job job{{}, order.document.steps, [&](const std::string& path) {
                    const auto named =
                        session::source_beside(order.document.current_source(), path);
                    return frame.other_files[path] = read(named, order, monitor).value;
                  }};
  try {
    const session::Source* source = order.document.current_source();
    if (source == nullptr && order.document.steps.empty()) {
      forget_results();
      return frame;
    }
    if (source != nullptr) frame.input = read(*source, order, monitor);
    job.input = frame.input.value;
    job.shown_steps = shown_steps(order.comparison);
    if (job.input && job.input.facts().clip) {
      frame.clip = job.input.facts().clip;
      frame.clip_frame = job.frame = frame_for(*frame.clip, order);
    }
    outcome_ = pipeline_.on(device_).run(job, monitor);
    frame.input_frame = outcome_.input;
    frame.report = outcome_.report;
    frame.result = outcome_.result;
    frame.failure = outcome_.failure;
    for (const engine::StepOutcome& step : outcome_.steps) note_step(step, frame);
    if (only_code_has_changed(frame)) {
      frame.keeps_earlier_picture = true;
      frame.main = last_good_.main;
      frame.other = last_good_.other;
    } else {
      last_good_ = {};
      if (outcome_.input || !job.input) compose(frame, job, monitor);
      outcome_.count_tiles();
      frame.report = outcome_.report;
      if (!frame.failure && has_code_) last_good_ = {order, frame.main, frame.other};
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    if (device_ != nullptr) device_->abandon();
    if (frame.result) {
      frame.view_problem = error.what();
    } else {
      frame.failure = {.message = error.what()};
    }
  }
  if (!frame.inspected) frame.inspected = frame.main.picture;
  pictures_.end_frame();
  stacks_.end_frame();
  aligner_.end_round();
  if (device_ != nullptr)
    std::ranges::move(device_->take_transfers(), std::back_inserter(frame.report.transfers));
  previewer_.follow(frame);
  return frame;
}

std::vector<StepReport> FrameMaker::time_again(const Monitor& monitor) {
  if (outcome_.steps.empty()) return {};
  try {
    return engine::sample(device_, engine::kOneSample, monitor,
                          [&] { return pipeline_.executor->time_again(outcome_.steps, monitor); })
        .front();
  } catch (const OutOfDeviceMemory&) {
    return {};  // There is room for the result, but not for a second copy of it.
  }
}

}  // namespace warplight::desktop
