#include "compute/engine/execute/job_planner.hpp"

#include <algorithm>

#include "compute/core/facts/clip.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::engine {
namespace {

Room room_on(const Device* device) {
  Room room{.host_bytes = static_cast<double>(host_memory_limit())};
  // The driver and the display need some of the card too.
  if (device != nullptr)
    room.gpu_bytes =
        static_cast<double>(std::min(device->info().memory_bytes / 10 * 9, cuda::memory_budget()));
  return room;
}

}  // namespace

JobPlanner::JobPlanner(const Catalog& catalog, const Job& job, const Device* device,
                       const Executor::Policy& policy)
    : catalog_(catalog),
      job_(job),
      fusing_(!policy.fuse        ? Fusing::none
              : policy.keep_steps ? Fusing::pointwise
                                  : Fusing::stencils_too),
      premises_{job.input ? std::optional(description_of(job.input)) : std::nullopt,
                [this](const std::string& path) { return description_of(given(path)); },
                device != nullptr ? &device->info() : nullptr, job.shown_steps},
      first_room_(room_on(device)),
      room_(first_room_) {}

std::shared_ptr<const Plan> JobPlanner::plan() const {
  Plan made = plan_of(catalog_, job_.steps, premises_);
  if (job_.frame) made = with_one_frame(std::move(made), catalog_, job_.steps);
  if (fusing_ != Fusing::none) made = with_fused_nodes(std::move(made), first_room_, fusing_);
  return std::make_shared<const Plan>(with_tiles(std::move(made), room_));
}

void JobPlanner::learn_too_large(const Node& node) {
  room_.too_large.push_back(node.id);
  if (node.variant->on_gpu) room_.gpu_bytes = std::min(room_.gpu_bytes, 2 * node.held_bytes());
}

void JobPlanner::learn(int node, std::span<const Value> results) {
  // The planner sees whole clips, even where only one frame has been made.
  for (Layout& result : premises_.learned[node] = descriptions_of(results)) {
    if (result.facts.clip) result.shape.times = result.facts.clip->frames;
  }
}

Value JobPlanner::given(const std::string& path) {
  if (!path.empty() && !files_.contains(path)) files_.emplace(path, job_.open(path));
  return path.empty() ? job_.input : files_.at(path);
}

}  // namespace warplight::engine
