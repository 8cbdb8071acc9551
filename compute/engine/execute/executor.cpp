#include "compute/engine/execute/executor.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/plot_hint.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/engine/execute/job_planner.hpp"
#include "compute/engine/tiles/tiled_node.hpp"

namespace warplight::engine {
namespace {

bool is_for_step(const Node& node, int step_id) {
  return node.step_id == step_id || std::ranges::count(node.fused, step_id, &Node::step_id) > 0;
}

std::shared_ptr<const Node> with_variant(Node node, const Variant& variant) {
  node.variant = &variant;
  return std::make_shared<const Node>(std::move(node));
}

std::vector<Timing> with_prefix(std::vector<Timing> rows, const char* prefix) {
  for (Timing& row : rows) row.name.insert(0, prefix);
  return rows;
}

/// The time of the CPU's steps before the GPU's first and after its last, which no event saw.
double ms_outside_gpu(const std::vector<StepReport>& steps) {
  const auto first = std::ranges::find(steps, true, &StepReport::on_gpu);
  const auto end =
      std::ranges::find(steps.rbegin(), steps.rend(), true, &StepReport::on_gpu).base();
  double ms = 0;
  for (auto step = steps.begin(); step != steps.end(); ++step)
    ms += !step->cached && (step < first || step >= end) ? step->ms() : 0;
  return ms;
}

int time_within(const Clip& clip, int frame) {
  return std::clamp(frame - clip.first, 0, clip.frames - 1);
}

}  // namespace

/// The state of one run.
class Executor::Run {
 public:
  Run(Executor& executor, const Job& job, const Monitor& monitor)
      : executor_(executor),
        job_(job),
        monitor_(monitor),
        device_(executor.device_),
        planner_(executor.catalog_, job, device_, executor.policy_),
        is_frugal_(!executor.policy_.keep_steps),
        is_cold_(executor.policy_.cold) {}

  Outcome run() && {
    // A later plan begins with the nodes that the one before it has run.
    plan_ = job_.plan ? job_.plan : planner_.plan();
    Outcome outcome{.input = job_.input, .first_plan = plan_};
    outcome.is_of_one_frame = job_.frame && job_.input && job_.input.facts().clip;
    try {
      outcome.failure = take_frame(outcome.input);
      if (!outcome.failure) outcome.failure = enqueue_all();
    } catch (const Cancelled&) {
      wait(outcome);
      remember(false);
      throw;
    }
    const double gpu_ms = wait(outcome);
    outcome.result = outcome.input;
    std::vector<std::string> notes;
    for (const Entry& done : done_) {
      if (done.node->prepares != nullptr) {
        std::ranges::copy(done.execution.report.findings.notes, std::back_inserter(notes));
        continue;
      }
      add_steps(done, outcome);
      std::ranges::move(std::exchange(notes, {}),
                        std::back_inserter(outcome.steps.back().report.findings.notes));
      if (done.execution.results.empty()) continue;
      outcome.result = outcome.steps.back().passed();
      outcome.results = done.execution.results;
    }
    remember(!outcome.failure);
    if (auto failure = take_frame(outcome.result); !outcome.failure) outcome.failure = failure;
    Report& report = outcome.report;
    for (StepOutcome& step : outcome.steps) {
      if (is_frugal_) step.inputs = step.results = {};
      report.steps.push_back(step.report);
      report.total_ms += step.report.cached ? 0 : step.report.ms();
    }
    // A user's kernel is timed in another process, so the sum can be the longer.
    report.total_ms = std::max(report.total_ms, gpu_ms + ms_outside_gpu(report.steps));
    if (device_ != nullptr) report.transfers = device_->take_transfers();
    outcome.count_tiles();
    return outcome;
  }

 private:
  std::shared_ptr<const Node> next_node() const { return {plan_, &plan_->nodes[done_.size()]}; }

  /// Leaves the job's frame in place of a clip, or nothing if that cannot be had.
  std::optional<Failure> take_frame(Value& value) {
    try {
      if (job_.frame && value)
        value = executor_.frame_of(std::exchange(value, {}), *job_.frame, monitor_);
      return std::nullopt;
    } catch (...) {
      return current_failure(0);
    }
  }

