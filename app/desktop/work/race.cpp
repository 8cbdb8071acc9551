#include "app/desktop/work/race.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/devices.hpp"
#include "compute/engine/agreement.hpp"
#include "compute/engine/solver_race.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
Race::Race(std::optional<int> ordinal) : ordinal_(ordinal), runner_(ops::catalog(), nullptr, {}) {}

void Race::challenge(const FramePointer& frame) {
  if (frame->failure || frame->report.steps.empty()) return stop();
  if (std::exchange(challenged_, frame->result.id()) == frame->result.id()) return;
  // Under a drag, a run is let finish, or a slow CPU would never show a time.
  constexpr double kGraceMs = 2000;
  worker_.submit(
      [this, frame](const std::stop_token& stop) {
        try {
          run(frame, stop);
        } catch (const Cancelled&) {
          throw;
        } catch (const std::exception& error) {
          const RaceResult failed{.result_id = frame->result.id(), .problem = error.what()};
          QMetaObject::invokeMethod(this, [this, failed] { Q_EMIT measured(failed); });
        }
      },
      kGraceMs);
}

void Race::stop() {
  if (std::exchange(challenged_, 0) != 0)
    worker_.submit([this](const std::stop_token&) { runner_.clear(); }, 0);
}

std::vector<Timing> Race::time_transfers(const Frame& frame, Value& downloaded) {
  downloaded = frame.result;
  if (!ordinal_) return {};
  if (!device_) device_ = cuda::open_gpu(*ordinal_);
  if (frame.input.value && frame.input.value.is_at(device_->location()))
    device_->transfer(frame.input.value.host());
  for (const auto& [path, value] : frame.other_files) device_->transfer(value.host());
  const ConstStorage result = frame.result.nearest();
  if (result.location() != Location::host)
    downloaded = Value(device_->transfer(result), frame.result.facts());
  return device_->take_transfers();
}

void Race::run(const FramePointer& challenger, const std::stop_token& stop) {
  const Frame& frame = *challenger;
  constexpr int kRounds = 5;
  constexpr double kPatienceMs = 1500;
  const Stopwatch watch;
  const engine::Outcome outcome = runner_.run(job_of(challenger), {.stop = stop});
  outcome.require_success();

  RaceResult result{.result_id = frame.result.id(), .steps = outcome.report.steps};
  for (int round = 0; round < kRounds && (round == 0 || watch.elapsed_ms() < kPatienceMs);
       ++round) {
    if (stop.stop_requested()) throw Cancelled();
    for (std::size_t i = 0; round > 0 && i < outcome.steps.size(); ++i) {
      result.steps[i] = runner_.time_again(outcome.steps[i], {.stop = stop});
    }
    Value downloaded;
    result.transfers = time_transfers(frame, downloaded);
    if (round == 0) {
      const auto [difference, holds, score_gap] =
          engine::agreement_of(downloaded, frame.report.steps, outcome);
      result.agreement = {difference.largest, difference.share(), holds, score_gap};
    }
    if (round == 0 && device_) {
      result.solver = engine::race_solver(outcome.steps.back(), frame.report.steps.back(),
                                          result.steps.back(), *device_);
    }
    QMetaObject::invokeMethod(this, [this, result] { Q_EMIT measured(result); });
  }
}

}  // namespace warplight::desktop
