#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

struct ListedObject {
  std::int64_t grid;  ///< The plane or the time that it is in, or 0 if there is only one.
  int label;
  double number;

  WARPLIGHT_PORTABLE bool is_before(const ListedObject& other) const {
    return grid != other.grid ? grid < other.grid : label < other.label;
  }
};

struct LookUpObject {
  Mask labels;
  int rows_of_grid;
  const ListedObject* listed;  ///< In order.
  int count;
  double otherwise;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const ListedObject own{y / rows_of_grid, labels.key_at(x, y), 0};
    const int place =
        own.label == 0 ? count : bisect(0, count, [&](int i) { return listed[i].is_before(own); });
    out.set(x, y, 0,
            place < count && !own.is_before(listed[place]) ? listed[place].number : otherwise);
  }
};

}  // namespace warplight::ops