  std::optional<Failure> enqueue_all() {
    while (done_.size() < plan_->nodes.size()) {
      if (monitor_.stop.stop_requested()) throw Cancelled();
      const std::shared_ptr<const Node> node = next_node();
      try {
        done_.push_back(obtain(node));
      } catch (...) {
        return current_failure(node->step_id, node->name());
      }
      if (is_frugal_) drop_values();
      if (done_.back().execution.is_as_planned) continue;
      planner_.learn(node->id, done_.back().execution.results);
      plan_ = planner_.plan();
    }
    return plan_->failure;
  }

  /// A kernel's fault shows only now, and spoils all that was queued with it.
  double wait(Outcome& outcome) {
    const auto is_queued = [](const Entry& done) { return !done.execution.report.cached; };
    const auto first = std::ranges::find_if(done_, is_queued);
    if (first == done_.end()) return 0;
    // Tiles go by other streams, and what a step has prepared may be freed with the executor.
    const auto is_prepared = [](const auto& step) { return step.second.data != nullptr; };
    if (device_ != nullptr && !executor_.policy_.waits && !executor_.lanes_ &&
        std::ranges::none_of(executor_.prepared_, is_prepared)) {
      device_->carry_on();
      return 0;
    }
    try {
      const double ms = queued_ms_ + wait_for(device_);
      for (Entry& done : done_) {
        if (is_queued(done) && !done.execution.tiles) done.execution.collect();
      }
      return ms;
    } catch (const Error&) {
      const bool is_alone = first + 1 == done_.end();
      if (!outcome.failure)
        outcome.failure = current_failure(
            first->node->step_id, first->node->name() + (is_alone ? "" : " or a later step"));
      done_.erase(first, done_.end());
      return 0;
    }
  }

  Value input_of(const Node& node, std::size_t port) {
    Value value = value_at(node.sources[port]);
    if (!job_.frame || value.shape().times == node.inputs[port].shape.times) return value;
    return executor_.at_time(value, time_within(*node.inputs[0].facts.clip, *job_.frame), monitor_);
  }

  Value value_at(const Source& source) {
    const auto id_of = [](const Entry& done) { return done.node->id; };
    const Value value =
        source.node == Source::kGiven
            ? planner_.given(source.file)
            : std::ranges::find(done_, source.node, id_of)->execution.results.at(source.result);
    return source.takes_graph ? graph_hint(value)->graph : value;
  }

  Entry obtain(const std::shared_ptr<const Node>& node) {
    Entry entry{node->key, node};
    for (std::size_t port = 0; port < node->sources.size(); ++port)
      entry.key += fmt::format("#{}", entry.inputs.emplace_back(input_of(*node, port)).id());
    PendingRows rows = std::exchange(preparing_, {});
    const auto kept = std::ranges::find(executor_.cache_, entry.key, &Entry::key);
    if (kept != executor_.cache_.end()) {
      if (kept->node->variant != node->variant)
        entry.node = with_variant(*node, *kept->node->variant);
      entry.execution = kept->execution;
      entry.execution.report.cached = true;
      entry.execution.report.step_id = node->step_id;
      if (node->prepares != nullptr) preparing_ = std::move(rows);
      return entry;
    }
    forget_what_follows(*node);
    std::vector<std::string> notes = node->notes;
    Execution& execution = entry.execution = enqueue_within_memory(entry, notes);
    std::ranges::move(notes, std::back_inserter(execution.report.findings.notes));
    if (const char* prefix = node->prepares)
      execution.rows.edit([prefix](auto own) { return with_prefix(std::move(own), prefix); });
    rows.add(execution.rows);
    (node->prepares != nullptr ? preparing_ : execution.rows) = std::move(rows);
    return entry;
  }

  /// Drops a node's old results and all that was made from them, so that the new ones can take
  /// their place in memory.
  void forget_what_follows(const Node& node) {
    std::vector<std::uint64_t> stale;
    const auto is_stale = [&](const Value& value) {
      return std::ranges::count(stale, value.id()) > 0;
    };
    std::erase_if(executor_.cache_, [&](const Entry& old) {
      const bool is_replaced =
          is_for_step(*old.node, node.step_id) || is_for_step(node, old.node->step_id);
      if (!is_replaced && std::ranges::none_of(old.inputs, is_stale)) return false;
      for (const Value& result : old.execution.results) stale.push_back(result.id());
      return true;
    });
  }

