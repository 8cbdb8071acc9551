#pragma once

// One pass over an image that takes each sample through several functions. Between two of them it
// is rounded as if it had been stored, so a chain gives the same bits as its steps one by one.

#include <variant>

#include "compute/ops/tone/combine/functions.hpp"
#include "compute/ops/tone/curves/functions.hpp"
#include "compute/ops/tone/grading/functions.hpp"
#include "compute/ops/tone/histogram/kernels.hpp"
#include "compute/ops/tone/noise/function.hpp"
#include "compute/ops/tone/pointwise/pixels.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::tone {

/// A new function is listed here, and in kernels.cu.
using Function =
    std::variant<Levels, Negate, Transfer, ToneMap, Arithmetic, Divide, Blend, AddNoise, Cut,
                 Equalise, Spline<false>, Spline<true>, Balance, Saturate, LiftShadows>;

struct Stage {
  Function function;
  DType result_type;
  Operand other = {};
};

/// `out` has the size and channels of `in`, whose alpha it keeps.
struct Chain {
  static constexpr int kMostStages = 8;

  Operand in;
  View out;
  int count = 0;
  Stage stages[kMostStages] = {};
};

/// Loads a second input, with its last channel apart, and a grey in the place of every colour.
WARPLIGHT_VECTORISED WARPLIGHT_PORTABLE void load_other(const Operand other, int x, int y,
                                                        Pixels& pixels, float* alphas) {
  load_pixels(other.image, x, y, pixels);
  const int count = pixels.count;
  WARPLIGHT_UNROLL
  for (int p = 0; p < count; ++p) alphas[p] = pixels.at[pixels.places - 1][p];
  if (other.colours() > 1) return;
  WARPLIGHT_UNROLL
  for (int p = 0; p < count; ++p)
    pixels.at[1][p] = pixels.at[2][p] = pixels.at[3][p] = pixels.at[0][p];
}

/// Takes the pixels from (x, y), which hold values of the type `from`, through one stage.
template <class F>
WARPLIGHT_VECTORISED WARPLIGHT_PORTABLE void apply(const F function, const Stage& stage,
                                                   const Operand in, DType from, int x, int y,
                                                   Pixels& pixels) {
  const Operand other = stage.other;
  const bool has_other = F::kHasOther && other.image.data != nullptr;
  const int count = pixels.count;
  Pixels others;
  float other_alphas[Pixels::kMost];
  if (has_other) load_other(other, x, y, others, other_alphas);
  const float other_unit = other.unit();
  const bool is_other_opaque = !other.has_alpha();
  const float* alphas = pixels.at[pixels.places - 1];
  const float unit = unit_of(from);
  const float white = full_scale(stage.result_type);
  const bool is_premultiplied = in.alpha == Alpha::premultiplied;
  const std::int64_t first = (std::int64_t{y} * in.image.width + x) * in.image.channels;
  float lumas[F::kSeesPixel ? Pixels::kMost : 1];
  if constexpr (F::kSeesPixel) {
    WARPLIGHT_UNROLL
    for (int p = 0; p < count; ++p) {
      lumas[p] =
          unit * (in.colours() < 3 ? pixels.at[0][p]
                                   : luma_of(pixels.at[0][p], pixels.at[1][p], pixels.at[2][p]));
    }
  }
  const auto map_colour = [&](int c, auto is_weighted, auto reads_other) {
    WARPLIGHT_UNROLL
    for (int p = 0; p < count; ++p) {
      const int step = p * Pixels::kPitch;
      Sample sample{
          pixels.at[c][p] * (F::kWantsStored ? 1 : unit), 1, reads_other.value, 1, 1, x + step, y,
          first + (step * in.image.channels + c)};
      if constexpr (F::kSeesPixel) {
        sample.channel = c;
        sample.luma = lumas[p];
      }
      if constexpr (decltype(reads_other)::value) {
        sample.other = others.at[c][p] * other_unit;
        const float alpha = other_alphas[p] * other_unit;
        sample.other_alpha = is_other_opaque ? 1 : alpha;
      }
      float scale = white;
      if constexpr (decltype(is_weighted)::value) {
        const float alpha = alphas[p] * unit;
        if (F::kWantsStraight) sample.value /= coverage_of(alpha);
        if (F::kSeesPixel) sample.luma /= coverage_of(alpha);
        if (F::kWantsStraight) scale *= coverage_of(alpha);
        if (!F::kWantsStraight) sample.white = alpha;
      }
      pixels.at[c][p] = function(sample) * scale;
    }
  };
  WARPLIGHT_UNROLL
  for (int c = 0; c < pixels.places; ++c) {
    if (c >= in.colours()) {
      WARPLIGHT_UNROLL
      for (int p = 0; p < count; ++p)
        pixels.at[c][p] *= from == stage.result_type ? 1 : unit * white;
    } else if (has_other) {
      const std::bool_constant<F::kHasOther> reads_other;
      is_premultiplied ? map_colour(c, std::true_type{}, reads_other)
                       : map_colour(c, std::false_type{}, reads_other);
    } else {
      is_premultiplied ? map_colour(c, std::true_type{}, std::false_type{})
                       : map_colour(c, std::false_type{}, std::false_type{});
    }
  }
}

