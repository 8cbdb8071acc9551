#include "compute/engine/tiles/lanes.hpp"

#include <algorithm>
#include <thread>

#include "compute/core/error.hpp"
#include "compute/engine/plan/plan.hpp"

namespace warplight::engine {
namespace {

/// One row for each name. The time between two tiles' rows is no part of either.
void add_rows(std::vector<Timing>& rows, const std::vector<Timing>& more) {
  append(rows, more);
  rows = merged(rows);
  std::erase_if(rows, [](const Timing& row) { return row.name == kWaitingRow; });
}

}  // namespace

void TileLedger::add(const StepReport& tile, const std::vector<Timing>& transfers) {
  const std::scoped_lock lock(mutex_);
  add_rows(report_.kernels, tile.kernels);
  add_rows(transfers_, transfers);
  if (!tile.kernels.empty() && !tile.operation.empty()) latest_ = tile;
  report_.cost.bytes += tile.cost.bytes;
  report_.cost.flops += tile.cost.flops;
  for (const std::string& note : tile.findings.notes) {
    if (std::ranges::count(report_.findings.notes, note) == 0)
      report_.findings.notes.push_back(note);
  }
}

void TileLedger::set_findings(Findings findings) {
  const std::scoped_lock lock(mutex_);
  report_.findings.figures = std::move(findings.figures);
}

StepReport TileLedger::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

StepReport TileLedger::latest_report() const {
  const std::scoped_lock lock(mutex_);
  StepReport report = report_;
  report.kernels = latest_.kernels;
  report.cost = latest_.cost;
  return report;
}

std::vector<Timing> TileLedger::transfers() const {
  const std::scoped_lock lock(mutex_);
  return transfers_;
}

Lane::Lane(Device* device, std::stop_token stop, bool is_alone)
    : conditions_{.device = device, .monitor = {std::move(stop)}}, is_alone_(is_alone) {
  if (device == nullptr) return;
  device->allow_spilling(is_alone);
  device->take_spills();
}

void Lane::record(const std::shared_ptr<TileLedger>& ledger, Execution run) {
  if (device() != nullptr && device()->take_spills()) {
    run.report.findings.notes.emplace_back(
        "it needs more at once than fits on the GPU, so its kernels reached the rest in host "
        "memory, which is slower");
  }
  run.results.clear();
  entries_.push_back({ledger, std::move(run),
                      device() != nullptr ? device()->take_transfers() : std::vector<Timing>{}});
}

ConstStorage Lane::to_host(const Value& value, const std::shared_ptr<TileLedger>& ledger) {
  ConstStorage data = value.fetch(Location::host, device());
  record(ledger, {});
  return data;
}

void Lane::finish() {
  wait_for(device());
  for (Entry& entry : std::exchange(entries_, {})) {
    entry.run.collect();
    entry.ledger->add(entry.run.report, entry.transfers);
  }
}

Lanes::Lanes(const Device* device, bool may_use_cpu) : may_use_cpu_(may_use_cpu) {
  // A CPU variant has all the cores by itself.
  if (device == nullptr) idle_ = {nullptr};
  for (int i = 0; device != nullptr && i < Room::kStreams; ++i)
    idle_.push_back(streams_.emplace_back(device->another_stream()).get());
}

std::function<void()> Lanes::alone_if_need_be(
    Device* device, const std::function<std::function<void()>(bool)>& attempt) {
  if (device == nullptr) return attempt(true);
  try {
    std::unique_lock entrance(entrance_);
    const std::shared_lock beside_others(memory_);
    entrance.unlock();
    return attempt(false);
  } catch (const OutOfMemory&) {
    device->abandon();
  }
  const std::scoped_lock entrance(entrance_);
  const std::scoped_lock alone(memory_);
  return attempt(true);
}

std::function<void()> Lanes::on_free_stream(int index, const Monitor& monitor, const Work& work) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return !idle_.empty(); });
  Device* device = idle_.back();
  idle_.pop_back();
  lock.unlock();
  const auto give_back = [&] {
    lock.lock();
    idle_.push_back(device);
    freed_.notify_one();
  };
  try {
    std::function<void()> then = alone_if_need_be(device, [&](bool is_alone) {
      Lane lane(device, monitor.stop, is_alone);
      std::function<void()> found = work(index, lane);
      lane.finish();
      return found;
    });
    give_back();
    return then;
  } catch (...) {
    if (device != nullptr) device->abandon();
    give_back();
    throw;
  }
}

void Lanes::run(int count, const Monitor& monitor, const Work& work) {
  std::mutex mutex;
  std::condition_variable turned;
  int next = 0;
  int turn = 0;
  std::exception_ptr failure;
  const auto serve = [&] {
    std::unique_lock lock(mutex);
    try {
      while (next < count && !failure) {
        const int index = next++;
        lock.unlock();
        const std::function<void()> then = on_free_stream(index, monitor, work);
        lock.lock();
        turned.wait(lock, [&] { return turn == index || failure; });
        if (failure) return;
        lock.unlock();
        then();
        monitor.report((index + 1.0) / count);
        lock.lock();
        ++turn;
        turned.notify_all();
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!failure) failure = std::current_exception();
      turned.notify_all();
    }
  };
  std::vector<std::jthread> others;
  const auto wanted =
      std::min<std::ptrdiff_t>(count - 1, std::max<std::ptrdiff_t>(std::ssize(streams_), 1));
  while (std::ssize(others) < wanted) others.emplace_back(serve);
  serve();
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warplight::engine
