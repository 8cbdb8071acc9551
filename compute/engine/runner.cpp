#include "compute/engine/runner.hpp"

#include <algorithm>

#include "compute/core/depiction.hpp"
#include "compute/core/error.hpp"
#include "compute/core/host_memory.hpp"

namespace warplight::engine {
namespace {

Value pick(const StepOutcome& step, const std::string& result) {
  if (result.empty()) return step.results.front();
  const std::vector<std::string>& names = step.binding.operation->results;
  const auto found = std::ranges::find(names, result);
  if (found == names.end()) throw Error("there is no result \"{}\" for this kind of input", result);
  return step.results.at(found - names.begin());
}

bool have_one_size(const Value& first, const Value& second) {
  return first.shape().rows == second.shape().rows && first.shape().cols == second.shape().cols;
}

/// What a step reads, and what it took to get that ready.
struct Inputs {
  std::vector<Value> values;
  std::vector<Timing> timings;
  std::vector<std::string> notes;
};

/// The same kind of error, with the operation's name before its message.
[[noreturn]] void rethrow_for(const Step& step) {
  try {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", step.operation, error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: out of memory; close other files or programs, or use smaller data",
                step.operation);
  } catch (const std::exception& error) {
    throw Error("{}: {}", step.operation, error.what());
  }
}

}  // namespace

/// The state of one run.
class Runner::Pass {
 public:
  Pass(Runner& runner, const Job& job, const Monitor& monitor)
      : runner_(runner), job_(job), monitor_(monitor), frugal_(!runner.policy_.keep_steps) {
    outcome_.input = outcome_.result = job.input;
  }

  Outcome run() && {
    const auto fail = [&](int step_id, const std::exception& error) {
      outcome_.failure = {step_id, error.what(), std::current_exception()};
    };
    for (position_ = 0; position_ < job_.steps.size() && !outcome_.failure; ++position_) {
      const Step& step = job_.steps[position_];
      try {
        advance(step);
      } catch (const Cancelled&) {
        remember();
        throw;
      } catch (const Error& error) {
        fail(step.id, error);
      }
    }
    if (!outcome_.failure && !outcome_.result) {
      const UsageError error(
          "there is no input: give a file, or begin with a step that makes data");
      outcome_.failure = {0, error.what(), std::make_exception_ptr(error)};
    }
    remember();
    for (const StepOutcome& step : outcome_.steps) outcome_.report.steps.push_back(step.report);
    if (device() != nullptr) outcome_.report.transfers = device()->take_transfers();
    return std::move(outcome_);
  }

 private:
  Device* device() const { return runner_.device_; }

  void advance(const Step& step) {
    if (monitor_.stop.stop_requested()) throw Cancelled();
    if (step.enabled) {
      runner_.catalog_.validate(step);
      try {
        outcome_.steps.push_back(obtain(step, inputs_of(step)));
        StepOutcome& done = outcome_.steps.back();
        outcome_.result = done.passed = pick(done, step.take);
      } catch (...) {
        rethrow_for(step);
      }
    }
    if (!step.name.empty() && !named_.emplace(step.name, outcome_.result).second) {
      throw UsageError("two steps are called \"{}\"", step.name);
    }
    if (step.enabled && !step.name.empty()) {
      const StepOutcome& done = outcome_.steps.back();
      for (const std::string& result : done.binding.operation->results) {
        named_[step.name + "." + result] = pick(done, result);
      }
    }
    if (frugal_) drop_steps();
  }

  Value resolve(const std::string& source) const {
    if (names_a_file(source)) return job_.open(source);
    Value value = source.empty() ? outcome_.result : job_.input;
    if (!source.empty() && source != "@input") {
      const auto found = named_.find(source.substr(1));
      if (found == named_.end()) throw UsageError("no step before it gives {}", source);
      value = found->second;
    }
    if (!value)
      throw UsageError("it has no input: give a file, or begin with a step that makes data");
    return value;
  }

  Inputs inputs_of(const Step& step) const {
    const std::vector<Input>& wanted = runner_.catalog_.overloads(step.operation).front()->inputs;
    if (wanted.empty() || (wanted.front().optional && step.in.empty() && !outcome_.result))
      return {};
    Inputs inputs{{resolve(step.in)}};
    Value& first = inputs.values[0];
    if (const Depiction* nodes = graph_depiction(first); nodes && wanted.front().is_graph)
      first = Value(nodes->graph);
    if (!step.with.empty()) {
      add_named_input(step, wanted.back(), inputs);
    } else if (wanted.back().defaults_to_pipeline_input && is_pixel_grid(job_.input)) {
      add_pipeline_input(wanted.back(), inputs);
    }
    return inputs;
  }

  void add_moved(const Value& value, const Moves& moves, Inputs& inputs) const {
    inputs.values.push_back(
        runner_.aligner_.moved(value, moves, device(), monitor_, &inputs.timings));
  }

  void add_named_input(const Step& step, const Input& wanted, Inputs& inputs) const {
    const Value named = resolve(step.with);
    const Value& first = inputs.values[0];
    std::optional<Moves> moves;
    if (wanted.lies_under_first) {
      // Another file that already fits is taken at its word: pixel for pixel.
      const bool fits = step.with != "@input" && have_one_size(named, first);
      moves = fits ? moves_onto(named, first) : moves_under(named, first);
    }
    add_moved(named, moves.value_or(Moves{}), inputs);
  }

  void add_pipeline_input(const Input& wanted, Inputs& inputs) const {
    const Value& first = inputs.values[0];
    if (const std::optional<Moves> moves = moves_under(job_.input, first))
      return add_moved(job_.input, *moves, inputs);
    if (wanted.lies_under_first) {
      inputs.notes.emplace_back(
          "the objects do not lie on the input's pixels; with= names an image to measure");
    } else if (have_one_size(job_.input, first)) {
      inputs.values.push_back(job_.input);
    }
  }

