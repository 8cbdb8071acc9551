#include "app/desktop/window/timings_controller.hpp"

#include "compute/core/parallel/parallel.hpp"

namespace warplight::desktop {

using Group = TimingsModel::Group;

TimingsController::TimingsController(const Evaluator& evaluator, const DeviceInfo* gpu,
                                     std::string no_gpu)
    : evaluator_(evaluator),
      no_gpu_(std::move(no_gpu)),
      model_(gpu),
      race_(gpu != nullptr ? std::optional(gpu->ordinal) : std::nullopt) {
  connect(&race_, &Race::measured, this, &TimingsController::show_race);
  connect(&evaluator, &Evaluator::timed_again, this, [this](const std::vector<StepReport>& steps) {
    if (!steps.empty()) model_.record(Group::pipeline, steps, evaluator_.frame()->order.document);
    Q_EMIT changed();
  });
}

void TimingsController::record(const FramePointer& frame) {
  const Report& report = frame->report;
  model_.record(Group::pipeline, report.steps, frame->order.document);
  model_.record(Group::view, frame->view_steps, frame->order.document);
  if (!report.transfers.empty() || frame->order.mode != Mode::gpu) {
    model_.record_transfers(Group::transfers, frame->order.mode == Mode::gpu
                                                  ? report.transfers
                                                  : std::vector<Timing>{});
  }
  if (frame->order.mode == Mode::race) race_.challenge(frame);
  if (frame->order.mode != Mode::race || frame->failure || report.steps.empty()) {
    race_.stop();
    race_result_ = {};
    model_.clear(Group::race);
    model_.clear(Group::race_transfers);
  }
  Q_EMIT changed();
}

void TimingsController::set_scoreboard_visible(bool visible) {
  shows_scoreboard_ = visible;
  Q_EMIT changed();
}

void TimingsController::show_race(const RaceResult& result) {
  if (evaluator_.frame()->order.mode != Mode::race) return;
  if (!result.problem.empty()) {
    Q_EMIT failed("The race stopped: " + result.problem);
    return;
  }
  race_result_ = result;
  model_.record(Group::race, result.steps, evaluator_.frame()->order.document);
  model_.record_transfers(Group::race_transfers, result.transfers);
  Q_EMIT changed();
}

std::optional<SolverRace> TimingsController::solver_race() const {
  std::optional<SolverRace> race = race_result_.solver;
  if (!race || race_result_.result_id != evaluator_.frame()->result.id()) return race;
  const auto take_medians = [&](SolveTimes& side, Group group) {
    const auto median_ms = [&](bool of_iterations) {
      return model_.total_ms([&](const TimingsModel::Row& row) {
        return row.group == group && row.step_id == race_result_.steps.back().step_id &&
               (row.last.name == SolveTimes::kIterationsRow) == of_iterations;
      });
    };
    side.set_up_ms = median_ms(false).value_or(side.set_up_ms);
    side.iterations_ms = median_ms(true).value_or(side.iterations_ms);
  };
  take_medians(race->gpu, Group::pipeline);
  take_medians(race->cpu, Group::race);
  return race;
}

render::Scoreboard TimingsController::scoreboard() const {
  const Frame& frame = *evaluator_.frame();
  const auto total_of = [&](Group group) {
    return model_.total_ms([&](const TimingsModel::Row& row) { return row.group == group; });
  };
  const bool on_gpu = std::ranges::any_of(frame.report.steps, &StepReport::on_gpu);
  const bool mixed = on_gpu && !std::ranges::all_of(frame.report.steps, &StepReport::on_gpu);
  const bool race = frame.order.mode == Mode::race && on_gpu && !frame.failure;
  return {.is_visible = shows_scoreboard_ && !frame.report.steps.empty(),
          .is_race = race,
          .race_is_behind =
              race && race_result_.result_id != frame.result.id() && !frame.order.is_playing,
          .gpu_ms = on_gpu ? total_of(Group::pipeline) : std::nullopt,
          .transfer_ms = total_of(Group::race_transfers),
          .cpu_ms = race     ? total_of(Group::race)
                    : on_gpu ? std::nullopt
                             : total_of(Group::pipeline),
          .cpu_threads = thread_count(),
          .agreement = race_result_.agreement,
          .solver = race ? solver_race() : std::nullopt,
          .remark = mixed ? "This includes steps that ran on the CPU." : no_gpu_,
          .placeholder =
              frame.number == 0 ? "Loading…"
              : frame.clip
                  ? "There is no picture. K tries again."
                  : "Open a file with Ctrl+O, drop one here, or pick a sample from the Demo menu."};
}

}  // namespace warplight::desktop
