#pragma once

#include <QObject>

#include "app/desktop/work/frame.hpp"
#include "compute/engine/worker.hpp"
#include "render/scoreboard.hpp"

namespace warplight::desktop {

/// The CPU's side of a race against one frame.
struct RaceResult {
  std::uint64_t result_id = 0;  ///< Of the GPU's result.
  std::vector<StepReport> steps;
  std::vector<Timing> transfers;  ///< What a job that starts and ends on the host pays besides.
  std::optional<render::Scoreboard::Agreement> agreement;
  std::optional<SolverRace> solver;  ///< If the last step is an iterative one.
  std::string problem;
};

/// Runs a frame's pipeline on all cores, at low priority and with a stream of its own for the
/// transfers, so that the picture never waits for it.
class Race : public QObject {
  Q_OBJECT

 public:
  /// With no ordinal there are no transfers to time, and the CPU only meets itself.
  explicit Race(std::optional<int> ordinal);

  void challenge(const FramePointer& frame);
  void stop();

 Q_SIGNALS:
  /// Up to five times for each frame, so that the figures are medians.
  void measured(const RaceResult& result);

 private:
  void run(const FramePointer& challenger, const std::stop_token& stop);
  std::vector<Timing> time_transfers(const Frame& frame, Value& downloaded,
                                     const std::stop_token& stop);

  std::optional<int> ordinal_;
  std::uint64_t challenged_ = 0;
  std::unique_ptr<Device> device_;
  engine::Executor executor_;
  engine::Worker worker_{engine::Worker::Priority::low};
};

}  // namespace warplight::desktop
