#include "app/desktop/work/race.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/engine/measure/agreement.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/engine/measure/sampler.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
Race::Race(std::optional<int> ordinal)
    : ordinal_(ordinal), executor_(ops::catalog(), nullptr, {}) {}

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
    worker_.submit([this](const std::stop_token&) { executor_.clear(); }, 0);
}

std::vector<Timing> Race::time_transfers(const Frame& frame, Value& downloaded,
                                         const std::stop_token& stop) {
  downloaded = frame.result;
  if (!ordinal_) return {};
  if (!device_) device_ = cuda::open_gpu(*ordinal_);
  // A video's frame may have been decoded on the GPU, and bringing it here is no part of the job.
  const ConstStorage input_on_host =
      frame.input_frame ? frame.input_frame.fetch(Location::host, device_.get()) : ConstStorage();
  device_->take_transfers();
  const auto copy_all = [&] {
    if (frame.input_frame && frame.input_frame.is_at(device_->location()))
      device_->transfer(input_on_host);
    for (const auto& [path, value] : frame.other_files) {
      if (!value.source()) device_->transfer(value.host());
    }
    const ConstStorage result = frame.result.nearest();
    if (result.location() != Location::host)
      downloaded = Value(device_->transfer(result), frame.result.facts());
    return device_->take_transfers();
  };
  return engine::sample(device_.get(), engine::kOneSample, {.stop = stop}, copy_all).front();
}

void Race::run(const FramePointer& challenger, const std::stop_token& stop) {
  const Frame& frame = *challenger;
  if (frame.result.source() || (frame.input_frame && frame.input_frame.source()))
    throw Error("this data is worked on in tiles, as they are needed; race a part of it");
  engine::Outcome outcome;
  RaceResult result{.result_id = frame.result.id()};
  const auto run_on_cpu = [&] {
    if (outcome.result) {
      const std::vector<StepReport> again = executor_.time_again(outcome.steps, {.stop = stop});
      if (!again.empty()) result.steps = again;
      return;
    }
    outcome = executor_.run(job_of(challenger), {.stop = stop});
    outcome.require_success();
    result.steps = outcome.report.steps;
  };
  const auto report = [&] {
    Value downloaded;
    result.transfers = time_transfers(frame, downloaded, stop);
    if (!result.agreement) {
      const auto [difference, holds, score_gap] =
          engine::agreement_of(downloaded, frame.report.steps, outcome);
      result.agreement = {difference.largest, difference.share(), holds, score_gap};
      if (device_)
        result.solver = engine::race_solver(outcome.steps.back(), frame.report.steps.back(),
                                            result.steps.back(), *device_);
    }
    QMetaObject::invokeMethod(this, [this, result] { Q_EMIT measured(result); });
  };
  engine::repeat(nullptr, {.warm_ups = 0, .fewest = 1, .most = 5, .patience_ms = 1500},
                 {.stop = stop}, run_on_cpu, report);
}

}  // namespace warplight::desktop
