#pragma once

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/tone/pointwise/job.hpp"

namespace warplight::ops::tone {

/// Part of a row, one channel after another. It fits the first-level cache.
struct Planes {
  static constexpr int kPixels = 512;
  alignas(32) float at[4][kPixels];
};

/// Reads `count` pixels from (x, y), and multiplies them by `scale`.
void load_planes(const ConstView& image, int x, int y, int count, float scale, Planes& planes);
/// Writes values of 0..1.
void store_planes(const View& image, int x, int y, int count, const Planes& planes);

/// Calls `work(x, y, count)` on all cores, for pieces of rows that fit Planes.
void for_each_piece(const ConstView& image, const std::function<void(int, int, int)>& work);

/// One colour of a piece of a row. `first` describes its first sample.
struct SampleRun {
  float* values;
  const float* others;
  const float* other_alphas;
  int count;
  int channels;
  Sample first;
};

template <class Function>
WARPLIGHT_VECTORISED void map_run(const SampleRun& run, const Function& shared) {
  // Copies, which no store in the loop can change.
  const Function function = shared;
  const auto [values, others, other_alphas, count, channels, first] = run;
  for (int i = 0; i < count; ++i) {
    values[i] = function({values[i], others[i], other_alphas[i], first.x + i, first.y,
                          first.index + std::int64_t{i} * channels});
  }
}

struct FunctionTraits {
  bool is_curve;
  bool wants_straight;
  bool wants_stored;
};

void map_on_cpu(Pointwise job, FunctionTraits traits,
                const std::function<void(const SampleRun&)>& map);

/// Applies a function to every colour sample, where the variant runs.
template <class Function>
void apply(Call& call, const char* name, const Pointwise& job, const Function& function) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return launch_pointwise(*queue, name, job, function);
  }
  call.phase(name);
  map_on_cpu(job, {Function::kIsCurve, Function::kWantsStraight, Function::kWantsStored},
             [&](const SampleRun& run) { map_run(run, function); });
}

/// From the step's inputs to its result.
Pointwise pointwise_of(const Call& call);

/// The variants of an operation whose `run` is a call of apply().
std::vector<Variant> pointwise_variants(void (*run)(Call&));

/// image_cases, and premultiplied images too.
TestCases tone_cases(const std::vector<std::string>& settings, int inputs = 1);

}  // namespace warplight::ops::tone
