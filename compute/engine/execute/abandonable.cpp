#include "compute/engine/execute/abandonable.hpp"

#include <condition_variable>
#include <thread>

#include <omp.h>

#include "compute/core/error.hpp"
#include "compute/core/parallel/parallel.hpp"

namespace warplight::engine {
namespace {

/// Each takes all cores and its own copy of the data, so a drag must not pile them up.
constexpr int kMostAbandoned = 2;

struct Calls {
  std::mutex mutex;
  std::condition_variable_any changed;
  int abandoned = 0;
};

Calls& calls() {
  static auto* const all = new Calls;  // Threads may outlast main.
  return *all;
}

}  // namespace

struct AbandonableCall::Shared {
  Monitor monitor;
  Prepared prepared;
  bool is_abandoned = false;
  bool has_ended = false;
  Call::Finished finished{};
  std::exception_ptr failure;
};

AbandonableCall::AbandonableCall(Call::Context& context)
    : shared_(std::make_shared<Shared>()), prepared_(context.prepared) {
  shared_->monitor = context.monitor;
  if (prepared_ != nullptr) {
    shared_->prepared = *prepared_;
    context.prepared = &shared_->prepared;
  }
  const auto until_abandoned = [this]<class Argument>(std::function<void(Argument)>& report) {
    if (!report) return;
    report = [shared = shared_, original = report](Argument argument) {
      const std::scoped_lock lock(calls().mutex);
      if (!shared->is_abandoned) original(argument);
    };
  };
  until_abandoned(context.monitor.progress);
  until_abandoned(context.monitor.plot);
}

Call::Finished AbandonableCall::run(Call call, const std::function<void(Call&)>& variant,
                                    const std::string& name) {
  const std::stop_token& stop = shared_->monitor.stop;
  std::unique_lock lock(calls().mutex);
  if (!calls().changed.wait(lock, stop, [] { return calls().abandoned < kMostAbandoned; }))
    throw Cancelled();
  std::thread([shared = shared_, own = std::optional(std::move(call)), variant, name,
               threads = thread_count()]() mutable {
    omp_set_num_threads(threads);
    try {
      // This starts the new thread's team before the clock does.
      for_each_band(thread_count(), 1e6, [](int, int) {});
      shared->finished = std::move(*own).run(variant, name);
    } catch (...) {
      shared->failure = std::current_exception();
    }
    own.reset();
    const std::scoped_lock ending(calls().mutex);
    shared->has_ended = true;
    if (shared->is_abandoned) {
      shared->finished = {};
      shared->prepared = {};
      --calls().abandoned;
    }
    calls().changed.notify_all();
  }).detach();
  if (!calls().changed.wait(lock, stop, [&] { return shared_->has_ended; })) {
    shared_->is_abandoned = true;
    ++calls().abandoned;
    throw Cancelled();
  }
  if (shared_->failure) std::rethrow_exception(std::exchange(shared_->failure, nullptr));
  if (prepared_ != nullptr) *prepared_ = std::move(shared_->prepared);
  return std::move(shared_->finished);
}

bool has_abandoned_calls() {
  const std::scoped_lock lock(calls().mutex);
  return calls().abandoned > 0;
}

}  // namespace warplight::engine
