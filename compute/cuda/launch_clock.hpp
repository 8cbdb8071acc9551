#pragma once

#include "compute/core/report.hpp"
#include "compute/cuda/queue.hpp"
#include "compute/cuda/status.hpp"

namespace warplight::cuda {

/// Times the work of one stream, with a pair of events around each launch.
///
/// Events hold host memory in the driver, and training can launch millions of kernels. So once all
/// its events are in use, the clock stops, sums their times by name, and uses them again.
class LaunchClock {
 public:
  explicit LaunchClock(cudaStream_t stream) : stream_(stream) {}

  /// These nest, and only the outermost pair makes a row.
  void begin(const Label& label);
  void end();
  void untimed(const std::function<void()>& work);

  /// Names a kernel of the row that has begun.
  void add_symbol(const std::string& symbol);

  /// Waits for the stream, and gives the rows since the last time.
  std::vector<Timing> finish();
  void forget() noexcept;

 private:
  struct Span {
    Event start;
    Event stop;
    Timing timing;
  };

  static constexpr std::size_t kMostSpans = 1024;

  /// Waits for the stream, and adds the spans in use to `rows_`.
  void read_spans();
  void make_room();
  /// On the step's clock.
  double time_of(const Event& event) const;

  cudaStream_t stream_;
  std::vector<Span> spans_;  // Kept for their events; only the first `count_` are in use.
  std::size_t count_ = 0;
  int depth_ = 0;
  std::vector<Timing> rows_;
  double first_start_ms_ = 0;  // When the first span in use began.
};

}  // namespace warplight::cuda
