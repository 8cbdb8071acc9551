#pragma once

#include <bit>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// Makes a call's result: a sparse matrix with the size, type and facts of `like`.
inline SparseMaker result_maker(Call& call, const Layout& like) {
  return [&call, like](std::int64_t entries) {
    const Shape& shape = like.shape;
    return call.make(0, {Shape::sparse(shape.dtype, shape.rows, shape.cols, entries), like.facts})
        .csr();
  };
}

template <class List>
void assemble_on_cpu(const List& list, std::int64_t count, const SparseMaker& maker) {
  constexpr int kGroup = KeptCandidates::kGroup;
  constexpr double kCandidateCost = 10;
  const std::int64_t groups = KeptCandidates::groups_for(count);
  std::vector<std::uint32_t> masks(groups);
  std::vector<std::int64_t> before(groups + 1);
  const KeptCandidates kept{masks.data(), before.data()};

  for_each_span(groups, kGroup * kCandidateCost, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t number = first * kGroup; number < lesser(end * kGroup, count); ++number) {
      masks[number / kGroup] |= std::uint32_t{list.at(number).is_kept()} << number % kGroup;
    }
  });
  for (std::int64_t i = 0; i < groups; ++i) before[i + 1] = before[i] + std::popcount(masks[i]);

  const CsrView out = maker(before.back());
  for_each_band(out.rows + 1, kCandidateCost, [&](int first, int end) {
    for (int row = first; row < end; ++row) out.offsets[row] = kept.place_of(list.first_in(row));
  });
  for_each_span(groups, kGroup * kCandidateCost, [&](std::int64_t first, std::int64_t end) {
    auto place = static_cast<int>(before[first]);
    for (std::int64_t group = first; group < end; ++group) {
      for (std::uint32_t mask = masks[group]; mask != 0; mask &= mask - 1) {
        set_entry(out, place++, list.at(group * kGroup + std::countr_zero(mask)));
      }
    }
  });
}

/// Makes the call's result from `count` candidates, wherever it runs.
template <class List>
void assemble(Call& call, const List& list, std::int64_t count, const Layout& like) {
  if (launched<launch_assembly<List>>(call, list, count, result_maker(call, like))) return;
  assemble_on_cpu(list, count, result_maker(call, like));
}

inline std::vector<Variant> assembling_variants(void (*run)(Call&)) {
  return cpu_and_gpu(run, "All cores mark the non-zero values, and then each places its share.",
                     "tuned",
                     "Warps vote on which values are not zero, and a running total of the votes "
                     "gives each its place.");
}

}  // namespace warplight::ops
