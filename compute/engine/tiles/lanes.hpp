#pragma once

#include <condition_variable>
#include <shared_mutex>

#include "compute/engine/execute/execution.hpp"

namespace warplight::engine {

/// The times of all the tiles that one node has made so far. Any thread may use it.
class TileLedger {
 public:
  explicit TileLedger(StepReport blank) : report_(std::move(blank)) {}

  void add(const StepReport& tile, const std::vector<Timing>& transfers);
  void set_findings(Findings findings);

  StepReport report() const;
  /// The same with the times of the latest tile alone.
  StepReport latest_report() const;
  std::vector<Timing> transfers() const;

 private:
  mutable std::mutex mutex_;
  StepReport report_;
  StepReport latest_;
  std::vector<Timing> transfers_;
};

/// One tile's way from its source through the nodes, on one stream.
class Lane {
 public:
  /// A lane that is alone has all of the GPU's memory, and spills what does not fit in that.
  Lane(Device* device, std::stop_token stop, bool is_alone);

  const Conditions& conditions() const { return conditions_; }
  Device* device() const { return conditions_.device; }
  bool is_alone() const { return is_alone_; }

  /// Enters a run, and the copies since the last one, in a ledger once its times are known.
  void record(const std::shared_ptr<TileLedger>& ledger, Execution run);
  ConstStorage to_host(const Value& value, const std::shared_ptr<TileLedger>& ledger);
  void finish();

 private:
  struct Entry {
    std::shared_ptr<TileLedger> ledger;
    Execution run;
    std::vector<Timing> transfers;
  };

  Conditions conditions_;
  bool is_alone_;
  std::vector<Entry> entries_;
};

/// Works on several tiles at once, each on a stream and a thread of its own. While one is read or
/// copied, the kernels of another run, and a third is written.
class Lanes {
 public:
  /// Works on a tile, and returns what to do with the outcome.
  using Work = std::function<std::function<void()>(int, Lane&)>;

  /// The streams are new ones beside `device`, which is null for the CPU.
  Lanes(const Device* device, bool may_use_cpu);

  /// Whether a tile that finds no room, even by spilling, may take the CPU's variant.
  bool may_use_cpu() const { return may_use_cpu_; }

  /// Calls `work` for each index below `count`, and what it returns in their order, one at a time.
  void run(int count, const Monitor& monitor, const Work& work);

 private:
  std::function<void()> on_free_stream(int index, const Monitor& monitor, const Work& work);
  /// A tile that runs short of memory tries again while the other streams wait.
  std::function<void()> alone_if_need_be(
      Device* device, const std::function<std::function<void()>(bool is_alone)>& attempt);

  bool may_use_cpu_;
  std::vector<std::unique_ptr<Device>> streams_;
  std::shared_mutex memory_;
  std::mutex entrance_;  // Keeps new tiles from passing one that waits to be alone.
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<Device*> idle_;
};

}  // namespace warplight::engine
