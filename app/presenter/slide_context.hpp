#pragma once

#include <fmt/core.h>

#include "app/presenter/slide.hpp"
#include "compute/engine/execute/execution.hpp"

namespace warplight::presenter {

/// One timed step, as the handout lists it.
struct Entry {
  Step step;
  const Operation* operation = nullptr;
  StepReport report;
  Spread ms;
};

struct Run {
  std::vector<Value> results;
  StepReport report;
  double ms = 0;  ///< The median of the last few runs under its label.

  const Value& value() const { return results.front(); }
  render::PaletteRole role() const {
    return report.on_gpu ? &render::Palette::gpu : &render::Palette::cpu;
  }
  double gigabytes_per_second() const { return report.cost.bytes / ms * 1e-6; }
  double gigaflops() const { return report.cost.flops / ms * 1e-6; }
  double figure(std::string_view name) const;
};

/// A picture that may move.
struct Footage {
  Value picture;
  bool is_new = false;  ///< It is another frame than the last time.
  int missed = 0;       ///< The frames that went by between the two.
};

/// What a task works with: the controls, the ordinary operations, and the panes.
class SlideContext {
 public:
  struct Outlets {
    std::function<void(int, PaneContent)> show;
    std::function<void(const std::string&, Entry)> note;
  };

  /// `device` makes the pictures even where the work is the CPU's, and is null without a GPU.
  SlideContext(Device* device, bool works_on_gpu, Value input, std::stop_token stop,
               Outlets outlets)
      : device_(device),
        works_on_gpu_(works_on_gpu && device != nullptr),
        input_(std::move(input)),
        monitor_{std::move(stop)},
        outlets_(std::move(outlets)) {}

  /// Starts the count of rounds and the medians afresh.
  void set_controls(Arguments controls);
  void begin_round(double seconds);

  const Arguments& controls() const { return controls_; }
  int integer(std::string_view name) const { return controls_.integer(name); }
  double real(std::string_view name) const { return controls_.real(name); }
  /// From 0, since the controls last moved.
  int round() const { return round_; }
  /// For which the slide has been playing.
  double seconds() const { return seconds_; }
  /// Whether there have been enough rounds for a median.
  bool is_steady() const { return round_ >= 2; }

  /// No further round would show anything new before a control moves.
  void rest_until_moved() { rests_ = true; }
  bool rests() const { return rests_; }

  /// Null where the work is the CPU's.
  Device* gpu() const { return works_on_gpu_ ? device_ : nullptr; }
  const Monitor& monitor() const { return monitor_; }

  /// Runs a step from a cold cache, and times it. Runs under one label share a median.
  Run run(const std::string& label, const std::string& spec, const std::vector<Value>& inputs = {});
  /// The same with a warm cache, for work that is repeated as fast as it can be.
  Run hurry(const std::string& label, const std::string& spec,
            const std::vector<Value>& inputs = {});
  /// Keeps the time of a step that ran by other means.
  Run note(const std::string& label, const Step& step, const Operation& operation,
           engine::Execution execution);
  /// The median of the last few values under a label.
  double steady(const std::string& label, double value);

  /// The result of a step that only makes data. It is kept under its label, and made again only
  /// when the spec or the inputs change.
  Value make(const std::string& label, const std::string& spec,
             const std::vector<Value>& inputs = {});
  Value sample(const std::string& name);
  /// The speaker's own data, or else empty.
  const Value& input() const { return input_; }
  /// That, or else that sample. Of a clip it is the frame that is due.
  Footage footage(const std::string& sample_name);
  /// The number of a clip's frame that is due. It loops, and a camera gives its newest.
  int frame_due(const Clip& clip);
  ConstView on_host(const Value& value) const;

  /// A task's own state, which lasts as long as its slide is shown.
  template <class T, class... Parts>
  T& state(Parts&&... parts) {
    if (!state_) state_ = std::make_shared<T>(std::forward<Parts>(parts)...);
    return *static_cast<T*>(state_.get());
  }

  Still still(const Value& value, const render::DisplaySettings& look = {},
              std::optional<render::Range> range = {}) const;
  /// A run's picture, with its time.
  PaneContent content_of(const Run& run, const render::DisplaySettings& look = {}) const;
  /// A run's bar, whose length is its time. A spec that names a variant needs the GPU, and says so
  /// without one.
  render::BarChart::Bar bar(const std::string& label, const std::string& spec,
                            const std::vector<Value>& inputs = {});
  void show(int pane, PaneContent content) const { outlets_.show(pane, std::move(content)); }

 private:
  Run execute(const std::string& label, const std::string& spec, const std::vector<Value>& inputs,
              bool is_cold);

  Device* device_;
  bool works_on_gpu_;
  Value input_;
  Footage footage_;
  int frame_ = -1;
  std::int64_t dropped_ = 0;  // By a camera, until that frame.
  Monitor monitor_;
  Outlets outlets_;
  Arguments controls_;
  int round_ = -1;
  bool rests_ = false;
  double seconds_ = 0;
  std::map<std::string, RollingMedian> recent_;
  std::map<std::string, std::pair<std::string, Value>> made_;
  std::map<std::string, Prepared> prepared_;
  std::shared_ptr<void> state_;
};

}  // namespace warplight::presenter
