#pragma once

#include <bit>

#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// Makes a call's result: a sparse matrix with the size, type and facts of `like`.
class SparseResult final : public SparseMaker {
 public:
  SparseResult(Call& call, Layout like) : call_(call), like_(std::move(like)) {}

  CsrView make(std::int64_t entries) override {
    const Shape& shape = like_.shape;
    return call_.make(0, {Shape::sparse(shape.dtype, shape.rows, shape.cols, entries), like_.facts})
        .csr();
  }

 private:
  Call& call_;
  Layout like_;
};

template <class List>
void assemble_on_cpu(const List& list, std::int64_t count, SparseMaker& result) {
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

  const CsrView out = result.make(before.back());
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

inline constexpr const char* kAssemblyOnCpu =
    "All cores mark the non-zero values, and then each places its share.";
inline constexpr const char* kAssemblyOnGpu =
    "Warps vote on which values are not zero, and a running total of the votes gives each its "
    "place.";

}  // namespace warplight::ops