  void make_room() {
    is_frugal_ = true;
    executor_.clear();
    drop_values();
  }

  /// Tiles go by other streams, and need the room that whole values take on this one.
  Execution start_tiles(const Entry& entry) {
    const std::vector<Layout>& results = entry.node->results;
    if (results.empty() || !results[0].facts.clip) require_end(entry.node->inputs[0].facts);
    queued_ms_ += wait_for(device_);
    for (const Value& input : entry.inputs) {
      if (device_ == nullptr || !input.is_at(device_->location())) continue;
      if (input.shape().bytes() < planner_.room().gpu_bytes / 16) continue;
      input.fetch(Location::host, device_);
      input.evict(device_->location());
      make_room();
    }
    if (!executor_.lanes_)
      executor_.lanes_ = std::make_shared<Lanes>(device_, executor_.policy_.fall_back_to_cpu);
    return start_in_tiles(entry.node, entry.inputs, executor_.lanes_, monitor_);
  }

  /// Whether the node has a Tiling, now that it is known not to fit.
  bool cut_into_tiles(Entry& entry) {
    planner_.learn_too_large(*entry.node);
    plan_ = planner_.plan();
    entry.node = next_node();
    return entry.node->tiling.has_value();
  }

  Execution enqueue_within_memory(Entry& entry, std::vector<std::string>& notes) {
    if (entry.node->tiling) return start_tiles(entry);
    const auto attempt = [&] {
      const Node& node = *entry.node;
      for (const Value& input : entry.inputs) input.load(monitor_);
      return enqueue(
          node, entry.inputs,
          {.device = device_,
           .monitor = monitor_,
           .prepared = node.prepares != nullptr ? nullptr : &executor_.prepared_[node.step_id],
           .cold = node.variant->on_gpu && std::exchange(is_cold_, false)});
    };
    try {
      return attempt();
    } catch (const OutOfHostMemory&) {
      make_room();
    } catch (const OutOfDeviceMemory&) {
      make_room();
      const auto is_input = [&](const Value& value) { return value.id() == job_.input.id(); };
      if (job_.input && std::ranges::none_of(entry.inputs, is_input))
        job_.input.evict(device_->location());
    }
    try {
      return attempt();
    } catch (const OutOfHostMemory&) {
      if (!cut_into_tiles(entry)) throw;
    } catch (const OutOfDeviceMemory& error) {
      if (!cut_into_tiles(entry)) {
        if (!executor_.policy_.fall_back_to_cpu) throw too_large_for_gpu(error);
        notes.push_back(fmt::format("it ran on the CPU: {}", error.what()));
      }
    }
    if (entry.node->tiling) return start_tiles(entry);
    entry.node = with_variant(*entry.node, entry.node->binding.operation->variants.front());
    Execution execution = attempt();
    for (const Value& input : entry.inputs) input.evict(device_->location());
    return execution;
  }

  /// All but those that a later node may still read.
  void drop_values() {
    bool is_recent = true;
    for (std::size_t i = done_.size(); i-- > 0;) {
      done_[i].inputs.clear();
      if (!is_recent && !plan_->nodes[i].is_kept) done_[i].execution.results.clear();
      is_recent = is_recent && plan_->nodes[i].prepares != nullptr;
    }
  }

  static void add_steps(const Entry& done, Outcome& outcome) {
    const StepReport& report = done.execution.report;
    for (const Node& member : done.node->fused) {
      if (&member == &done.node->fused.back()) break;
      outcome.steps.push_back({member.step_id,
                               {done.node, &member},
                               {},
                               {},
                               {.step_id = member.step_id,
                                .operation = member.name(),
                                .variant = report.variant,
                                .on_gpu = report.on_gpu,
                                .cached = report.cached,
                                .fused_into = report.step_id}});
    }
    outcome.steps.push_back({report.step_id, done.node, done.inputs, done.execution.results, report,
                             done.execution.tiles});
  }

