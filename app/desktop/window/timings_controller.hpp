#pragma once

#include "app/desktop/panels/timings_model.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/race.hpp"

namespace warplight::desktop {

/// Gathers the times of each frame, of its repeats and of the CPU's race against it, for the
/// Timings dock and the scoreboard.
class TimingsController : public QObject {
  Q_OBJECT

 public:
  /// Where `gpu` is null, `no_gpu` says why.
  TimingsController(const Evaluator& evaluator, const DeviceInfo* gpu, std::string no_gpu);

  /// Takes a new frame's times, and starts or stops the race.
  void record(const FramePointer& frame);

  TimingsModel& model() { return model_; }
  render::Scoreboard scoreboard() const;
  void set_scoreboard_visible(bool visible);

 Q_SIGNALS:
  void changed();
  void failed(const std::string& message);

 private:
  void show_race(const RaceResult& result);
  /// The last solver race, with the medians of the Timings dock.
  std::optional<SolverRace> solver_race() const;

  const Evaluator& evaluator_;
  std::string no_gpu_;
  TimingsModel model_;
  Race race_;
  RaceResult race_result_;
  bool shows_scoreboard_ = true;
};

}  // namespace warplight::desktop
