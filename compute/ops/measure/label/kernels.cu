// Connected components by union-find. Every pixel points to an earlier pixel of its object, so the
// root of each tree is the object's first pixel, however the threads race. Numbering the roots in
// order then gives the same labels as a scan on one core.

#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/ranking.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kBackground = -1;

// A warp lies along a row, so one vote tells each pixel where its run starts within the warp.
__global__ void link_runs(Mask mask, int* parents) {
  const int x = thread_x();
  const int y = thread_y();
  const int lane = threadIdx.x;
  const int key = mask.key_at(x, y);
  const int left = __shfl_up_sync(kWholeWarp, key, 1);
  const unsigned starts = __ballot_sync(kWholeWarp, lane == 0 || key != left);
  if (x >= mask.pixels.width || y >= mask.pixels.height) return;
  const int behind = __clz(static_cast<int>(starts << (kWarpSize - 1 - lane)));
  const int pixel = y * mask.pixels.width + x;
  parents[pixel] = key != 0 ? pixel - behind : kBackground;
}

// Shortens the path as it goes. That needs no atomics: it never writes to a root, and whichever of
// two racing writes wins, the node points to one of its ancestors.
__device__ int find_root(volatile int* parents, int node) {
  int parent = parents[node];
  while (parent != node) {
    const int grandparent = parents[parent];
    if (grandparent != parent) parents[node] = grandparent;
    node = parent;
    parent = grandparent;
  }
  return node;
}

__device__ void unite(int* parents, int a, int b) {
  while (true) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    // The swap fails if another thread has just given the later root a parent.
    const int later = greater(a, b);
    if (a == b || atomicCAS(parents + later, later, lesser(a, b)) == later) return;
  }
}

// Two runs that touch are joined once, where they first meet, and not at every pixel.
template <bool IsVolume>
__global__ void join_runs(Mask mask, int height, bool diagonals, int* parents) {
  const int x = thread_x();
  const int row = thread_y();
  const int key = mask.key_at(x, row);
  if (key == 0) return;
  const int width = mask.pixels.width;
  const int pixel = row * width + x;
  const bool left = mask.key_at(x - 1, row) == key;
  if (left && threadIdx.x == 0) unite(parents, pixel, pixel - 1);

  // Returns whether the pixel straight across in that row is of the object.
  const auto join_to = [&](int other_row) {
    const auto same = [&](int dx) { return mask.key_at(x + dx, other_row) == key; };
    const int across = other_row * width + x;
    const bool before = same(-1);
    if (same(0)) {
      if (!left || !before) unite(parents, pixel, across);
      return true;
    }
    if (diagonals && before && !left) unite(parents, pixel, across - 1);
    if (diagonals && same(1) && mask.key_at(x + 1, row) != key) unite(parents, pixel, across + 1);
    return false;
  };
  const int y = IsVolume ? row % height : row;
  if (y > 0) join_to(row - 1);
  // If the voxel straight behind is of the object, its own plane joins it to those around it.
  if (!IsVolume || row < height || join_to(row - height) || !diagonals) return;
  if (y > 0) join_to(row - height - 1);
  if (y + 1 < height) join_to(row - height + 1);
}

// `areas` may be null. The pixels of one object in a warp share one atomic addition.
__global__ void point_to_roots(int pixels, int* parents, int* areas) {
  const auto pixel = static_cast<int>(thread_index());
  int root = pixel < pixels ? parents[pixel] : kBackground;
  if (root != kBackground) {
    while (parents[root] != root) root = parents[root];
    parents[pixel] = root;
  }
  if (areas == nullptr) return;
  const unsigned peers = __match_any_sync(kWholeWarp, root);
  const bool leads = threadIdx.x % kWarpSize + 1 == __ffs(static_cast<int>(peers));
  if (leads && root != kBackground) atomicAdd(areas + root, __popc(peers));
}

// An object with no area is dropped. A warp takes all of a row on a face, and the ends of any
// other.
__global__ void clear_border_objects(Mask mask, const int* roots, int* areas) {
  const int row = thread_y();
  const int width = mask.pixels.width;
  if (row >= mask.pixels.height) return;
  const int step = mask.is_on_face(row) ? 1 : greater(width - 1, 1);
  for (std::int64_t x = std::int64_t{threadIdx.x} * step; x < width;
       x += std::int64_t{kWarpSize} * step) {
    const int root = roots[row * width + x];
    if (root != kBackground) areas[root] = 0;
  }
}

struct KeptRoot {
  const int* roots;
  const int* areas;  // Null if all objects are kept.
  int min_area;

  __device__ bool keeps(int root) const { return areas == nullptr || areas[root] >= min_area; }
  __device__ bool operator()(int pixel) const { return roots[pixel] == pixel && keeps(pixel); }
};

struct NumberRoot {
  int* labels;

  __device__ void operator()(int root, int rank) const { labels[root] = rank + 1; }
};

__global__ void copy_from_roots(int pixels, KeptRoot kept, int* labels) {
  const auto pixel = static_cast<int>(thread_index());
  if (pixel >= pixels) return;
  const int root = kept.roots[pixel];
  if (root == kBackground || !kept.keeps(root)) {
    labels[pixel] = 0;
  } else if (root != pixel) {
    labels[pixel] = labels[root];
  }
}

}  // namespace

int launch_label(Queue& queue, const Labelling& job) {
  const ConstView& in = job.mask.pixels;
  const int pixels = in.width * in.height;
  const Cost with_mask{.bytes = in.bytes() + 4.0 * pixels};
  const Cost rewrite{.bytes = 8.0 * pixels};
  int* parents = queue.scratch<int>(pixels);
  int* areas = job.min_area > 1 || job.clear_border ? queue.scratch<int>(pixels) : nullptr;
  if (areas != nullptr) {
    queue.timed({"clear areas", {.bytes = 4.0 * pixels}},
                [&] { queue.zero(areas, sizeof(int) * pixels); });
  }

  const Grid grid = grid_over(in.width, in.height);
  launch(queue, {"link_runs", with_mask}, link_runs, grid, job.mask, parents);
  launch(queue, {"join_runs", with_mask}, job.mask.planes > 1 ? join_runs<true> : join_runs<false>,
         grid, job.mask, job.mask.height(), job.diagonals, parents);
  launch(queue, {"point_to_roots", rewrite}, point_to_roots, grid_along(pixels), pixels, parents,
         areas);
  if (job.clear_border) {
    launch(queue, {"clear_border_objects", {.bytes = 8.0 * (in.width + in.height)}},
           clear_border_objects, grid_over(kWarpSize, in.height), job.mask, parents, areas);
  }
  const KeptRoot kept{parents, areas, greater(job.min_area, 1)};
  const Ranking ranking(queue, "count roots", pixels, kept);
  ranking.for_each("number roots", NumberRoot{job.labels});
  launch(queue, {"copy_from_roots", rewrite}, copy_from_roots, grid_along(pixels), pixels, kept,
         job.labels);
  return ranking.total();
}

}  // namespace warplight::ops