  /// Keeps this run's nodes, and after a failure or a stop also the older ones still in the
  /// pipeline, since the cause is often undone at once.
  void remember(bool is_whole) {
    const auto is_gone = [&](int step_id) {
      return std::ranges::count(job_.steps, step_id, &Step::id) == 0;
    };
    std::erase_if(executor_.prepared_, [&](const auto& entry) { return is_gone(entry.first); });
    std::erase_if(executor_.cache_, [&](const Entry& old) {
      const auto replaces_it = [&](const Entry& done) {
        return is_for_step(*done.node, old.node->step_id);
      };
      return is_whole || is_gone(old.node->step_id) || std::ranges::any_of(done_, replaces_it);
    });
    if (!is_frugal_) std::ranges::move(done_, std::back_inserter(executor_.cache_));
  }

  Executor& executor_;
  const Job& job_;
  const Monitor& monitor_;
  Device* device_;
  JobPlanner planner_;
  bool is_frugal_;
  bool is_cold_;
  double queued_ms_ = 0;  // Of the work that has been waited for already.
  std::shared_ptr<const Plan> plan_;
  std::vector<Entry> done_;  // As the first nodes of the plan.
  PendingRows preparing_;    // For the step whose node comes next.
};

std::shared_ptr<const Plan> Executor::plan(const Job& job) const {
  return JobPlanner(catalog_, job, device_, policy_).plan();
}

Outcome Executor::run(const Job& job, const Monitor& monitor) {
  return Run(*this, job, monitor).run();
}

std::vector<StepReport> Executor::time_again(std::span<const StepOutcome> steps,
                                             const Monitor& monitor) {
  const auto is_dropped = [](const StepOutcome& step) {
    const auto is_deferred = [](const Value& input) { return input.source() != nullptr; };
    return (step.results.empty() && !step.is_fused_away()) || step.tiles ||
           std::ranges::any_of(step.inputs, is_deferred);
  };
  if (std::ranges::any_of(steps, is_dropped)) return {};
  std::vector<Execution> runs;
  for (const StepOutcome& step : steps) {
    if (monitor.stop.stop_requested()) {
      wait_for(device_);
      throw Cancelled();
    }
    runs.push_back(step.is_fused_away() ? Execution{.report = step.report}
                                        : enqueue(*step.node, step.inputs,
                                                  {.device = device_,
                                                   .monitor = monitor,
                                                   .prepared = &prepared_[step.step_id]}));
    runs.back().results.clear();
  }
  wait_for(device_);
  std::vector<StepReport> reports;
  for (Execution& again : runs) {
    again.collect();
    reports.push_back(std::move(again.report));
  }
  return reports;
}

Value Executor::at_time(const Value& series, int time, const Monitor& monitor) {
  constexpr std::size_t kMostFrames = 6;
  const auto kept = frames_.find(series.id());
  if (kept != frames_.end() && kept->second.first == time) return kept->second.second;
  const Shape& shape = series.shape();
  Value frame = series.part({{time}, {0, shape.planes}, {0, shape.rows}}, monitor, device_)
                    .with_facts(description_of(series).facts);
  // The oldest is usually the input, and the next oldest a result that an edit has replaced.
  if (kept == frames_.end() && frames_.size() == kMostFrames)
    frames_.erase(std::next(frames_.begin()));
  frames_[series.id()] = {time, frame};
  return frame;
}

Value Executor::frame_of(const Value& value, int frame, const Monitor& monitor) {
  if (!is_clip(value.shape(), value.facts())) return value;
  return at_time(value, time_within(*value.facts().clip, frame), monitor);
}

void Executor::download(const Value& value, Report& report, const Monitor& monitor) {
  require_end(value.facts());
  if (value.source() &&
      (is_clip(value.shape(), value.facts()) || !fits_in_host_memory(value.shape().bytes())))
    return;
  value.load(monitor);
  value.fetch(Location::host, device_);
  if (device_ == nullptr) return;
  std::ranges::move(device_->take_transfers(), std::back_inserter(report.transfers));
}

void Executor::clear() {
  cache_.clear();
  frames_.clear();
  prepared_.clear();
}

}  // namespace warplight::engine
