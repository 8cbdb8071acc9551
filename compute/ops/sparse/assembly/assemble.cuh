#pragma once

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/primitive/scan/kernels.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

// A warp is one group, and its vote is the group's mask.
template <class List>
__global__ void mark_candidates(List list, std::int64_t count, KeptCandidates kept) {
  const std::int64_t number = cuda::thread_index();
  const unsigned mask =
      __ballot_sync(cuda::kWholeWarp, number < count && list.at(number).is_kept());
  if (number > count || number % KeptCandidates::kGroup != 0) return;
  if (number == 0) kept.before[0] = 0;
  kept.masks[number / KeptCandidates::kGroup] = mask;
  kept.before[number / KeptCandidates::kGroup + 1] = __popc(mask);
}

template <class List>
__global__ void place_candidates(List list, std::int64_t count, KeptCandidates kept, CsrView out) {
  const std::int64_t number = cuda::thread_index();
  if (number <= out.rows)
    out.offsets[number] = kept.place_of(list.first_in(static_cast<int>(number)));
  if (number < count && kept.holds(number)) set_entry(out, kept.place_of(number), list.at(number));
}

template <class List>
void launch_assembly(cuda::Queue& queue, const List& list, std::int64_t count,
                     const SparseMaker& maker) {
  const std::int64_t groups = KeptCandidates::groups_for(count);
  const KeptCandidates kept{queue.scratch<std::uint32_t>(groups),
                            queue.scratch<std::int64_t>(groups + 1)};
  cuda::launch(queue, {"mark_candidates"}, mark_candidates<List>, cuda::grid_along(count + 1), list,
               count, kept);
  launch_running_total(queue, kept.before + 1, groups);
  const CsrView out = maker(queue.read(kept.before + groups));
  cuda::launch(queue, {"place_candidates"}, place_candidates<List>,
               cuda::grid_along(greater<std::int64_t>(count, out.rows + 1)), list, count, kept,
               out);
}

}  // namespace warplight::ops

/// Makes the kernels for one kind of list. It goes within the namespace.
#define WARPLIGHT_ASSEMBLY(List) \
  template void launch_assembly(cuda::Queue&, const List&, std::int64_t, const SparseMaker&)
