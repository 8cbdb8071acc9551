#pragma once

#include "compute/core/device.hpp"
#include "compute/core/operation/call.hpp"

namespace warplight::engine {

/// When to stop repeating: after `most` runs, or after `fewest` once the patience has run out.
struct Sampling {
  int warm_ups = 1;
  int fewest = 3;
  int most = 30;
  double patience_ms = 1000;
};

inline constexpr Sampling kOneSample = {.warm_ups = 0, .fewest = 1, .most = 1};

/// As `sample`, where `keep` follows each run that counts.
void repeat(const Device* gpu, const Sampling& sampling, const Monitor& monitor,
            const std::function<void()>& run, const std::function<void()>& keep);

/// The one loop that measures. It repeats `run`, and gives what that returned each time.
///
/// During a run, it owns `gpu`, or the CPU if that is null: other samplers wait for their turn. A
/// run on the CPU may sample a GPU, but not the other way round.
template <class Run>
auto sample(const Device* gpu, const Sampling& sampling, const Monitor& monitor, const Run& run) {
  std::vector<std::invoke_result_t<Run>> samples;
  std::invoke_result_t<Run> latest;
  repeat(
      gpu, sampling, monitor, [&] { latest = run(); },
      [&] { samples.push_back(std::move(latest)); });
  return samples;
}

/// Marks work that must not wait for any sampler, such as the picture after an edit. Samplers wait
/// for it instead, and take a run that it overlapped again, up to three times.
class UrgentWork {
 public:
  explicit UrgentWork(const Device* gpu);
  ~UrgentWork();
  UrgentWork(const UrgentWork&) = delete;
  UrgentWork& operator=(const UrgentWork&) = delete;

 private:
  const Device* gpu_;
};

}  // namespace warplight::engine
