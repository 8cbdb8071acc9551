#include "app/instruments/script.hpp"

#include <nlohmann/json.hpp>

#include "app/session/flag_values.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/io/format.hpp"

namespace warplight::instruments {

Script script_of(const std::string& size, const std::string& screenshot, int frames, bool json) {
  if (!screenshot.empty() && io::extension_of(screenshot) != ".png")
    throw UsageError("--screenshot writes a PNG, so its name must end in .png");
  Script script{std::nullopt, screenshot, frames, json};
  if (size.empty()) return script;
  const auto [width, height] = session::parse_size(size);
  script.size = {width, height};
  return script;
}

FrameTimes::FrameTimes(std::string parameter, const render::DisplayStatus& status,
                       const DeviceInfo* gpu)
    : parameter_(std::move(parameter)),
      gpu_(gpu),
      host_bytes_(transferred_bytes() + status.host_bytes),
      allocations_(allocations_so_far()) {}

std::uint64_t FrameTimes::allocations_so_far() const {
  return gpu_ != nullptr ? cuda::memory_use(gpu_->ordinal).allocations : 0;
}

void FrameTimes::finish(const render::DisplayStatus& status) {
  route_ = status.route;
  host_bytes_ = transferred_bytes() + status.host_bytes - host_bytes_;
  allocations_ = allocations_so_far() - allocations_;
}

void FrameTimes::include(const FrameTimes& other) {
  intervals.insert(intervals.end(), other.intervals.begin(), other.intervals.end());
  latencies.insert(latencies.end(), other.latencies.begin(), other.latencies.end());
  route_ = other.route_;
  host_bytes_ += other.host_bytes_;
  allocations_ += other.allocations_;
}

std::string FrameTimes::text() const {
  const auto both = [](const Spread& ms) {
    return fmt::format("median {}, p99 {}", duration_text(ms.median), duration_text(ms.p99));
  };
  return fmt::format(
      "display: {}\nframe: {}\nlatency: {}\nto and from the host: {} a frame", name_of(route_),
      both(spread_of(intervals)), both(spread_of(latencies)),
      bytes_text(static_cast<double>(host_bytes_) / static_cast<double>(intervals.size())));
}

std::string FrameTimes::json() const {
  using Json = nlohmann::ordered_json;
  const auto both = [](const Spread& ms) { return Json{{"median", ms.median}, {"p99", ms.p99}}; };
  return Json{{"display", name_of(route_)},
              {"frames", intervals.size()},
              {"parameter", parameter_},
              {"frame_ms", both(spread_of(intervals))},
              {"latency_ms", both(spread_of(latencies))},
              {"host_bytes_per_frame", host_bytes_ / intervals.size()},
              {"device_allocations", allocations_}}
      .dump();
}

}  // namespace warplight::instruments
