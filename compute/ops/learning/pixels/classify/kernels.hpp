#pragma once

#include "compute/ops/learning/network/kernels.hpp"
#include "compute/ops/learning/pixels/features/kernels.hpp"

namespace warplight::ops {

/// A node in eight bytes, so that it comes with one load and a forest stays in the cache.
struct alignas(8) PackedNode {
  static constexpr std::uint16_t kLeaf = 0x7FFF;
  static constexpr std::uint16_t kMissingGoesLeft = 0x8000;

  float cut;              ///< In a leaf, its bits are the index of the leaf's first Votes.
  std::uint16_t feature;  ///< With the flag above.
  std::uint16_t pair;     ///< The left child is node 2·pair + 1 of its tree.

  WARPLIGHT_PORTABLE int term() const { return feature & kLeaf; }
  WARPLIGHT_PORTABLE bool is_fork() const { return term() != kLeaf; }
  WARPLIGHT_PORTABLE bool sends_missing_left() const { return feature >= kMissingGoesLeft; }
};

/// For four classes.
struct alignas(16) Votes {
  float of[4];

  WARPLIGHT_PORTABLE void add(const Votes& other) {
    for (int i = 0; i < 4; ++i) of[i] += other.of[i];
  }
};

/// Takes a pixel through every tree. Neighbours mostly go the same way, so a warp shares its nodes
/// and its loads of features merge.
struct VoteOnPixels {
  FeaturePlanes features;
  const PackedNode* nodes;
  const int* roots;
  int trees;
  const Votes* leaves;
  int group;  ///< Which four of the classes.
  int classes;
  float* scores;  ///< Class by class, as the features are laid out.

  WARPLIGHT_PORTABLE Votes votes_of(PackedNode leaf) const {
    return leaves[std::bit_cast<int>(leaf.cut) + group];
  }

  WARPLIGHT_PORTABLE void put(int pixel, const Votes& sums) const {
    WARPLIGHT_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (4 * group + i < classes) scores[(4 * group + i) * features.pitch + pixel] = sums.of[i];
    }
  }

  WARPLIGHT_PORTABLE void operator()(int pixel) const {
    Votes sums{};
    for (int tree = 0; tree < trees; ++tree) {
      const PackedNode* own = nodes + roots[tree];
      PackedNode node = own[0];
      while (node.is_fork()) {
        const float number = features.at(node.term(), pixel);
        const bool goes_left =
            fabsf(number) < HUGE_VALF ? number < node.cut : node.sends_missing_left();
        node = own[2 * node.pair + (goes_left ? 1 : 2)];
      }
      sums.add(votes_of(node));
    }
    put(pixel, sums);
  }
};

/// Gives what the body does for every pixel.
void vote_on_cpu(const VoteOnPixels& job);

struct Standard {
  float centre;
  float scale;
};

/// Copies some pixels' features into a network.
struct StandardisePixels {
  FeaturePlanes features;
  const Standard* standards;
  int first;
  float* inputs;
  int pitch;

  WARPLIGHT_PORTABLE void operator()(int index, int feature) const {
    const float number = features.at(feature, first + index);
    const float standard = (number - standards[feature].centre) * standards[feature].scale;
    inputs[std::int64_t{feature} * pitch + index] =
        fabsf(number) < HUGE_VALF ? clamp_to(standard, -kFurthestInput, kFurthestInput) : 0;
  }
};

/// Turns the scores of a tile's pixels, from `first`, into odds. One that has no data has none.
struct WriteOdds {
  FeaturePlanes tile;
  int first;
  const float* scores;
  std::int64_t pitch;
  bool needs_softmax;
  ConstView image;
  View odds;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const int x = (first + index) % tile.width;
    const int y = tile.slab.row_of((first + index) / tile.width);
    const int count = odds.channels;
    const float* own = scores + index;
    float top = own[0];
    for (int i = 1; i < count; ++i) top = greater(top, own[i * pitch]);
    const auto weight_of = [&](int i) {
      return needs_softmax ? expf(own[i * pitch] - top) : own[i * pitch];
    };
    float sum = 0;
    for (int i = 0; i < count; ++i) sum += weight_of(i);
    bool has_data = true;
    for (int c = 0; image.dtype == DType::f32 && c < image.channels; ++c)
      has_data = has_data && !std::isnan(image.row<float>(y)[x * image.channels + c]);
    for (int i = 0; i < count; ++i)
      odds.row<float>(y)[x * count + i] = !has_data ? NAN
                                          : sum > 0 ? weight_of(i) / sum
                                                    : 1 / static_cast<float>(count);
  }
};

/// A pixel takes its neighbours' odds as far as it is unsure of its own. That clears speckle away,
/// but not a thin line of which the model is sure.
struct Decide {
  static constexpr int kMostRadius = 8;

  ConstVolume odds;
  int radius;
  float weights[kMostRadius + 1];
  const double* classes;
  View chosen;
  View probability;
  View uncertainty;

  struct Lead {
    int best;
    float doubt;
  };

  WARPLIGHT_PORTABLE Lead lead_in(const float* own) const {
    int best = 0;
    float second = 0;
    for (int i = 1; i < probability.channels; ++i) {
      second = greater(second, lesser(own[i], own[best]));
      best = own[i] > own[best] ? i : best;
    }
    return {best, 1 - (own[best] - second)};
  }

  WARPLIGHT_PORTABLE float mean_around(int x, int row, int which) const {
    const int y = row % odds.height;
    float sum = 0;
    float whole = 0;
    for (int dy = greater(-radius, -y); dy <= lesser(radius, odds.height - 1 - y); ++dy) {
      const float* line = odds.rows.row<float>(row + dy) + which;
      for (int dx = greater(-radius, -x); dx <= lesser(radius, odds.width() - 1 - x); ++dx) {
        const float number = line[(x + dx) * probability.channels];
        const float weight =
            std::isnan(number) ? 0 : weights[greater(dx, -dx)] * weights[greater(dy, -dy)];
        sum += weight > 0 ? weight * number : 0;
        whole += weight;
      }
    }
    return sum / whole;
  }

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int count = probability.channels;
    const float* own = odds.rows.row<float>(row) + x * count;
    float* out = probability.row<float>(row) + x * count;
    const float heed = lead_in(own).doubt - 0.1F;  // So a sure pixel need not look around at all.
    for (int i = 0; i < count; ++i)
      out[i] = heed > 0 ? own[i] + heed / 0.9F * (mean_around(x, row, i) - own[i]) : own[i];
    const Lead lead = lead_in(out);
    chosen.row<std::uint8_t>(row)[x] =
        std::isnan(lead.doubt) ? 0 : static_cast<std::uint8_t>(classes[lead.best]);
    uncertainty.row<float>(row)[x] = lead.doubt;
  }
};

}  // namespace warplight::ops
