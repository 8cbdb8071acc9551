#pragma once

#include "compute/core/timing/pending_rows.hpp"
#include "compute/cuda/stream/queue.hpp"
#include "compute/cuda/stream/status.hpp"

namespace warplight::cuda {

/// Times the work of one stream, with a pair of events around each launch.
///
/// Events hold host memory in the driver, and training can launch millions of kernels. So once all
/// its events are in use, the clock stops, sums their times by name, and uses them again.
class LaunchClock {
 public:
  /// One that does not run costs nothing, and its laps have no rows.
  LaunchClock(cudaStream_t stream, bool runs) : stream_(stream), runs_(runs) {}

  /// These nest, and only the outermost pair makes a row.
  void begin(const Label& label);
  void end();
  void untimed(const std::function<void()>& work);

  /// Leaves the time for which the GPU waits for `work` out of the row that has begun, if any has.
  void paused(const std::function<void()>& work);

  /// Names a kernel of the row that has begun.
  void add_symbol(const std::string& symbol);

  // As those of Device.
  Lap end_lap();
  double finish();
  void abandon() noexcept;

 private:
  struct Span {
    Event start;
    Event stop;
    Timing timing;
    std::vector<std::pair<Event, Event>> pauses = {};
  };

  struct OpenLap {
    std::shared_ptr<std::vector<Timing>> rows = std::make_shared<std::vector<Timing>>();
    std::size_t spans = 0;  ///< How many of those in use are its own.
    double start_ms = -1;   ///< On the clock; negative until its first span has been read.
  };

  static constexpr std::size_t kMostSpans = 1024;

  /// Waits for the stream, and adds the spans in use to their laps.
  void read_spans();
  void make_room();
  void reset() noexcept;
  /// Since the first launch after the last wait.
  double time_of(const Event& event) const;

  cudaStream_t stream_;
  bool runs_;
  std::vector<Span> spans_;  // Kept for their events; only the first `count_` are in use.
  std::size_t count_ = 0;
  int depth_ = 0;
  bool is_in_span_ = false;
  std::vector<OpenLap> laps_{1};  // The last one has not ended.
  double first_start_ms_ = 0;     // When the first span in use began.
  double last_stop_ms_ = 0;
};

}  // namespace warplight::cuda
