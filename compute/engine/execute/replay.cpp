#include "compute/engine/execute/replay.hpp"

#include <algorithm>

namespace warplight::engine {

bool Replay::suits(const Plan& plan) {
  constexpr double kMostBytes = 24 << 20;
  double bytes = 0;
  for (const Node& node : plan.nodes) {
    if (!node.variant->on_gpu || !node.is_settled || node.tiling || node.results.size() != 1 ||
        node.results[0].shape.kind != Kind::image ||
        !node.binding.operation->code_parameter.empty())
      return false;
    bytes += node.bytes();
  }
  return !plan.failure && bytes <= kMostBytes &&
         (plan.nodes.size() > 1 || (plan.nodes.size() == 1 && !plan.nodes[0].fused.empty()));
}

std::optional<Replay> Replay::record(const Catalog& catalog, const Job& job, Device& device) {
  Replay replay;
  replay.graph_ = device.record([&] {
    const Outcome outcome =
        Executor(catalog, &device, {.fall_back_to_cpu = false, .keep_steps = false, .waits = false})
            .run(job);
    if (outcome.failure) return;  // The usual way will report it.
    replay.result_ = outcome.result.nearest().shared(outcome.result.shape());
    replay.facts_ = outcome.result.facts();
    replay.report_ = outcome.report;
  });
  if (!replay.graph_ || replay.result_.arrays.empty()) return std::nullopt;
  replay.holders_ = replay.result_.arrays.front().use_count();
  return replay;
}

Outcome Replay::run() const {
  graph_->launch();
  return {.result = Value(result_, facts_), .report = report_};
}

std::optional<Outcome> Replays::run(const Catalog& catalog, const Job& job,
                                    std::span<const Value> inputs, Device& device) {
  constexpr std::size_t kMostJobs = 4;
  constexpr int kRunsBeforeRecording = 8;  // Which costs as much as a few runs.
  constexpr std::size_t kMostReplays = 2;  // A loop still holds one result as it asks for the next.
  if (!Replay::suits(*job.plan)) return std::nullopt;
  std::vector<const std::byte*> addresses;
  for (const Value& input : inputs) {
    if (!input.is_at(device.location())) return std::nullopt;
    addresses.push_back(input.nearest().arrays().front()->data);
  }
  const auto found = std::ranges::find_if(jobs_, [&](const Steady& known) {
    return known.plan == job.plan && known.addresses == addresses;
  });
  if (found != jobs_.end()) {
    std::rotate(jobs_.begin(), found, found + 1);
  } else {
    jobs_.push_front({job.plan, std::move(addresses)});
    if (jobs_.size() > kMostJobs) jobs_.pop_back();
  }

  Steady& steady = jobs_.front();
  steady.runs = std::min(steady.runs + 1, kRunsBeforeRecording);
  const auto free = std::ranges::find_if(steady.replays, &Replay::is_free);
  if (free != steady.replays.end()) return free->run();
  if (steady.runs < kRunsBeforeRecording || steady.needs_host ||
      steady.replays.size() == kMostReplays)
    return std::nullopt;
  std::optional<Replay> recorded = Replay::record(catalog, job, device);
  steady.needs_host = !recorded;
  if (!recorded) return std::nullopt;
  return steady.replays.emplace_back(*std::move(recorded)).run();
}

}  // namespace warplight::engine
