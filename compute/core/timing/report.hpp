#pragma once

#include <chrono>
#include <deque>
#include <string>
#include <vector>

#include "compute/core/timing/cost.hpp"

namespace warplight {

enum class Activity : std::uint8_t { kernel, transfer, cpu };

/// One measured kernel, transfer or stretch of CPU work.
struct Timing {
  std::string name;
  Activity activity = Activity::kernel;
  double ms = 0;
  Cost cost;
  double start_ms = 0;  ///< For kernels: since the first kernel of the step began.
  /// The mangled names of our own kernels that ran in it, by which their source is found.
  std::vector<std::string> symbols;
  int stream = 0;  ///< From 1, in a step that works on several streams of its own.

  double end_ms() const { return start_ms + ms; }
  double gigabytes_per_second() const { return ms > 0 ? cost.bytes / ms * 1e-6 : 0; }
  double gigaflops() const { return ms > 0 ? cost.flops / ms * 1e-6 : 0; }
};

/// Adds timings that count from the end of those before them.
void append(std::vector<Timing>& timings, const std::vector<Timing>& later);

/// One row for each name, in the order of their first starts. Any time between the rows goes in a
/// last one, called kWaitingRow.
std::vector<Timing> merged(const std::vector<Timing>& timings);
inline constexpr const char* kWaitingRow = "waiting for the host";

/// A named number that a step reports beside its result, such as a residual.
struct Figure {
  std::string name;
  double value = 0;
};

/// A number for each iteration of a step.
struct Series {
  std::string name;
  std::vector<double> values;
};

/// Long text that a step leaves, such as the PTX of a user's kernel, or what it printed.
struct Listing {
  std::string name;
  std::string text;
};

/// What a step has to say about its run.
struct Findings {
  std::vector<std::string> notes;  ///< For the user: a fallback to the CPU, for instance.
  std::vector<Figure> figures;
  std::vector<Series> series;
  std::vector<Listing> listings;

  /// Empty if there is none of that name.
  std::string listing(std::string_view name) const;
};

struct StepReport {
  int step_id = 0;
  std::string operation;
  std::string variant;
  std::string signature;  ///< Equal for two runs exactly when their times can be compared.
  bool on_gpu = false;
  bool cached = false;  ///< The result was reused; the timings are from the run that made it.
  /// The id of the later step whose kernel did this one's work too, and has its time; or 0.
  int fused_into = 0;
  Cost cost;
  std::vector<Timing> kernels;
  Findings findings;

  /// The time of its kernels together. Where streams overlap, that time counts once.
  double ms() const;
};

/// What one run of a pipeline did.
struct Report {
  std::vector<StepReport> steps;
  std::vector<Timing> transfers;
  /// Of the steps that really ran, from the start of the first kernel to the end of the last.
  double total_ms = 0;

  double steps_ms() const;
  double transfers_ms() const;
};

/// The middle and the extremes of repeated measurements.
struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
  double p99 = 0;
  int count = 0;
};

Spread spread_of(std::vector<double> samples);

/// The latest times of something that is run again and again.
class RollingMedian {
 public:
  explicit RollingMedian(std::size_t capacity) : capacity_(capacity) {}

  /// Only the times since `signature` last changed count, though the others stay in the history.
  void add(double ms, const std::string& signature = {});

  Spread spread() const { return spread_of({history_.end() - counted_, history_.end()}); }
  const std::string& signature() const { return signature_; }
  const std::deque<double>& history() const { return history_; }
  /// How many at the end of the history count.
  int counted() const { return counted_; }

 private:
  std::size_t capacity_;
  std::deque<double> history_;
  std::string signature_;
  int counted_ = 0;
};

class Stopwatch {
 public:
  double elapsed_ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace warplight
