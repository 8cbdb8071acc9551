#pragma once

#include <deque>

#include "compute/engine/execute/executor.hpp"

namespace warplight::engine {

/// A job's kernels as one CUDA graph. Launching it costs the host one call, and leaves the GPU no
/// gaps. It reads its inputs at the addresses that they had, and writes to the same memory each
/// time.
class Replay {
 public:
  /// Whether it is several steps on images, so small that their launches count. A graph keeps every
  /// step's memory.
  static bool suits(const Plan& plan);

  /// Nothing if a step needs the host. The inputs must be on the GPU, and `device` must outlive it.
  static std::optional<Replay> record(const Catalog& catalog, const Job& job, Device& device);

  /// Whether nothing else holds its last result.
  bool is_free() const { return result_.arrays.front().use_count() == holders_; }

  /// Queues it. The outcome has the result and the notes, but no times.
  Outcome run() const;

 private:
  std::shared_ptr<Graph> graph_;
  Storage result_;
  Facts facts_;
  Report report_;
  long holders_ = 0;  // NOLINT(google-runtime-int)
};

/// Replays the jobs that keep coming back to one stream, with their data at the same addresses.
class Replays {
 public:
  /// Nothing if the job has to run in the usual way. `job.plan` must be set, and `inputs` are all
  /// that it reads.
  std::optional<Outcome> run(const Catalog& catalog, const Job& job, std::span<const Value> inputs,
                             Device& device);
  void clear() { jobs_.clear(); }

 private:
  struct Steady {
    std::shared_ptr<const Plan> plan;
    std::vector<const std::byte*> addresses;
    int runs = 0;
    bool needs_host = false;
    std::vector<Replay> replays;
  };

  std::deque<Steady> jobs_;  // The latest first.
};

}  // namespace warplight::engine
