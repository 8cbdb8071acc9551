#include "app/desktop/work/live_layout.hpp"

#include <fmt/core.h>

#include "compute/ops/operations.hpp"

namespace warplight::desktop {
namespace {

constexpr int kAllSteps = 300;

}  // namespace

void LiveLayout::follow(const Value& graph, std::uint64_t source_id, Device* device,
                        const Monitor& monitor) {
  device_ = device;
  if (positions_ && source_id == source_id_ && graph.shape().rows == graph_.shape().rows) return;
  graph_ = graph;
  source_id_ = source_id;
  positions_ = {};
  steps_ = 0;
  advance(monitor);
}

bool LiveLayout::is_moving() const { return positions_ && steps_ < kAllSteps; }

void LiveLayout::advance(const Monitor& monitor) {
  // The early steps do the most, and so are shown the slowest.
  take_steps(1 + steps_ / 30, monitor);
}

void LiveLayout::finish(const Monitor& monitor) {
  if (is_moving()) take_steps(kAllSteps, monitor);
}

void LiveLayout::take_steps(int count, const Monitor& monitor) {
  count = std::min(count, kAllSteps - steps_);
  Step step = parse_spec(fmt::format("layout:steps={},start={}", count, steps_));
  if (positions_) step.sources["with"] = "positions";
  const engine::Outcome outcome =
      engine::Executor(ops::catalog(), device_, {.keep_steps = false})
          .run({graph_, {step}, [&](const std::string& /*name*/) { return positions_; }},
               {.stop = monitor.stop});
  outcome.require_success();
  positions_ = outcome.result;
  steps_ += count;
}

}  // namespace warplight::desktop
