#include "app/desktop/editor/block_sweep.hpp"

#include "app/desktop/editor/edit_times.hpp"
#include "app/session/code.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/devices.hpp"
#include "compute/ops/operations.hpp"
#include "compute/user/program.hpp"

namespace warplight::desktop {
namespace {

using user::Block;

std::vector<Block> blocks_for(const Step& step) {
  if (user::read_source(session::code_of(step)).block.y == 1)
    return {{32, 1}, {64, 1}, {128, 1}, {256, 1}, {512, 1}, {1024, 1}};
  return {{4, 4},  {8, 8},   {16, 8},  {16, 16}, {32, 2}, {32, 4},
          {32, 8}, {32, 16}, {32, 32}, {64, 4},  {256, 1}};
}

void set_block(Step& step, Block block) {
  step.settings["block_x"] = std::to_string(block.x);
  step.settings["block_y"] = std::to_string(block.y);
}

}  // namespace

BlockSweep::BlockSweep(Workspace& workspace)
    : TimeBars(
          "Sweep blocks times the code with blocks of many sizes. Double-click one to take it."),
      workspace_(workspace) {
  setObjectName("blocks");
}

void BlockSweep::stop() {
  ++number_;
  is_running_ = false;
  worker_.cancel();
  set_bars({});
}

void BlockSweep::start(const FramePointer& frame, int step_id, int gpu_ordinal) {
  stop();
  is_running_ = true;
  const auto on_ui_thread = [this, number = number_](const std::function<void()>& change) {
    QMetaObject::invokeMethod(this, [=, this] {
      if (number == number_) change();
    });
  };
  const auto add = [=, this](const Bar& bar) {
    on_ui_thread([=, this] {
      std::vector<Bar> all = bars();
      all.push_back(bar);
      set_bars(std::move(all));
    });
  };
  worker_.submit(
      [=, this](const std::stop_token& stop) {
        try {
          sweep(*frame, step_id, gpu_ordinal, stop, add);
        } catch (const std::exception& error) {
          add({.name = "Stopped", .remark = error.what()});
        }
        on_ui_thread([this] { is_running_ = false; });
      },
      0);
}

void BlockSweep::sweep(const Frame& frame, int step_id, int gpu_ordinal,
                       const std::stop_token& stop, const std::function<void(const Bar&)>& add) {
  constexpr std::size_t kRuns = 7;
  constexpr double kPatienceMs = 500;
  const std::unique_ptr<Device> device = cuda::open_gpu(gpu_ordinal);
  engine::Runner runner(ops::catalog(), device.get(), {.fall_back_to_cpu = false});
  engine::Job job{frame.input.value, frame.order.document.steps,
                  [&](const std::string& path) { return frame.other_files.at(path); }};
  job.steps.resize(frame.order.document.position_of(step_id) + 1);
  job.steps.back().variant = "nvrtc";
  for (const Block block : blocks_for(job.steps.back())) {
    set_block(job.steps.back(), block);
    const engine::Outcome outcome = runner.run(job, {.stop = stop});
    Bar bar{.name = fmt::format("{}×{}", block.x, block.y)};
    if (outcome.failure) {
      const std::vector<user::Diagnostic> mistakes = user::diagnostics_in(outcome.failure->message);
      bar.remark = mistakes.empty() ? outcome.failure->message : mistakes[0].message;
    } else {
      std::vector<double> samples;
      for (const Stopwatch watch;
           samples.empty() || (samples.size() < kRuns && watch.elapsed_ms() < kPatienceMs);) {
        samples.push_back(own_ms(runner.time_again(outcome.steps.back(), {.stop = stop})));
      }
      bar.ms = spread_of(std::move(samples)).median;
      bar.remark = "Double-click to take it.";
      bar.apply = [=, this] {
        workspace_.edit_step(step_id, "Change the block",
                             [&](Step& step) { set_block(step, block); });
      };
    }
    add(bar);
  }
}

}  // namespace warplight::desktop
