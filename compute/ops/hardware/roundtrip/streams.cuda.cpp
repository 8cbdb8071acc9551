#include "compute/ops/hardware/roundtrip/streams.hpp"

#include <algorithm>
#include <deque>

#include "compute/cuda/stream/gpu.hpp"
#include "compute/ops/hardware/horner/kernels.hpp"

namespace warplight::ops {
namespace {

using cuda::check;

constexpr std::string_view kDoing = "a round trip";

enum Stage : std::uint8_t { kCopyIn, kRun, kCopyOut, kStages };

/// A stream, and the events before and after each of its stages.
struct Lane {
  Lane() {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), kDoing);
    stream.reset(made);
    for (int stage = 0; stage < kStages; ++stage) {
      starts.at(stage) = cuda::make_event();
      ends.at(stage) = cuda::make_event();
    }
  }

  /// A stage needs an engine that the lane before still holds. Waiting for that lane openly keeps
  /// the wait out of the stage's time.
  void queue(Stage stage, const Lane* before, const std::function<void(cudaStream_t)>& work) const {
    if (before != nullptr)
      check(cudaStreamWaitEvent(stream.get(), before->ends.at(stage).get()), kDoing);
    check(cudaEventRecord(starts.at(stage).get(), stream.get()), kDoing);
    work(stream.get());
    check(cudaEventRecord(ends.at(stage).get(), stream.get()), kDoing);
  }

  cuda::Stream stream;
  std::array<cuda::Event, kStages> starts;
  std::array<cuda::Event, kStages> ends;
};

struct Lanes {
  explicit Lanes(cuda::Gpu& /*gpu*/) {}
  std::deque<Lane> all;
};

}  // namespace

std::shared_ptr<float[]> pinned_floats(std::size_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(float)), "pinning host memory");
  return {static_cast<float*>(memory), cudaFreeHost};
}

std::vector<Timing> travel(cuda::Queue& queue, const Journey& journey) {
  const std::size_t count = journey.from.size();
  const std::size_t part = divide_up<std::size_t>(count, journey.streams);
  const auto parts = static_cast<int>(divide_up(count, part));
  std::deque<Lane>& lanes = cuda::Gpu::of(queue).attachment<Lanes>().all;
  while (std::ssize(lanes) < parts) lanes.emplace_back();
  auto* on_gpu = queue.scratch<float>(count);
  launch_horner_in_place(queue.stream(), on_gpu, 1, 0);  // Loads the kernel, off the clock.
  queue.checkpoint();

  // None of these calls waits, if the memory is pinned. Each stream's work runs in order, and
  // beside that of the others: the GPU has an engine for each direction of copying.
  std::vector<Timing> rows;
  const auto size_of_part = [&](int i) { return lesser(part, count - i * part); };
  const Stopwatch host;
  for (int i = 0; i < parts; ++i) {
    const Lane& lane = lanes[i];
    const std::size_t first = i * part;
    const std::size_t bytes = size_of_part(i) * sizeof(float);
    const Lane* before = i > 0 ? &lanes[i - 1] : nullptr;
    lane.queue(kCopyIn, before, [&](cudaStream_t stream) {
      check(cudaMemcpyAsync(on_gpu + first, &journey.from[first], bytes, cudaMemcpyHostToDevice,
                            stream),
            kDoing);
    });
    lane.queue(kRun, before, [&](cudaStream_t stream) {
      const double start_ms = host.elapsed_ms();
      launch_horner_in_place(stream, on_gpu + first, static_cast<std::int64_t>(size_of_part(i)),
                             journey.degree);
      rows.push_back({.name = "launch",
                      .activity = Activity::cpu,
                      .ms = host.elapsed_ms() - start_ms,
                      .start_ms = start_ms,
                      .stream = i + 1});
    });
    lane.queue(kCopyOut, before, [&](cudaStream_t stream) {
      check(cudaMemcpyAsync(&journey.to[first], on_gpu + first, bytes, cudaMemcpyDeviceToHost,
                            stream),
            kDoing);
    });
  }

  for (int i = 0; i < parts; ++i) {
    const Lane& lane = lanes[i];
    check(cudaStreamSynchronize(lane.stream.get()), kDoing);
    const auto numbers = static_cast<double>(size_of_part(i));
    const auto add = [&](Stage stage, const char* name, Activity activity, const Cost& cost) {
      rows.push_back({.name = name,
                      .activity = activity,
                      .ms = cuda::ms_between(lane.starts.at(stage), lane.ends.at(stage)),
                      .cost = cost,
                      .start_ms = cuda::ms_between(lanes[0].starts[kCopyIn], lane.starts.at(stage)),
                      .stream = i + 1});
    };
    add(kCopyIn, "copy in", Activity::transfer, {4 * numbers});
    add(kRun, "run", Activity::kernel, {8 * numbers, 2 * numbers * journey.degree});
    add(kCopyOut, "copy out", Activity::transfer, {4 * numbers});
  }
  std::ranges::sort(rows, {}, &Timing::end_ms);
  return rows;
}

}  // namespace warplight::ops
