#pragma once

#include <unordered_map>

#include "compute/core/drawing/coverage.hpp"
#include "compute/core/value/view.hpp"

namespace warplight::ops {

/// Applies marks to the i32 labels of one image or volume, on the host. After one pass that finds
/// where each object lies, a mark costs no more than the objects that it touches.
class LabelEditor {
 public:
  explicit LabelEditor(const Volume& labels);

  /// Returns false if it was meant for objects, and touched too few.
  bool apply(const Mark& mark);

 private:
  struct Place {
    int x;
    int y;
    int z;
  };
  struct Bounds {
    Place least{INT32_MAX, INT32_MAX, INT32_MAX};
    Place most{-1, -1, -1};

    void include(const Place& place);
    bool contains(const Place& place) const;
  };

  int& at(const Place& place) const { return labels_.row<int>(place.y, place.z)[place.x]; }
  void set(const Place& place, int label);
  int new_label();
  std::vector<Place> places_of(int label) const;
  template <class Visit>
  void for_each_under(const Mark& mark, const Visit& visit) const;
  std::vector<int> labels_under(const Mark& mark) const;
  bool split(int label, const std::vector<RowSpan>& cut);

  Volume labels_;
  std::unordered_map<int, Bounds> bounds_;  // None is too small, but some may be too large.
  int highest_ = 0;
};

}  // namespace warplight::ops
