#pragma once

// The cellwise jobs that draw a dot for each row or node. Every dot is dropped straight onto the
// pixels under it, so a frame costs one pass over them, with no sorting and no geometry for GL.

#include "compute/core/parallel/hash.hpp"
#include "render/data/raster.hpp"

namespace warplight::render {

/// Within the unit square, with y upwards. NaN if it is not drawn.
struct Dot {
  float x;
  float y;
  int shade;
};

/// Dots take their colours from a table of this size. The last is for a missing value.
inline constexpr int kShades = 256;
inline constexpr int kNoShade = kShades - 1;
inline constexpr int kClassColours = 12;

/// Copies one column, or if that is negative numbers the rows from 1.
struct TakeColumn {
  ConstView from;
  int column;
  double* to;
  double origin = 0;
  const double* rests = nullptr;  ///< What long ids lack in f64, which fits once they are small.

  WARPLIGHT_PORTABLE void operator()(int row, int /*y*/) const {
    const double cell = column >= 0 ? from.at(column, row) : row + 1;
    to[row] = (cell - origin) + (rests != nullptr ? rests[row] : 0);
  }
};

struct Shader {
  Scale<double> scale;
  bool shows_classes;
  double first_class;

  WARPLIGHT_PORTABLE int operator()(double value) const {
    if (!is_finite(value)) return kNoShade;
    if (shows_classes)
      return static_cast<int>(fmod(greater(value - first_class, 0.0), 1.0 * kClassColours));
    return static_cast<int>(clamp_to(scale(value), 0.0F, 1.0F) * (kNoShade - 1));
  }
};

struct MakeDot {
  struct Axis {
    const double* values;
    Normaliser<double> normalised;
    double jitter;  ///< Spreads out the rows of one word, which would otherwise be one line.

    WARPLIGHT_PORTABLE float place(int row, int which) const {
      const double value = values[row] + jitter * (hashed_fraction(which, row) - 0.5);
      return is_finite(value) ? static_cast<float>(normalised(value)) : NAN;
    }
  };

  Axis x;
  Axis y;
  ConstView colours;  ///< One column, or empty.
  Shader shader;
  Dot* dots;

  WARPLIGHT_PORTABLE void operator()(int row, int /*y*/) const {
    dots[row] = {x.place(row, 0), y.place(row, 1),
                 colours.data != nullptr ? shader(colours.at(0, row)) : 0};
  }
};

/// Where the unit square lies in a pane, in pixels, and how its dots are drawn.
struct Projection {
  float left = 0;
  float bottom = 0;
  float across = 1;
  float up = 1;
  /// Nothing is drawn outside these.
  int first_x = 0;
  int first_y = 0;
  int end_x = 0;
  int end_y = 0;
  float radius = 0;  ///< 0 for single pixels, whose opacity then shows how many dots they hold.

  bool operator==(const Projection&) const = default;

  WARPLIGHT_PORTABLE float x_of(float x) const { return left + x * across; }
  WARPLIGHT_PORTABLE float y_of(float y) const { return bottom - y * up; }
  WARPLIGHT_PORTABLE bool shows(int x, int y) const {
    return x >= first_x && x < end_x && y >= first_y && y < end_y;
  }
};

/// What has landed on one pixel.
struct Landing {
  static constexpr unsigned kWhole = 16;

  unsigned winner;  ///< The highest rank of any dot, above that dot's shade.
  unsigned dots;    ///< How much of it they cover together, in kWhole.
  unsigned lines;
};

struct Landings {
  Projection projection;
  int width;
  Landing* pixels;

  WARPLIGHT_PORTABLE Landing& at(int x, int y) const {
    return pixels[std::ptrdiff_t{y} * width + x];
  }
};

struct DropDot {
  const Dot* dots;
  Landings landings;
  /// Large values are then large dots, and lie on top. Otherwise the ranks are random, so that
  /// where classes overlap each shows in proportion.
  bool ranks_by_shade;

  WARPLIGHT_PORTABLE void land(int x, int y, unsigned code, float cover) const {
    constexpr unsigned kSolid = 1U << 31;
    constexpr unsigned kPlenty = 256 * Landing::kWhole;
    if (cover <= 0 || !landings.projection.shows(x, y)) return;
    Landing& landing = landings.at(x, y);
    raise_atomically(&landing.winner, cover >= 0.5F ? code | kSolid : code);
    if (load_atomically(&landing.dots) < kPlenty)
      add_atomically(&landing.dots, static_cast<unsigned>(lesser(cover, 1.0F) * Landing::kWhole));
  }

