#pragma once

#include "compute/engine/alignment.hpp"

namespace warplight::engine {

/// A pipeline and its data.
struct Job {
  Value input;  ///< Empty if the first step makes its own data.
  Pipeline steps;
  std::function<Value(const std::string&)> open;  ///< Reads a file that `in=` or `with=` names.
};

/// One step that ran, or was found in the cache.
struct StepOutcome {
  int step_id = 0;
  Binding binding;
  const Variant* variant = nullptr;
  std::vector<Value> inputs;  ///< Empty, as are the results, once dropped to save memory.
  std::vector<Value> results;
  Value passed;  ///< The result that the next step reads.
  StepReport report;
  std::string key;
};

struct Failure {
  int step_id = 0;  ///< 0 if no one step is at fault.
  std::string message;
  std::exception_ptr exception;
};

struct Outcome {
  Value input;
  Value result;  ///< After a failure, what the last good step passed on.
  std::vector<StepOutcome> steps;
  Report report;
  std::optional<Failure> failure;

  const StepOutcome* find(int step_id) const;
  /// Throws what the failure threw, if there was one.
  void require_success() const;
};

/// Runs pipelines on one device, or on the CPU, and reruns only what a change affects.
/// One thread uses it at a time.
class Runner {
 public:
  struct Policy {
    bool fall_back_to_cpu = true;  ///< For a step that does not fit in GPU memory.
    bool keep_steps = true;        ///< Keeps every step's result, to reuse and to show.
  };

  /// `device` is null for the CPU. Both it and the catalog must outlive the runner.
  Runner(const Catalog& catalog, Device* device, Policy policy)
      : catalog_(catalog), device_(device), policy_(policy), aligner_(catalog) {}

  Device* device() const { return device_; }

  /// Failures are returned with the steps before them. Only Cancelled is thrown.
  Outcome run(const Job& job, const Monitor& monitor = {});

  /// Runs a step of the last outcome again for its times alone, keeping what it prepared.
  StepReport time_again(const StepOutcome& step, const Monitor& monitor);

  /// Brings a value to the host, and adds the copy to the report.
  void download(const Value& value, Report& report);

  /// Forgets every result.
  void clear();

 private:
  class Pass;

  const Catalog& catalog_;
  Device* device_;
  Policy policy_;
  std::vector<StepOutcome> cache_;  // The steps of the last run, and nothing older.
  std::map<int, Prepared> prepared_;
  Aligner aligner_;
};

}  // namespace warplight::engine
