#include "compute/engine/measure/sampler.hpp"

#include <condition_variable>
#include <thread>

#include "compute/core/error.hpp"

namespace warplight::engine {
namespace {

struct Processor {
  std::deque<std::thread::id> samplers;  ///< The first owns it, and the others wait in turn.
  std::uint64_t urgent_begun = 0;
  std::uint64_t urgent_ended = 0;
};

struct Processors {
  std::mutex mutex;
  std::condition_variable_any changed;
  std::map<Location, Processor> all;

  Processor& of(const Device* gpu) {
    return all[gpu != nullptr ? gpu->location() : Location::host];
  }

  void change(const Device* gpu, const std::function<void(Processor&)>& edit) {
    const std::scoped_lock lock(mutex);
    edit(of(gpu));
    changed.notify_all();
  }
};

Processors& processors() {
  static Processors shared;
  return shared;
}

/// Returns whether no urgent work overlapped it.
bool run_alone(const Device* gpu, const std::stop_token& stop, const std::function<void()>& run) {
  std::unique_lock lock(processors().mutex);
  Processor& processor = processors().of(gpu);
  // Only the work that has begun by now is waited for, so a long drag cannot starve a sampler.
  const std::uint64_t begun = processor.urgent_begun;
  processor.samplers.push_back(std::this_thread::get_id());
  processors().changed.wait(lock, stop, [&] {
    return processor.samplers.front() == std::this_thread::get_id() &&
           processor.urgent_ended >= begun;
  });
  const std::uint64_t ended = processor.urgent_ended;
  lock.unlock();
  bool was_alone = false;
  const auto release = [&](Processor& owned) {
    std::erase(owned.samplers, std::this_thread::get_id());
    was_alone = owned.urgent_begun == ended;
  };
  try {
    if (stop.stop_requested()) throw Cancelled();
    run();
  } catch (...) {
    processors().change(gpu, release);
    throw;
  }
  processors().change(gpu, release);
  return was_alone;
}

}  // namespace

void repeat(const Device* gpu, const Sampling& sampling, const Monitor& monitor,
            const std::function<void()>& run, const std::function<void()>& keep) {
  constexpr int kMostRetakes = 3;
  for (int i = 0; i < sampling.warm_ups; ++i) run_alone(gpu, monitor.stop, run);
  const Stopwatch watch;
  for (int count = 0; count < sampling.fewest ||
                      (count < sampling.most && watch.elapsed_ms() < sampling.patience_ms);
       ++count) {
    for (int retakes = 0; !run_alone(gpu, monitor.stop, run) && retakes < kMostRetakes;) ++retakes;
    keep();
  }
}

UrgentWork::UrgentWork(const Device* gpu) : gpu_(gpu) {
  processors().change(gpu_, [](Processor& processor) { ++processor.urgent_begun; });
}

UrgentWork::~UrgentWork() {
  processors().change(gpu_, [](Processor& processor) { ++processor.urgent_ended; });
}

}  // namespace warplight::engine