/// Leaves what storing the pixels in an integer type, and loading them again, would.
WARPLIGHT_VECTORISED WARPLIGHT_PORTABLE void round_pixels(Pixels& pixels, float white) {
  const int count = pixels.count;
  WARPLIGHT_UNROLL
  for (int c = 0; c < pixels.places; ++c) {
    WARPLIGHT_UNROLL
    for (int p = 0; p < count; ++p) {
      const float inside = pixels.at[c][p] > 0 ? lesser(pixels.at[c][p], white) : 0.0F;
      pixels.at[c][p] = (inside + 0x1p23F) - 0x1p23F;  // The sum has no room for a fraction.
    }
  }
}

/// The body for a chain of any functions, or with `Only` for one stage of that one, which takes
/// fewer registers. All threads take the same branches, so choosing a function costs little.
template <class Only = void>
struct MapPixels {
  static constexpr GridThreads kThreads = {.across = 128, .down = 2};

  Chain chain;

  WARPLIGHT_PORTABLE void operator()(int item, int y) const {
    const int x = Pixels::first_column(item);
    if (x >= chain.out.width) return;
    Pixels pixels;
    load_pixels(chain.in.image, x, y, pixels);
    DType type = chain.in.image.dtype;
    for (int i = 0; i < (std::is_void_v<Only> ? chain.count : 1); ++i) {
      if (i > 0 && is_integer(type)) round_pixels(pixels, full_scale(type));
      apply_stage(chain.stages[i], type, x, y, pixels);
      type = chain.stages[i].result_type;
    }
    store_pixels(chain.out, x, y, pixels);
  }

  template <std::size_t Index = 0>
  WARPLIGHT_PORTABLE void apply_stage(const Stage& stage, DType from, int x, int y,
                                      Pixels& pixels) const {
    using F = std::variant_alternative_t<Index, Function>;
    if constexpr (std::is_void_v<Only> || std::is_same_v<Only, F>) {
      if (const F* function = std::get_if<Index>(&stage.function))
        return apply(*function, stage, chain.in, from, x, y, pixels);
    }
    if constexpr (Index + 1 < std::variant_size_v<Function>)
      apply_stage<Index + 1>(stage, from, x, y, pixels);
  }
};

/// Gives each pixel of a row the level of its column.
struct Ramp {
  View row;

  WARPLIGHT_PORTABLE void operator()(int x, int /*y*/) const {
    for (int c = 0; c < row.channels; ++c) row.set(x, 0, c, static_cast<float>(x));
  }
};

/// `in` is u8. `table` has a pixel for each level: one channel, or as many as `in`.
void launch_look_up(cuda::Queue& queue, const ConstView& in, const ConstView& table,
                    const View& out);

}  // namespace warplight::ops::tone
