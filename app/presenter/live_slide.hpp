#pragma once

#include "app/presenter/slide_context.hpp"
#include "app/session/device_choice.hpp"
#include "compute/engine/worker.hpp"

namespace warplight::presenter {

/// The threads and streams on which tasks run. They outlast the slides, so libraries stay warm.
class TaskThreads {
 public:
  explicit TaskThreads(const session::OpenDevice& device);

  /// Null if there is none.
  const DeviceInfo* gpu() const { return gpu_; }
  const std::string& why_no_gpu() const { return why_no_gpu_; }

  /// Stops what runs in that place, and then runs `work` there.
  void assign(SlideTask::Processor processor,
              const std::function<void(Device*, const std::stop_token&)>& work);

 private:
  struct Member {
    std::unique_ptr<Device> device;
    std::unique_ptr<engine::Worker> worker;
  };

  const DeviceInfo* gpu_;
  std::string why_no_gpu_;
  std::array<Member, 3> members_;
};

/// What a slide's tasks have made so far.
struct Board {
  std::uint64_t revision = 0;  ///< Rises with every change of the contents.
  std::vector<PaneContent> contents;
  int settings_shown = -1;  ///< The newest settings that any content was made with.
  bool is_whole = false;    ///< Every task has filled its panes for the latest settings, or failed.
  std::string failure;
};

/// One slide, live. Its tasks run until this is destroyed, which waits for none of them.
class LiveSlide {
 public:
  LiveSlide(const Slide& slide, TaskThreads& threads);
  ~LiveSlide();
  LiveSlide(const LiveSlide&) = delete;
  LiveSlide& operator=(const LiveSlide&) = delete;

  /// Returns the number of these settings, which rises.
  int set_controls(Arguments controls);
  void set_paused(bool is_paused);

  Board board() const;
  std::uint64_t revision() const;
  /// Every step that was timed, under its label.
  std::vector<std::pair<std::string, Entry>> entries() const;

 private:
  class Stage;
  std::shared_ptr<Stage> stage_;
};

}  // namespace warplight::presenter
