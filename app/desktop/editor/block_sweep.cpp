#include "app/desktop/editor/block_sweep.hpp"

#include "app/desktop/editor/edit_times.hpp"
#include "app/session/code.hpp"
#include "compute/core/error.hpp"
#include "compute/engine/measure/sampler.hpp"
#include "compute/ops/operations.hpp"
#include "compute/user/program.hpp"

namespace warplight::desktop {
namespace {

using user::Block;

constexpr const char* kWaiting = "Waiting…";

std::string name_of(Block block) { return fmt::format("{}×{}", block.x, block.y); }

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
  thread_.stop();
  set_bars({});
}

void BlockSweep::add(const Bar& bar) {
  std::vector<Bar> all = bars();
  *std::ranges::find(all, std::string(kWaiting), &Bar::remark) = bar;
  set_bars(std::move(all));
}

void BlockSweep::start(const FramePointer& frame, int step_id, const DeviceInfo& gpu) {
  const engine::Job job = job_of(frame, step_id);
  std::vector<Bar> waiting;
  for (const Block block : blocks_for(job.steps.back()))
    waiting.push_back({.name = name_of(block), .remark = kWaiting});
  set_bars(std::move(waiting));
  thread_.start(
      &gpu,
      [this, job](Device* device, const std::stop_token& stop,
                  const MeasurementThread::Post& post) {
        sweep(job, *device, stop, [&](const Bar& bar) { post([=, this] { add(bar); }); });
      },
      [this](const std::string& problem) {
        if (problem.empty()) return;
        std::vector<Bar> done = bars();
        std::erase_if(done, [](const Bar& bar) { return bar.remark == kWaiting; });
        done.push_back({.name = "Stopped", .remark = problem});
        set_bars(std::move(done));
      });
}

void BlockSweep::sweep(engine::Job job, Device& device, const std::stop_token& stop,
                       const std::function<void(const Bar&)>& report) {
  constexpr engine::Sampling kSampling = {
      .warm_ups = 0, .fewest = 1, .most = 7, .patience_ms = 500};
  const int step_id = job.steps.back().id;
  engine::Executor executor(ops::catalog(), &device, {.fall_back_to_cpu = false});
  job.steps.back().variant = "nvrtc";
  for (const Block block : blocks_for(job.steps.back())) {
    set_block(job.steps.back(), block);
    const engine::Outcome outcome = executor.run(job, {.stop = stop});
    Bar bar{.name = name_of(block)};
    if (outcome.failure) {
      const std::vector<user::Diagnostic> mistakes = user::diagnostics_in(outcome.failure->message);
      bar.remark = mistakes.empty() ? outcome.failure->message : mistakes[0].message;
    } else {
      const auto own_time = [&] {
        return own_ms(executor.time_again({&outcome.steps.back(), 1}, {.stop = stop}).at(0));
      };
      bar.ms = spread_of(engine::sample(&device, kSampling, {.stop = stop}, own_time)).median;
      bar.remark = "Double-click or Enter takes it.";
      bar.apply = [=, this] {
        workspace_.edit_step(step_id, "Change the block",
                             [&](Step& step) { set_block(step, block); });
      };
    }
    report(bar);
  }
}

}  // namespace warplight::desktop