  StepOutcome obtain(const Step& step, Inputs given) {
    std::vector<Value>& inputs = given.values;
    std::vector<std::string>& notes = given.notes;
    Binding binding = bind_step(runner_.catalog_, step, inputs);
    const Variant* variant =
        &choose_variant(binding, step.variant, device() ? &device()->info() : nullptr, notes);
    std::string key = step.operation + ":" + variant->name + binding.request.arguments().key();
    for (const Value& input : inputs) key += fmt::format("#{}", input.id());

    StepOutcome done{step.id, std::move(binding), variant, std::move(inputs), {}, {}, {}, key};
    const auto kept = std::ranges::find(runner_.cache_, key, &StepOutcome::key);
    if (kept != runner_.cache_.end()) {
      done.variant = kept->variant;
      done.results = kept->results;
      done.report = kept->report;
      done.report.cached = true;
    } else {
      forget_what_follows(step.id);
      Execution execution = execute_within_memory(done, notes);
      done.results = std::move(execution.results);
      done.report = std::move(execution.report);
      append(given.timings, done.report.kernels);
      done.report.kernels = std::move(given.timings);
      std::ranges::move(notes, std::back_inserter(done.report.findings.notes));
    }
    done.report.step_id = step.id;
    return done;
  }

  /// Drops a step's old results and all that was made from them, so that the new ones can take
  /// their place in memory.
  void forget_what_follows(int step_id) {
    std::vector<std::uint64_t> stale;
    const auto is_stale = [&](const Value& value) {
      return std::ranges::find(stale, value.id()) != stale.end();
    };
    std::erase_if(runner_.cache_, [&](const StepOutcome& old) {
      if (old.step_id != step_id && std::ranges::none_of(old.inputs, is_stale)) return false;
      for (const Value& result : old.results) stale.push_back(result.id());
      return true;
    });
  }

  Execution execute_within_memory(StepOutcome& step, std::vector<std::string>& notes) {
    const auto attempt = [&] {
      return execute(
          step.binding, *step.variant, step.inputs,
          {.device = device(), .monitor = monitor_, .prepared = &runner_.prepared_[step.step_id]});
    };
    const auto make_room = [&] {
      frugal_ = true;
      runner_.clear();
      drop_steps();
    };
    try {
      return attempt();
    } catch (const OutOfHostMemory&) {
      make_room();
    } catch (const OutOfDeviceMemory&) {
      make_room();
      const auto is_input = [&](const Value& value) { return value.id() == job_.input.id(); };
      if (job_.input && std::ranges::none_of(step.inputs, is_input))
        job_.input.evict(device()->location());
    }
    try {
      return attempt();
    } catch (const OutOfDeviceMemory& error) {
      if (!runner_.policy_.fall_back_to_cpu) {
        throw Error("{}; use smaller data, or --device auto to run such steps on the CPU",
                    error.what());
      }
      notes.push_back(fmt::format("it ran on the CPU: {}", error.what()));
    }
    step.variant = &step.binding.operation->variants.front();
    Execution execution = attempt();
    for (const Value& input : step.inputs) input.evict(device()->location());
    return execution;
  }

  void drop_steps() {
    for (StepOutcome& step : outcome_.steps) {
      step.inputs.clear();
      step.results.clear();
      step.passed = {};
    }
  }

  /// Keeps this run's steps, and after a failure or a stop also the older ones still in the
  /// pipeline, since the cause is often undone at once.
  void remember() {
    const auto is_gone = [&](int step_id) {
      return std::ranges::find(job_.steps, step_id, &Step::id) == job_.steps.end();
    };
    const bool whole = position_ == job_.steps.size() && !outcome_.failure;
    runner_.aligner_.end_round();
    if (frugal_) runner_.aligner_.clear();
    std::erase_if(runner_.prepared_, [&](const auto& entry) { return is_gone(entry.first); });
    std::erase_if(runner_.cache_, [&](const StepOutcome& old) {
      return whole || is_gone(old.step_id) || outcome_.find(old.step_id) != nullptr;
    });
    for (const StepOutcome& step : outcome_.steps) {
      if (!step.results.empty()) runner_.cache_.push_back(step);
    }
  }

  Runner& runner_;
  const Job& job_;
  const Monitor& monitor_;
  bool frugal_;
  std::size_t position_ = 0;
  std::map<std::string, Value> named_;  // By "step" and "step.result".
  Outcome outcome_;
};

const StepOutcome* Outcome::find(int step_id) const {
  const auto found = std::ranges::find(steps, step_id, &StepOutcome::step_id);
  return found != steps.end() ? &*found : nullptr;
}

void Outcome::require_success() const {
  if (failure) std::rethrow_exception(failure->exception);
}

Outcome Runner::run(const Job& job, const Monitor& monitor) {
  return Pass(*this, job, monitor).run();
}

StepReport Runner::time_again(const StepOutcome& step, const Monitor& monitor) {
  StepReport report =
      execute(step.binding, *step.variant, step.inputs,
              {.device = device_, .monitor = monitor, .prepared = &prepared_[step.step_id]})
          .report;
  report.step_id = step.step_id;
  return report;
}

void Runner::download(const Value& value, Report& report) {
  value.fetch(Location::host, device_);
  if (device_ == nullptr) return;
  std::ranges::move(device_->take_transfers(), std::back_inserter(report.transfers));
}

void Runner::clear() {
  cache_.clear();
  prepared_.clear();
  aligner_.clear();
}

}  // namespace warplight::engine
