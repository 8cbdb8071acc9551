// The exact Euclidean distance transform. First each pixel finds its gap: the distance to the
// background along its own row. Its true distance is then the least of gap² + dy² over the rows of
// its column.
//
// Going down a column, the best row never moves up. So only every sixteenth row searches freely,
// and the rows between two of these anchors search between the anchors' answers.
//
// A volume takes one more search of the same kind, along Z.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/measure/distance/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kAnchorSpacing = 16;
constexpr int kTogether = 8;  // Loads that a thread has under way at once.

/// 32 pixels of a row.
struct alignas(8) Word {
  unsigned zeros;
  int next;  ///< The first background pixel after them, or -1.
};

// A warp sweeps a row to the left, in which votes turn it into words, and then back. It takes 32
// words at a time, one for each lane.
template <class T>
__global__ void gaps_along_rows(Mask mask, Word* all_words, View gaps) {
  constexpr int kSweep = kWarpSize * kWarpSize;
  const int y = thread_y();
  const int lane = threadIdx.x;
  if (y >= gaps.height) return;
  const int count = divide_up(gaps.width, kWarpSize);
  Word* words = all_words + std::int64_t{y} * count;
  const auto lowest = [](unsigned bits) { return __ffs(static_cast<int>(bits)) - 1; };
  const auto highest = [](unsigned bits) { return 31 - __clz(static_cast<int>(bits)); };

  int seen = -1;
  for (int first = (gaps.width - 1) / kSweep * kSweep; first >= 0; first -= kSweep) {
    const int own = first + lane * kWarpSize;
    unsigned zeros = 0;
#pragma unroll 1
    for (int part = 0; part < kWarpSize && first + part * kWarpSize < gaps.width;
         part += kTogether) {
      T pixels[kTogether];
      const auto column = [&](int i) { return first + (part + i) * kWarpSize + lane; };
#pragma unroll
      for (int i = 0; i < kTogether; ++i)
        pixels[i] = mask.pixels.row<T>(y)[lesser(column(i), gaps.width - 1)];
#pragma unroll
      for (int i = 0; i < kTogether; ++i) {
        const unsigned votes =
            __ballot_sync(kWholeWarp, column(i) < gaps.width && mask.key_of(pixels[i]) == 0);
        if (lane == part + i) zeros = votes;
      }
    }
    const unsigned having = __ballot_sync(kWholeWarp, zeros != 0);
    const unsigned later = having & ~1U << lane;
    const int next = __shfl_sync(kWholeWarp, own + lowest(zeros), lowest(later));
    if (own < gaps.width) words[own / kWarpSize] = {zeros, later != 0 ? next : seen};
    if (having != 0) seen = __shfl_sync(kWholeWarp, own + lowest(zeros), lowest(having));
  }

  seen = -1;
  for (int first = 0; first < gaps.width; first += kSweep) {
    const int own = first / kWarpSize + lane;
    const Word word = own < count ? words[own] : Word{};
#pragma unroll 4
    for (int i = 0; i < lesser(kWarpSize, count - first / kWarpSize); ++i) {
      const unsigned zeros = __shfl_sync(kWholeWarp, word.zeros, i);
      const int next = __shfl_sync(kWholeWarp, word.next, i);
      const int x = first + i * kWarpSize + lane;
      const auto behind = static_cast<int>(zeros << (kWarpSize - 1 - lane));
      const int to_left = behind != 0 ? __clz(behind) : seen < 0 ? kNoBackground : x - seen;
      const int to_right = zeros >> lane != 0 ? lowest(zeros >> lane)
                           : next < 0         ? kNoBackground
                                              : next - x;
      if (x < gaps.width) gaps.row<int>(y)[x] = lesser(to_left, to_right);
      if (zeros != 0) seen = x - lane + highest(zeros);
    }
  }
}

