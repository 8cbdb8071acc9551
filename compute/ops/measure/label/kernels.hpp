#pragma once

#include "compute/cuda/stream/queue.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

struct Labelling {
  Mask mask;
  int* labels;  ///< One for each pixel, with no padding.
  bool diagonals = true;
  int min_area = 0;
  bool clear_border = false;
};

/// The GPU's side of label_objects.
int launch_label(cuda::Queue& queue, const Labelling& job);

/// Of the objects in a u8 image, sets to 255 those that have a pixel of the value `mark`, and to 0
/// the others. Diagonal neighbours are joined.
void launch_keep_marked(cuda::Queue& queue, const View& image, int mark);

/// The root of a tree in a union-find forest on the host. It halves the path as it goes.
inline int root_in(int* parents, int node) {
  while (parents[node] != node) node = parents[node] = parents[parents[node]];
  return node;
}

}  // namespace warplight::ops
