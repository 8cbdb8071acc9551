#include "app/presenter/live_slide.hpp"

#include <omp.h>

#include "compute/core/error.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::presenter {

using Processor = SlideTask::Processor;

TaskThreads::TaskThreads(const session::OpenDevice& device)
    : gpu_(device.gpu ? &device.gpu->info() : nullptr), why_no_gpu_(device.why_no_gpu()) {
  for (Member& member : members_) {
    // Work on the CPU must never keep the screen waiting.
    const bool feeds_the_gpu = gpu_ != nullptr && &member == members_.data();
    member = {gpu_ != nullptr ? cuda::open_gpu(gpu_->ordinal) : nullptr,
              std::make_unique<engine::Worker>(feeds_the_gpu ? engine::Worker::Priority::normal
                                                             : engine::Worker::Priority::low)};
  }
}

void TaskThreads::assign(Processor processor,
                         const std::function<void(Device*, const std::stop_token&)>& work) {
  const Member& member = members_.at(processor == Processor::one_core    ? 2
                                     : processor == Processor::all_cores ? 1
                                                                         : 0);
  member.worker->submit(
      [=, device = member.device.get(),
       threads = threads_in(processor)](const std::stop_token& stop) {
        omp_set_num_threads(threads);
        work(device, stop);
      },
      0);
}

/// What the screen's thread and the tasks' threads share.
class LiveSlide::Stage {
 public:
  explicit Stage(const Slide& slide)
      : input_(slide.input), controls_(arguments_of(slide)), whole_for_(slide.tasks.size(), -1) {
    board_.contents.resize(slide.panes.size());
  }

  void play(const SlideTask& task, std::size_t index, Device* device) {
    int settings = -1;
    SlideContext context(
        device, task.processor == Processor::best || task.processor == Processor::gpu, input_,
        ending.get_token(),
        {[&](int pane, PaneContent content) { show(pane, std::move(content), settings); },
         [this](const std::string& label, Entry entry) { note(label, std::move(entry)); }});
    std::unique_lock lock(mutex_);
    while (!ending.stop_requested()) {
      if (std::exchange(settings, settings_) != settings_) context.set_controls(controls_);
      context.begin_round(seconds());
      const auto next = std::chrono::steady_clock::now() +
                        std::chrono::duration<double, std::milli>(task.rest_ms);
      lock.unlock();
      bool is_whole = true;
      bool has_failed = false;
      try {
        is_whole = task.round(context);
      } catch (const std::exception& error) {
        if (device != nullptr) device->abandon();
        if (ending.stop_requested()) return;
        give_up(task, error.what(), true);
        has_failed = true;
      }
      lock.lock();
      if (!is_whole) continue;
      whole_for_[index] = settings;
      const auto has_moved = [&] { return settings != settings_; };
      changed_.wait_until(lock, ending.get_token(), next, has_moved);
      changed_.wait(lock, ending.get_token(),
                    [&] { return has_moved() || !(paused_at_ || has_failed || context.rests()); });
    }
  }

  /// Tells the reason in the task's panes.
  void give_up(const SlideTask& task, const std::string& reason, bool is_failure) {
    const std::scoped_lock lock(mutex_);
    for (int pane = 0; pane < std::ssize(board_.contents); ++pane) {
      if (task.panes.empty() || std::ranges::count(task.panes, pane) > 0)
        board_.contents[pane] = {.remark = reason};
    }
    if (is_failure) board_.failure = reason;
    ++board_.revision;
  }

  void leave_out(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    whole_for_[index] = std::numeric_limits<int>::max();
  }

  int set_controls(Arguments controls) {
    const std::scoped_lock lock(mutex_);
    controls_ = std::move(controls);
    board_.failure.clear();
    changed_.notify_all();
    return ++settings_;
  }

  void set_paused(bool is_paused) {
    const std::scoped_lock lock(mutex_);
    earlier_seconds_ = seconds();
    watch_ = {};
    paused_at_ = is_paused ? std::optional(earlier_seconds_) : std::nullopt;
    changed_.notify_all();
  }

  Board board() const {
    const std::scoped_lock lock(mutex_);
    Board copy = board_;
    copy.is_whole =
        std::ranges::all_of(whole_for_, [&](int settings) { return settings >= settings_; });
    return copy;
  }

  std::uint64_t revision() const {
    const std::scoped_lock lock(mutex_);
    return board_.revision;
  }

  std::vector<std::pair<std::string, Entry>> entries() const {
    const std::scoped_lock lock(mutex_);
    return entries_;
  }

  std::stop_source ending;

 private:
  double seconds() const {
    return paused_at_.value_or(earlier_seconds_ + watch_.elapsed_ms() / 1000);
  }

  void show(int pane, PaneContent content, int settings) {
    const std::scoped_lock lock(mutex_);
    std::swap(board_.contents.at(pane), content);
    board_.settings_shown = std::max(board_.settings_shown, settings);
    ++board_.revision;
  }

  void note(const std::string& label, Entry entry) {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(entries_, [&](const auto& known) { return known.first == label; });
    (found != entries_.end() ? *found : entries_.emplace_back()) =
        std::pair(label, std::move(entry));
  }

  Value input_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Arguments controls_;
  int settings_ = 0;
  std::vector<int> whole_for_;  // For each task, the settings that its panes are whole for.
  Board board_;
  std::vector<std::pair<std::string, Entry>> entries_;
  Stopwatch watch_;
  double earlier_seconds_ = 0;
  std::optional<double> paused_at_;
};

LiveSlide::LiveSlide(const Slide& slide, TaskThreads& threads)
    : stage_(std::make_shared<Stage>(slide)) {
  for (std::size_t index = 0; index < slide.tasks.size(); ++index) {
    const SlideTask& task = slide.tasks[index];
    if (task.processor == Processor::gpu && threads.gpu() == nullptr) {
      stage_->give_up(task, "This needs a GPU, and " + threads.why_no_gpu() + ".", false);
      stage_->leave_out(index);
      continue;
    }
    threads.assign(task.processor,
                   [stage = stage_, task, index](Device* device, const std::stop_token& stop) {
                     const std::stop_callback pass_on(stop, [&] { stage->ending.request_stop(); });
                     stage->play(task, index, device);
                   });
  }
}

LiveSlide::~LiveSlide() { stage_->ending.request_stop(); }

int LiveSlide::set_controls(Arguments controls) {
  return stage_->set_controls(std::move(controls));
}
void LiveSlide::set_paused(bool is_paused) { stage_->set_paused(is_paused); }
Board LiveSlide::board() const { return stage_->board(); }
std::uint64_t LiveSlide::revision() const { return stage_->revision(); }
std::vector<std::pair<std::string, Entry>> LiveSlide::entries() const { return stage_->entries(); }

}  // namespace warplight::presenter