// The squared distance through a cell that is so many steps away: in exact integers for an image of
// square pixels, and otherwise in floats.
struct ThroughGap {
  __device__ std::int64_t operator()(int gap, int steps) const {
    return squared_length(gap, steps);
  }
  __device__ float finish(std::int64_t squared) const { return distance_from(squared) * unit; }

  float unit;
};

// The same in 32 bits, for an image whose diagonal is shorter than the gap that stands for none.
struct ThroughShortGap {
  static constexpr int kMostSide = 1 << 15;
  static constexpr unsigned kNone = 46'340;

  __device__ unsigned operator()(int gap, int steps) const {
    const unsigned across = min(static_cast<unsigned>(gap), kNone);
    return across * across + steps * steps;
  }
  __device__ float finish(unsigned squared) const {
    return squared >= kNone * kNone ? INFINITY : sqrtf(static_cast<float>(squared)) * unit;
  }

  float unit;
};

template <class Cell>
struct ThroughCell {
  __device__ float operator()(Cell cell, int steps) const {
    auto so_far = static_cast<float>(cell);
    if constexpr (std::is_integral_v<Cell>)
      so_far = cell == kNoBackground ? INFINITY : so_far * so_far;
    return fmaf(static_cast<float>(steps) * static_cast<float>(steps), step_squared, so_far);
  }
  __device__ float finish(float squared) const {
    return unit > 0 ? sqrtf(squared) * unit : squared;
  }

  float step_squared;
  float unit;  ///< 0 leaves the square, for the next search.
};

// The columns of each plane, or the lines along Z through each row of one.
struct Lines {
  int count;
  int length;
  int rows_between_lines;
  int rows_between_cells;

  __host__ __device__ int anchors() const { return (length - 1) / kAnchorSpacing + 2; }
  __device__ int row_of(int line, int cell) const {
    return line * rows_between_lines + cell * rows_between_cells;
  }
};

template <class Cell, class Through>
struct Search {
  using Squared = decltype(std::declval<Through>()(Cell{}, 0));
  struct Nearest {
    Squared squared;
    int cell;
  };

  ConstView cells;
  Lines lines;
  Through through;

  // Searches cells `top` to `bottom` outwards from `own`, until the steps alone are too far.
  __device__ Nearest nearest(int x, int line, int own, int top, int bottom) const {
    const Cell* column = cells.row<Cell>(lines.row_of(line, 0)) + x;
    const unsigned pitch =
        lines.rows_between_cells * static_cast<unsigned>(cells.stride / sizeof(Cell));
    const auto at = [&](int cell) {
      return through(column[std::uint64_t{pitch} * static_cast<unsigned>(cell)], cell - own);
    };
    const int start = clamp_to(own, top, bottom);
    Nearest best{at(start), start};
    const auto consider = [&](int cell) {
      const Squared squared = at(cell);
      if (squared < best.squared) best = {squared, cell};
    };
    const int steps = greater(start - top, bottom - start);
    for (int step = 1; step <= steps; ++step) {
      if (through(Cell{}, abs(start - own) + step) >= best.squared) break;
      consider(greater(start - step, top));
      consider(lesser(start + step, bottom));
    }
    return best;
  }
};

template <class Search>
__global__ void search_from_anchors(Search search, View anchors, int first_anchor) {
  const int x = thread_x();
  if (x >= anchors.width || thread_y() >= anchors.height) return;
  const Lines& lines = search.lines;
  const int anchor = first_anchor + thread_y();
  const int own = lesser(anchor % lines.anchors() * kAnchorSpacing, lines.length - 1);
  anchors.row<int>(thread_y())[x] =
      search.nearest(x, anchor / lines.anchors(), own, 0, lines.length - 1).cell;
}

