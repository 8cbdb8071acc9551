#include "compute/ops/drawing/correct/editor.hpp"

#include <algorithm>
#include <set>

#include "compute/core/error.hpp"

namespace warplight::ops {

void LabelEditor::Bounds::include(const Place& place) {
  least = {std::min(least.x, place.x), std::min(least.y, place.y), std::min(least.z, place.z)};
  most = {std::max(most.x, place.x), std::max(most.y, place.y), std::max(most.z, place.z)};
}

bool LabelEditor::Bounds::contains(const Place& place) const {
  return place.x >= least.x && place.x <= most.x && place.y >= least.y && place.y <= most.y &&
         place.z >= least.z && place.z <= most.z;
}

LabelEditor::LabelEditor(const Volume& labels) : labels_(labels) {
  for (int row = 0; row < labels.rows.height; ++row) {
    const int* line = labels.rows.row<int>(row);
    for (int start = 0, end = 0; start < labels.width(); start = end) {
      while (end < labels.width() && line[end] == line[start]) ++end;
      for (const int x : {start, end - 1})
        set({x, row % labels.height, row / labels.height}, line[start]);
    }
  }
}

void LabelEditor::set(const Place& place, int label) {
  at(place) = label;
  if (label != 0) bounds_[label].include(place);
  highest_ = std::max(highest_, label);
}

int LabelEditor::new_label() {
  if (highest_ == INT32_MAX)
    throw Error("no number is left for a new object; add a label step first");
  return ++highest_;
}

std::vector<LabelEditor::Place> LabelEditor::places_of(int label) const {
  const auto& [least, most] = bounds_.at(label);
  std::vector<Place> places;
  for (int z = least.z; z <= most.z; ++z) {
    for (int y = least.y; y <= most.y; ++y) {
      for (int x = least.x; x <= most.x; ++x) {
        if (at({x, y, z}) == label) places.push_back({x, y, z});
      }
    }
  }
  return places;
}

template <class Visit>
void LabelEditor::for_each_under(const Mark& mark, const Visit& visit) const {
  const int plane = mark.ground.plane;
  const std::vector<RowSpan> spans = spans_of(mark, labels_.width(), labels_.height);
  for (int z = std::max(plane, 0); z < (plane < 0 ? labels_.depth : plane + 1); ++z) {
    for (const RowSpan& span : spans) {
      for (int x = span.first; x < span.end; ++x) visit(Place{x, span.y, z});
    }
  }
}

std::vector<int> LabelEditor::labels_under(const Mark& mark) const {
  std::set<int> found;
  const Vertex& first = mark.points.front();
  // A click means its own pixel, where a line must not slip between two.
  for_each_under(mark, [&](const Place& place) {
    if (mark.points.size() > 1 ||
        (place.x == std::floor(first.x) && place.y == std::floor(first.y)))
      found.insert(at(place));
  });
  found.erase(0);
  return {found.begin(), found.end()};
}

// The cut goes through every plane. What it parts gets new numbers, but for the first piece, and
// then the pieces grow back over it.
bool LabelEditor::split(int label, const std::vector<RowSpan>& cut) {
  const auto is_cut = [&](const Place& place) {
    const auto span =
        std::ranges::upper_bound(cut, std::pair(place.y, place.x), {},
                                 [](const RowSpan& one) { return std::pair(one.y, one.end); });
    return span != cut.end() && span->y == place.y && span->first <= place.x;
  };
  const Bounds bounds = bounds_.at(label);
  const std::vector<Place> places = places_of(label);
  const auto index_of = [&](const Place& place) {
    const auto& [least, most] = bounds;
    return (std::int64_t{place.z - least.z} * (most.y - least.y + 1) + place.y - least.y) *
               (most.x - least.x + 1) +
           place.x - least.x;
  };
  std::vector<int> pieces(index_of(bounds.most) + 1);
  std::vector<Place> reached;
  const auto spread = [&](std::size_t next, bool over_cut) {
    for (; next < reached.size(); ++next) {
      const Place from = reached[next];
      for (int i = 0; i < 27; ++i) {
        const Place to{from.x + i % 3 - 1, from.y + i / 3 % 3 - 1, from.z + i / 9 - 1};
        if (!bounds.contains(to) || at(to) != label || pieces[index_of(to)] != 0 ||
            is_cut(to) != over_cut)
          continue;
        pieces[index_of(to)] = pieces[index_of(from)];
        reached.push_back(to);
      }
    }
  };
  int count = 0;
  for (const Place& place : places) {
    if (pieces[index_of(place)] != 0 || is_cut(place)) continue;
    pieces[index_of(place)] = count++ == 0 ? label : new_label();
    reached.push_back(place);
    spread(reached.size() - 1, false);
  }
  spread(0, true);
  for (const Place& place : reached) set(place, pieces[index_of(place)]);
  return count > 1;
}

bool LabelEditor::apply(const Mark& mark) {
  if (mark.has_value() || mark.form == Mark::Form::grow) {
    int label = mark.value;
    if (mark.form == Mark::Form::grow) {
      const std::vector<int> under =
          labels_under({.points = {mark.points[0]}, .ground = mark.ground});
      label = under.empty() ? new_label() : under[0];
    }
    for_each_under(mark, [&](const Place& place) { set(place, label); });
    return true;
  }
  const std::vector<int> touched = labels_under(mark);
  bool has_worked = mark.form == Mark::Form::merge
                        ? touched.size() > 1
                        : mark.form == Mark::Form::remove && !touched.empty();
  for (const int label : touched) {
    if (mark.form == Mark::Form::split) {
      has_worked = split(label, spans_of(mark, labels_.width(), labels_.height)) || has_worked;
    } else {
      for (const Place& place : places_of(label))
        set(place, mark.form == Mark::Form::merge ? touched[0] : 0);
    }
  }
  return has_worked;
}

}  // namespace warplight::ops
