#include "app/desktop/work/previewer.hpp"

#include <algorithm>
#include <bit>

#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
namespace {

/// How far all the nodes read together, if each is a filter of the one before.
std::optional<int> total_reach(const engine::Plan& plan, const Shape& input) {
  int pixels = 0;
  int before = engine::Source::kGiven;
  for (const engine::Node& node : plan.nodes) {
    const bool is_filter =
        node.is_settled && !node.tiling && node.reach() &&
        node.sources == std::vector{engine::Source{std::exchange(before, node.id)}} &&
        node.results[0].shape.kind == Kind::image && node.results[0].shape.has_grid_of(input);
    if (!is_filter) return std::nullopt;
    pixels += node.reach()->pixels;
  }
  return plan.failure ? std::nullopt : std::optional(pixels);
}

/// The step that does to a smaller copy about what this one does to the whole.
Step scaled(Step step, int shrink) {
  if (!step.enabled || shrink == 1) return step;
  const Operation& operation = *ops::catalog().find(step.operation);
  const Arguments arguments(operation.parameters, step.settings);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.unit_name != "px") continue;
    double length = number_in(arguments, parameter) / shrink;
    if (parameter.type == Parameter::Type::integer) length = std::round(length);
    // A window that shrinks to nothing picks or blends one pixel, which stays as it is.
    const Effects::Numbers numbers = operation.effects.numbers;
    if (length == 0 && parameter.name == "radius" &&
        (numbers == Effects::Numbers::picked || numbers == Effects::Numbers::blended))
      step.enabled = false;
    step.settings[parameter.name] = fmt::format("{}", std::max(length, parameter.allowed.least));
  }
  step.variant = "auto";
  return step;
}

}  // namespace

void Previewer::follow(const Frame& frame) {
  // For anything faster, the whole comes hardly later than a preview would.
  const bool is_on_gpu =
      frame.order.mode == Mode::gpu && std::ranges::all_of(frame.report.steps, &StepReport::on_gpu);
  const double slow_ms = is_on_gpu ? 1 : 16;
  last_ = frame.order;
  const Value& input = frame.input.value;
  const bool is_plain = input && !input.source() && !input.shape().is_stack() && !frame.failure &&
                        input.shape().kind == Kind::image && frame.main.picture &&
                        !frame.main.underlay && frame.order.comparison == Comparison{} &&
                        !frame.table;
  input_ = is_plain && frame.report.steps_ms() > slow_ms ? input : Value();
  if (input_) result_ = frame.main.picture->shape();
  if (!input_) executor_.reset();
}

bool Previewer::is_worth_it(const Order& order) const {
  session::Document same = order.document;
  if (!input_ || order.mode != last_.mode || order.comparison != last_.comparison ||
      same == last_.document || same.steps.size() != last_.document.steps.size())
    return false;
  for (std::size_t i = 0; i < same.steps.size(); ++i)
    same.steps[i].settings = last_.document.steps[i].settings;
  return same == last_.document;
}

std::optional<render::Preview> Previewer::make(const Order& order, Device* device) {
  if (!is_worth_it(order)) return std::nullopt;
  if (!executor_ || executor_->device() != device)
    executor_.emplace(ops::catalog(), device, engine::Executor::Policy{});
  const Shape& whole = input_.shape();
  const std::optional<int> reach =
      total_reach(*executor_->plan({input_, order.document.steps}), whole);
  if (!reach) return std::nullopt;

  const auto shrink = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(order.sight.cells_per_pixel, 1.0, 64.0))));
  // A round margin stays the same for most of a drag, so the cut and the smaller copy are kept.
  const int margin = round_up(*reach + 1, 64);
  const auto span = [&](int first, int count, int size) {
    const int start = std::clamp(first - margin, 0, size);
    const int end = std::clamp(first + count + margin, start, size);
    return std::pair(start, (end - start) / shrink * shrink);
  };
  const Region& seen = order.sight.cells;
  const auto [x, width] = span(seen.x, seen.width, whole.cols);
  const auto [y, height] = span(seen.y, seen.height, whole.rows);
  const double share = 1.0 * width * height / shrink / shrink / whole.cols / whole.rows;
  if (share == 0 || share > 1.0 / 3) return std::nullopt;

  session::Document part;
  part.insert(parse_spec(fmt::format("crop:x={},y={},width={},height={}", x, y, width, height)));
  if (shrink > 1)
    part.insert(parse_spec(
        fmt::format("resize:width={},height={},filter=bilinear", width / shrink, height / shrink)));
  try {
    for (const Step& step : order.document.steps) part.insert(scaled(step, shrink));
    const engine::Outcome outcome = executor_->run({input_, part.steps});
    const Shape& made = outcome.result.shape();
    if (outcome.failure || made.dtype != result_.dtype || made.channels != result_.channels)
      return std::nullopt;
    return render::Preview{
        render::prepare_picture(outcome.result, device), {x, y, width, height}, shrink};
  } catch (const Error&) {
    return std::nullopt;  // The whole meets the same fault, and reports it.
  }
}

}  // namespace warplight::desktop
