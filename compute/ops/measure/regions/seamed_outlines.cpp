#include "compute/ops/measure/regions/seamed_outlines.hpp"

#include <algorithm>

#include "compute/ops/measure/regions/census.hpp"

namespace warplight::ops {
namespace {

bool in_order(const RimPixel& a, const RimPixel& b) { return a.is_before(b); }

/// Of one object's pixels in raster order, those at the corners of their hull.
std::vector<RimPixel> corners_of(const std::vector<RimPixel>& pixels) {
  std::array<std::vector<RimPixel>, 2> chains;
  for (const int side : {0, 1}) {
    std::vector<RimPixel>& chain = chains.at(side);
    for (const RimPixel& next : pixels) {
      for (; chain.size() > 1; chain.pop_back()) {
        const RimPixel& a = chain[chain.size() - 2];
        const RimPixel& b = chain.back();
        const std::int64_t turn =
            std::int64_t{b.x - a.x} * (next.y - a.y) - std::int64_t{next.x - a.x} * (b.y - a.y);
        if (side == 0 ? turn < 0 : turn > 0) break;
      }
      chain.push_back(next);
    }
  }
  std::vector<RimPixel> corners;
  std::ranges::set_union(chains[0], chains[1], std::back_inserter(corners), in_order);
  return corners;
}

}  // namespace

// A pixel on a seam is enclosed after all if the one across the seam is listed too.
std::vector<RimPixel> SeamedOutlines::closed_rims() const {
  std::vector<RimPixel> rims;
  for (const Entry& entry : recent_) {
    const RimPixel& own = entry.pixel;
    const auto has = [&](int y) {
      return std::ranges::binary_search(recent_, RimPixel{own.label, y, own.x}, in_order,
                                        &Entry::pixel);
    };
    const bool is_enclosed = (entry.is_open_above || entry.is_open_below) &&
                             (!entry.is_open_above || has(own.y - 1)) &&
                             (!entry.is_open_below || has(own.y + 1));
    if (!is_enclosed) rims.push_back(own);
  }
  return rims;
}

void SeamedOutlines::count_steps_before(int row) {
  const std::vector<RimPixel> closed = closed_rims();
  const Rims rims{closed.data(), static_cast<int>(closed.size())};
  for (int i = 0; i < rims.count; ++i) {
    const int kind = closed[i].y >= counted_ && closed[i].y < row ? rims.step_at(i) : -1;
    if (kind >= 0) ++outlines_[closed[i].label].steps.at(kind);
  }
  counted_ = std::max(counted_, row);
}

void SeamedOutlines::add(const std::vector<Entry>& entries, int end) {
  recent_.insert(recent_.end(), entries.begin(), entries.end());
  std::ranges::sort(recent_, in_order, &Entry::pixel);
  for (auto entry = recent_.begin(); entry != recent_.end();) {
    const int label = entry->pixel.label;
    std::vector<RimPixel> pixels = outlines_[label].corners;
    for (; entry != recent_.end() && entry->pixel.label == label; ++entry) {
      if (pixels.empty() || pixels.back().is_before(entry->pixel)) pixels.push_back(entry->pixel);
    }
    outlines_[label].corners = corners_of(pixels);
  }
  // A step depends on the rims of the rows beside it, and those on the rows beside them.
  constexpr int kReach = 2;
  count_steps_before(end - kReach);
  std::erase_if(recent_, [&](const Entry& entry) { return entry.pixel.y < counted_ - kReach; });
}

void SeamedOutlines::finish(const RegionSums& regions) {
  count_steps_before(INT32_MAX);
  std::vector<RimPixel> corners;
  for (int index = 0; auto& [number, outline] : outlines_) {
    while (regions.numbers[index] != number) ++index;
    std::ranges::copy(outline.steps, regions.shape_of(index + 1) + RegionSums::kSteps);
    for (const RimPixel& corner : outline.corners)
      corners.push_back({index + 1, corner.y, corner.x});
  }
  if (!corners.empty())
    add_hulls(Dispatcher(nullptr), regions, {corners.data(), static_cast<int>(corners.size())});
}

}  // namespace warplight::ops
