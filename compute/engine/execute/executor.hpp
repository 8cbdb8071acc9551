#pragma once

#include "compute/engine/execute/execution.hpp"
#include "compute/engine/execute/outcome.hpp"

namespace warplight::engine {

class Lanes;

/// A pipeline and its data.
struct Job {
  Value input;  ///< Empty if the first step makes its own data.
  Pipeline steps;
  std::function<Value(const std::string&)> open;  ///< Reads a file that a step's port names.
  std::vector<int> shown_steps;                   ///< The ids of those that must not be fused away.
  /// Null, or the first plan of a run of these steps, on data with the same descriptions.
  std::shared_ptr<const Plan> plan;
  /// If set, only this frame of a clip is worked out. It counts from the start of the source.
  std::optional<int> frame;
};

/// Runs plans on one device, or on the CPU, and reruns only what a change affects. It queues all of
/// a plan before it waits. One thread uses it at a time.
class Executor {
 public:
  struct Policy {
    bool fall_back_to_cpu = true;  ///< For a step that does not fit in GPU memory, even in tiles.
    bool keep_steps = true;        ///< Keeps every step's result, to reuse and to show.
    bool fuse = true;
    bool cold = false;  ///< Flushes the GPU's L2 cache before a run's first kernel.
    bool waits = true;  ///< Otherwise a GPU may still be at work after a run, and gives no times.
  };

  /// `device` is null for the CPU. Both it and the catalog must outlive the executor.
  Executor(const Catalog& catalog, Device* device, Policy policy)
      : catalog_(catalog), device_(device), policy_(policy) {}

  Device* device() const { return device_; }

  /// What `run` would start with.
  std::shared_ptr<const Plan> plan(const Job& job) const;

  /// Failures are returned with the steps before them. Only Cancelled is thrown.
  Outcome run(const Job& job, const Monitor& monitor = {});

  /// Runs the steps of the last outcome again for their times alone, keeping what they prepared.
  /// Gives nothing if their values were dropped, or are in tiles.
  std::vector<StepReport> time_again(std::span<const StepOutcome> steps, const Monitor& monitor);

  /// One frame of a clip, counted as a job's is, and left on the GPU if it is made there. Any other
  /// value is returned as it is.
  Value frame_of(const Value& value, int frame, const Monitor& monitor);

  /// Brings a value to the host, unless it is a clip or too large, and adds the copy to the report.
  /// Throws Error for a clip that has no end.
  void download(const Value& value, Report& report, const Monitor& monitor = {});

  /// Forgets every result.
  void clear();

 private:
  class Run;

  struct Entry {
    std::string key;  ///< The node's, and its inputs' ids.
    std::shared_ptr<const Node> node;
    std::vector<Value> inputs;
    Execution execution;
  };

  /// It is the same value from run to run, so an edit reruns only what follows it.
  Value at_time(const Value& series, int time, const Monitor& monitor);

  const Catalog& catalog_;
  Device* device_;
  Policy policy_;
  std::vector<Entry> cache_;  // The nodes of the last run, and nothing older.
  std::map<int, Prepared> prepared_;
  std::map<std::uint64_t, std::pair<int, Value>> frames_;  // The latest of each series, by its id.
  std::shared_ptr<Lanes> lanes_;                           // Opened for the first node in tiles.
};

}  // namespace warplight::engine
