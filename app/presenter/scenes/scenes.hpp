#pragma once

// Each scene is a few slides, whose tasks run ordinary operations.

#include "app/presenter/slide_context.hpp"
#include "compute/core/text/text.hpp"
#include "render/chart/axis.hpp"

namespace warplight::presenter {

using Slides = std::vector<Slide>;
using render::Palette;

/// What scenes size themselves to.
struct Card {
  const DeviceInfo* gpu = nullptr;

  /// A size between what suits the CPU and what suits an H100, for work that grows as that power of
  /// it.
  int size(int on_cpu, int on_h100, double power) const;
  /// The side of a square of f32 that is several times the cache, and of which many fit in memory.
  int side_beyond_the_cache() const;
};

/// A whole number on a logarithmic slider.
Parameter amount(std::string name, int initial, int least, int most);

/// Rises and falls between -1 and 1.
double swing(const SlideContext& context, double period_seconds);

/// The speaker's input or the coffee photograph, cut square and scaled.
Value square_photograph(SlideContext& context, int side);

/// The speaker's matrix or the ripples, as f32, resampled to this side unless it has it.
Value square_matrix(SlideContext& context, int side, const std::string& label = "matrix");

/// "CPU, 16 threads".
std::string all_cores_label();

Slides race_scene(const Card& card);
Slides video_scene(const Card& card);
Slides transfers_scene(const Card& card);
Slides crossover_scene(const Card& card);
Slides ladder_scene(const Card& card);
Slides textures_scene(const Card& card);
Slides volumes_scene(const Card& card);
Slides memory_scene(const Card& card);
Slides divergence_scene(const Card& card);
Slides precision_scene(const Card& card);
Slides montecarlo_scene(const Card& card);
Slides sparse_scene(const Card& card);

/// A saved session: its result, its steps' times, and a slider for each of its first few numbers.
Slide session_slide(const std::string& path);

/// A user's kernel from a file: its code, its input and its result.
Slide kernel_slide(const std::string& path);
/// The sliders that code declares, as many as a slide has room for.
std::vector<Parameter> sliders_in(const std::string& code);

}  // namespace warplight::presenter