// A thread takes a few cells of one line. Those of the background need no search, and as the best
// cell never moves up, each search starts where the last one ended.
template <class Cell, class Through>
__global__ void search_between_anchors(Search<Cell, Through> search, ConstView anchors, View out) {
  const Lines& lines = search.lines;
  const int x = thread_x();
  const int runs = divide_up(lines.length, kTogether);
  const int line = thread_y() / runs;
  const int first = (thread_y() - line * runs) * kTogether;
  if (x >= out.width || line >= lines.count) return;
  const int anchor = line * lines.anchors() + first / kAnchorSpacing;
  const int ends[] = {anchors.row<int>(anchor)[x], anchors.row<int>(anchor + 1)[x]};
  unsigned objects = 0;
#pragma unroll
  for (int i = 0; i < kTogether; ++i) {
    const int row = lines.row_of(line, lesser(first + i, lines.length - 1));
    objects |= search.cells.template row<Cell>(row)[x] != 0 ? 1U << i : 0;
  }
  int top = lesser(ends[0], ends[1]);
#pragma unroll 1
  for (int own = first; own < lesser(first + kTogether, lines.length); ++own, objects >>= 1) {
    float distance = 0;
    if ((objects & 1) != 0) {
      const auto nearest = search.nearest(x, line, own, top, greater(ends[0], ends[1]));
      distance = search.through.finish(nearest.squared);
      top = nearest.cell;
    }
    out.row<float>(lines.row_of(line, own))[x] = distance;
  }
}

template <class Cell, class Through>
void launch_search(Queue& queue, const ConstView& cells, const Lines& lines, const Through& through,
                   const View& out) {
  using Kind = Search<Cell, Through>;
  const Kind search{cells, lines, through};
  const View anchors = queue.scratch_image(DType::f32, out.width, lines.count * lines.anchors(), 1);
  const Label label{"search_from_anchors", {.bytes = cells.bytes() + anchors.bytes()}};
  in_bands(queue, label, anchors.height, 4.0 * out.width * lines.length, [&](int first, int count) {
    launch(queue, label, search_from_anchors<Kind>, grid_over(out.width, count), search,
           anchors.band(first, count), first);
  });
  launch(queue, {"search_between_anchors", Cost{2 * out.bytes()}},
         search_between_anchors<Cell, Through>,
         grid_over(out.width, lines.count * divide_up(lines.length, kTogether), kWarpSize, 4),
         search, anchors, out);
}

}  // namespace

void launch_distance(Queue& queue, const Mask& mask, const Metric& metric, const View& out) {
  // Gaps are ints, which take the room of floats. A volume's are gone before its result is written.
  const View spare = queue.scratch_image(DType::f32, out.width, out.height, 1);
  const View gaps = mask.planes > 1 ? out : spare;
  Word* words = queue.scratch<Word>(std::size_t{1} * out.height * divide_up(out.width, kWarpSize));
  with_sample_type(mask.pixels.dtype, [&]<class T>(T) {
    launch(queue, {"gaps_along_rows", Cost{mask.pixels.bytes() + gaps.bytes()}}, gaps_along_rows<T>,
           grid_over(kWarpSize, out.height, kWarpSize, 4), mask, words, gaps);
  });
  const int height = mask.height();
  const Lines columns{mask.planes, height, height, 1};
  if (mask.planes > 1) {
    launch_search<int>(queue, gaps, columns, ThroughCell<int>{metric.y_squared, 0}, spare);
    launch_search<float>(queue, spare, {height, mask.planes, 1, height},
                         ThroughCell<float>{metric.z_squared, metric.unit}, out);
  } else if (metric.y_squared != 1) {
    launch_search<int>(queue, gaps, columns, ThroughCell<int>{metric.y_squared, metric.unit}, out);
  } else if (greater(out.width, height) <= ThroughShortGap::kMostSide) {
    launch_search<int>(queue, gaps, columns, ThroughShortGap{metric.unit}, out);
  } else {
    launch_search<int>(queue, gaps, columns, ThroughGap{metric.unit}, out);
  }
}

}  // namespace warplight::ops