  WARPLIGHT_PORTABLE void operator()(int index, int /*y*/) const {
    const Dot dot = dots[index];
    const Projection& projection = landings.projection;
    const float x = projection.x_of(dot.x);
    const float y = projection.y_of(dot.y);
    const int weight = dot.shade == kNoShade ? 0 : dot.shade;
    const float radius =
        projection.radius * (ranks_by_shade ? 0.8F + static_cast<float>(weight) / kShades : 1);
    if (!(x + radius >= 0 && y + radius >= 0 && x - radius < static_cast<float>(projection.end_x) &&
          y - radius < static_cast<float>(projection.end_y)))
      return;
    const unsigned rank = ranks_by_shade ? weight : hashed_below(0, index, 1 << 22);
    const unsigned code = rank * kShades + dot.shade;
    if (radius == 0) return land(static_cast<int>(x), static_cast<int>(y), code, 1);
    const float reach = radius + 0.5F;  // The rim is blended over one pixel.
    for (auto j = static_cast<int>(y - reach); j <= static_cast<int>(y + reach); ++j) {
      for (auto i = static_cast<int>(x - reach); i <= static_cast<int>(x + reach); ++i) {
        const float dx = static_cast<float>(i) + 0.5F - x;
        const float dy = static_cast<float>(j) + 0.5F - y;
        land(i, j, code, reach - sqrtf(dx * dx + dy * dy));
      }
    }
  }
};

/// Draws every `stride`th edge of a graph, smoothly, as far as it is in view.
struct DropEdge {
  ConstCsrView graph;
  int stride;
  const Dot* dots;
  Landings landings;

  WARPLIGHT_PORTABLE void operator()(int index, int /*y*/) const {
    const int entry = index * stride;
    int tail = 0;
    for (int end = graph.rows; end - tail > 1;) {
      const int middle = tail + (end - tail) / 2;
      (graph.offsets[middle] <= entry ? tail : end) = middle;
    }
    const Projection& projection = landings.projection;
    const Dot ends[] = {dots[tail], dots[graph.columns[entry]]};
    const float from[] = {projection.x_of(ends[0].x), projection.y_of(ends[0].y)};
    const float to[] = {projection.x_of(ends[1].x), projection.y_of(ends[1].y)};
    const int along = fabsf(to[0] - from[0]) >= fabsf(to[1] - from[1]) ? 0 : 1;
    const float slope = (to[1 - along] - from[1 - along]) / (to[along] - from[along]);
    if (!is_finite(slope)) return;
    const auto limit = static_cast<float>(along == 0 ? projection.end_x : projection.end_y);
    const auto last = static_cast<int>(clamp_to(greater(from[along], to[along]), 0.0F, limit));
    for (auto step = static_cast<int>(clamp_to(lesser(from[along], to[along]), 0.0F, limit));
         step < last; ++step) {
      const float aside =
          from[1 - along] + slope * (static_cast<float>(step) + 0.5F - from[along]) - 0.5F;
      const auto further = static_cast<unsigned>((aside - floorf(aside)) * Landing::kWhole);
      for (int side = 0; side < 2; ++side) {
        const int beside = static_cast<int>(floorf(aside)) + side;
        const int x = along == 0 ? step : beside;
        const int y = along == 0 ? beside : step;
        if (projection.shows(x, y))
          add_atomically(&landings.at(x, y).lines, side == 0 ? Landing::kWhole - further : further);
      }
    }
  }
};

/// A model's answers over the unit square and a margin around it, as shades.
struct Regions {
  static constexpr int kAcross = 320;
  static constexpr int kUp = 240;
  static constexpr float kMargin = 0.06F;

  const std::uint8_t* shades = nullptr;

  WARPLIGHT_PORTABLE int at(float x, float y) const {
    const float column = (x + kMargin) / (1 + 2 * kMargin) * kAcross;
    const float row = (y + kMargin) / (1 + 2 * kMargin) * kUp;
    if (shades == nullptr || column < 0 || row < 0 || column >= kAcross || row >= kUp)
      return kNoShade;
    return shades[static_cast<int>(row) * kAcross + static_cast<int>(column)];
  }
};

/// Lays the regions, the edges and the dots over each other, with colours multiplied by alpha.
struct PaintDots {
  Landings landings;
  Regions regions;
  float line_opacity;
  std::uint32_t colours[kShades];
  Canvas canvas;

  WARPLIGHT_PORTABLE static void cover(Texel& texel, std::uint32_t colour, float opacity) {
    const auto over = [&](float below, int shift) {
      return below + opacity * (static_cast<float>(colour >> shift & 0xFF) / 255 - below);
    };
    texel = {over(texel.r, 16), over(texel.g, 8), over(texel.b, 0),
             texel.a + opacity * (1 - texel.a)};
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const Projection& projection = landings.projection;
    Texel texel{0, 0, 0, 0};
    if (!projection.shows(x, y)) return canvas.put(x, y, texel);
    const int region = regions.at((static_cast<float>(x) - projection.left) / projection.across,
                                  (projection.bottom - static_cast<float>(y)) / projection.up);
    if (region != kNoShade) cover(texel, colours[region], 0.2F);
    const Landing landing = landings.at(x, y);
    if (landing.lines > 0) {
      const float lines = line_opacity * static_cast<float>(landing.lines) / Landing::kWhole;
      cover(texel, 0x8892A2, 0.7F * lines / (1 + lines));
    }
    if (landing.dots > 0) {
      const float dots = static_cast<float>(landing.dots) / Landing::kWhole;
      cover(texel, colours[landing.winner % kShades],
            lesser(projection.radius > 0 ? dots : 0.45F + 0.1F * log2f(dots), 1.0F));
    }
    canvas.put(x, y, texel);
  }
};

}  // namespace warplight::render
