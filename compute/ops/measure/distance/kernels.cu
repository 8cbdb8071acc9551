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

// A warp sweeps a row to the right and then back, and a vote shows it 32 pixels at a time.
__global__ void gaps_along_rows(Mask mask, View gaps) {
  const int y = thread_y();
  const int lane = threadIdx.x;
  if (y >= gaps.height) return;
  int* row = gaps.row<int>(y);

  int seen = -1;
#pragma unroll 4
  for (int first = 0; first < gaps.width; first += kWarpSize) {
    const int x = first + lane;
    const unsigned zeros = __ballot_sync(kWholeWarp, x < gaps.width && mask.key_at(x, y) == 0);
    const auto behind = static_cast<int>(zeros << (kWarpSize - 1 - lane));
    if (x < gaps.width) row[x] = behind != 0 ? __clz(behind) : seen < 0 ? kNoBackground : x - seen;
    if (zeros != 0) seen = first + kWarpSize - 1 - __clz(static_cast<int>(zeros));
  }

  seen = -1;
  for (int first = (gaps.width - 1) / kWarpSize * kWarpSize; first >= 0; first -= kWarpSize) {
    const int x = first + lane;
    const int gap = x < gaps.width ? row[x] : kNoBackground;
    const unsigned zeros = __ballot_sync(kWholeWarp, gap == 0);
    const auto ahead = static_cast<int>(zeros >> lane);
    const int other = ahead != 0 ? __ffs(ahead) - 1 : seen < 0 ? kNoBackground : seen - x;
    if (x < gaps.width && other < gap) row[x] = other;
    if (zeros != 0) seen = first + __ffs(static_cast<int>(zeros)) - 1;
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
    const auto at = [&](int cell) {
      return through(cells.row<Cell>(lines.row_of(line, cell))[x], cell - own);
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

// The threads of a block lie along the lines, and so search the same cells.
template <class Search>
__global__ void search_between_anchors(Search search, ConstView anchors, View out) {
  const int x = thread_x();
  if (x >= out.width || thread_y() >= out.height) return;
  const Lines& lines = search.lines;
  const int line = lines.count == 1 ? 0 : thread_y() / lines.length;
  const int own = thread_y() - line * lines.length;
  const int anchor = line * lines.anchors() + own / kAnchorSpacing;
  const int first = anchors.row<int>(anchor)[x];
  const int second = anchors.row<int>(anchor + 1)[x];
  out.row<float>(lines.row_of(line, own))[x] = search.through.finish(
      search.nearest(x, line, own, lesser(first, second), greater(first, second)).squared);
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
  launch(queue, {"search_between_anchors", {.bytes = 2 * out.bytes()}},
         search_between_anchors<Kind>, grid_over(out.width, out.height), search, anchors, out);
}

}  // namespace

void launch_distance(Queue& queue, const Mask& mask, const Metric& metric, const View& out) {
  // Gaps are ints, which take the room of floats. A volume's are gone before its result is written.
  const View spare = queue.scratch_image(DType::f32, out.width, out.height, 1);
  const View gaps = mask.planes > 1 ? out : spare;
  launch(queue, {"gaps_along_rows", {.bytes = mask.pixels.bytes() + gaps.bytes()}}, gaps_along_rows,
         grid_over(kWarpSize, out.height, kWarpSize, 4), mask, gaps);
  const int height = mask.height();
  const Lines columns{mask.planes, height, height, 1};
  if (mask.planes > 1) {
    launch_search<int>(queue, gaps, columns, ThroughCell<int>{metric.y_squared, 0}, spare);
    launch_search<float>(queue, spare, {height, mask.planes, 1, height},
                         ThroughCell<float>{metric.z_squared, metric.unit}, out);
  } else if (metric.y_squared != 1) {
    launch_search<int>(queue, gaps, columns, ThroughCell<int>{metric.y_squared, metric.unit}, out);
  } else {
    launch_search<int>(queue, gaps, columns, ThroughGap{metric.unit}, out);
  }
}

}  // namespace warplight::ops
