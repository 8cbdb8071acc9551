#pragma once

// What the declarations and CPU variants of neighbourhood filters share.

#include "compute/ops/common/declaration.hpp"
#include "compute/ops/filter/window.hpp"

namespace warplight::ops {

/// The radius of a square window.
Parameter window_radius_parameter(int initial, int most);

inline WindowJob window_job_of(const Call& call) {
  return {call.in(), call.out(), border_of(call), call.arguments().integer("radius")};
}

/// The layout of a result that can be negative: f32, and no longer colours.
Layout signed_layout(const Request& request);

/// Copies the channel after the `colours`, if there is one, at the full scale of `out`.
void pass_alpha_on(const ConstView& in, const View& out, int colours);

/// Calls `work(padded, first)` on all cores, for strips of rows. `padded` is a copy of the strip
/// that starts at row `first`, with `margin` pixels more on each side, by the call's border.
/// It reports progress. A sample takes about `sample_cost` simple operations. A wide strip can
/// take seconds, so slow work should look at the stop token itself, and may throw Cancelled.
void for_each_padded_strip(const Call& call, int margin, double sample_cost,
                           const std::function<void(const ConstView&, int)>& work);

/// For references: `fold(so_far, sample, tap)` along each row of a square window, and then down
/// those results. `out` is f64.
void fold_exactly(const ConstView& in, const View& out, int radius, Border border, double start,
                  const std::function<double(double, double, int)>& fold);

/// For filters that are slow to check: a pixel, a row, a column and a few small tiles for each of
/// `settings`, with the types, channels, alphas and borders taking turns.
TestCases small_image_cases(const std::vector<std::string>& settings);

/// A wide and a tall image for each of `settings`, for windows larger than a tile.
TestCases long_image_cases(const std::vector<std::string>& settings);

/// Images of u8 that span several tiles of the tensor cores. The channels and borders take turns.
TestCases byte_image_cases(const std::vector<std::string>& settings);

/// On a smaller image, the launches take longer than the work.
inline bool is_worth_several_launches(const Request& request) {
  return request.shape().samples() >= 1 << 20;
}

/// A variant for u8 images on the tensor cores. Its instructions exist from compute capability
/// 8.0, but it has been checked on 9.0 alone.
Variant on_tensor_cores(const Variant& variant);

}  // namespace warplight::ops
