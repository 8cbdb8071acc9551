#include "compute/ops/measure/label/tiles.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

/// The labels on one side of a tile.
struct Face {
  Tile place;
  std::vector<int> labels;
  int first_part = 0;  ///< Among the parts of all tiles.
};

Face face_of(Call& call, const Storage& labels, const Tile& tile, const Tile& place) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Storage copy = call.temporary(shape_of_tile(labels.shape, place));
  dispatcher.copy_shared_rows(labels.view(), tile, copy.view(), place);
  return {place, dispatcher.download(copy.view().row<int>(0), copy.shape.samples())};
}

/// A union-find forest over the parts of all tiles. A pixel that two tiles have joins its two
/// parts.
class PartForest {
 public:
  explicit PartForest(int width) : width_(width) {}

  std::size_t size() const { return parts_.size(); }

  void add(const Tile& tile, const std::vector<ObjectPart>& parts,
           const std::vector<Face>& near_faces, const std::vector<Face>& far_faces) {
    if (parts.size() > INT_MAX - size())
      throw Error("there are more objects than labels of 32 bits");
    const auto first = static_cast<int>(size());
    parts_.insert(parts_.end(), parts.begin(), parts.end());
    parents_.resize(size());
    std::iota(parents_.begin() + first, parents_.end(), first);
    std::erase_if(faces_,
                  [&](const Face& old) { return old.place.planes.end() <= tile.planes.first; });
    for (const Face& ours : near_faces) {
      for (const Face& theirs : faces_) join(ours, first, theirs);
    }
    for (const Face& face : far_faces) faces_.push_back({face.place, face.labels, first});
  }

  /// For each part, its object's number in the order of their first pixels, or 0 if that is
  /// dropped.
  std::vector<int> numbers(const Labelling& how, int& objects) && {
    std::vector<int> roots;
    for (int i = 0; i < std::ssize(parts_); ++i) {
      ObjectPart& whole = parts_[parents_[i] = parents_[parents_[i]]];
      if (parents_[i] == i) {
        roots.push_back(i);
        continue;
      }
      whole = {std::max(whole.earliness, parts_[i].earliness), whole.area + parts_[i].area,
               whole.touches_edge | parts_[i].touches_edge};
    }
    std::erase_if(roots, [&](int root) {
      return (how.min_area > 1 && std::cmp_less(parts_[root].area, how.min_area)) ||
             (how.clear_border && parts_[root].touches_edge != 0);
    });
    std::ranges::sort(roots, std::greater{}, [&](int root) { return parts_[root].earliness; });
    std::vector<int> numbers(size());
    for (const int root : roots) numbers[root] = ++objects;
    for (std::size_t i = 0; i < size(); ++i) numbers[i] = numbers[parents_[i]];
    return numbers;
  }

 private:
  void join(const Face& ours, int first, const Face& theirs) {
    for (const RowRun& run : shared_rows(ours.place, theirs.place)) {
      const int* own = &ours.labels[std::size_t{1} * run.from * width_];
      const int* other = &theirs.labels[std::size_t{1} * run.to * width_];
      for (std::size_t i = 0; i < std::size_t{1} * run.count * width_; ++i) {
        if (own[i] == 0 || other[i] == 0) continue;
        if (i > 0 && own[i] == own[i - 1] && other[i] == other[i - 1]) continue;
        const int a = root_in(parents_.data(), first + own[i] - 1);
        const int b = root_in(parents_.data(), theirs.first_part + other[i] - 1);
        parents_[greater(a, b)] = lesser(a, b);
      }
    }
  }

  int width_;
  std::vector<ObjectPart> parts_;
  std::vector<int> parents_;
  std::vector<Face> faces_;  // Those that later tiles may overlap.
};

DerivedMask input_in(const std::vector<Tile>& own_tiles, const Shape& shape) {
  return {own_tiles, overlapping(own_tiles, shape),
          [](Call& call, int /*index*/) { return call.input_data(); }};
}

}  // namespace

std::vector<Tile> overlapping(std::vector<Tile> own, const Shape& shape) {
  for (Tile& tile : own)
    tile = {tile.times, tile.planes.grown(1, 0, shape.planes), tile.rows.grown(1, 0, shape.rows)};
  return own;
}

TileSize size_with_margin(const TiledCall& whole) {
  constexpr int kMargin = 16;
  TileSize size = whole.tile_size();
  const double deep =
      std::min<double>(size.planes + 2 * kMargin * planes_per_pixel(whole), whole.shape().planes);
  const double rows = 1.0 * size.planes * size.rows / deep - 2 * kMargin;
  // Whole planes need no margin of rows, and a little too much still fits.
  if (rows < 0.7 * size.rows)
    size.rows = std::min(std::max(static_cast<int>(rows), kMargin), size.rows);
  return size;
}

std::vector<Tile> around_objects(TiledCall& whole, const std::vector<Tile>& own_tiles) {
  const Shape& shape = whole.shape();
  const TiledLabels objects(whole, {}, input_in(own_tiles, shape));
  std::vector<ObjectExtent> extents(objects.objects());
  whole.pass(objects.tiles(), [&](Call& call, int index) {
    const Dispatcher dispatcher = dispatcher_of(call);
    const TiledLabels::Labelled own = objects.label(call, index);
    const View labels = own.storage.view();
    const Array<ObjectExtent> found = dispatcher.zeros<ObjectExtent>(own.parts);
    dispatcher.grid(moving("find extents", labels.bytes()), labels.width, labels.height,
                    FindExtents{own.tile, found.data()}, 2);
    return [&, index, parts = dispatcher.download(found)] {
      for (auto part = parts.begin(); const int object : objects.numbers_in(index))
        extents[object - 1].include(*part++);
    };
  });
  std::vector<Tile> reads = objects.tiles();
  for (int index = 0; Tile & read : reads) {
    ObjectExtent all{
        ~static_cast<unsigned>(read.rows.first), static_cast<unsigned>(read.rows.end() - 1),
        ~static_cast<unsigned>(read.planes.first), static_cast<unsigned>(read.planes.end() - 1)};
    for (const int object : objects.numbers_in(index++)) all.include(extents[object - 1]);
    const auto with_rim = [](unsigned first, unsigned last, int size) {
      return Span{static_cast<int>(first), static_cast<int>(last - first + 1)}.grown(1, 1, size);
    };
    read.rows = with_rim(~all.above, all.last_row, shape.rows);
    read.planes = with_rim(~all.before, all.last_plane, shape.planes);
  }
  return reads;
}

TiledLabels::TiledLabels(TiledCall& whole, const Labelling& how)
    : TiledLabels(whole, how, input_in(whole.tiles(), whole.shape())) {}

TiledLabels::TiledLabels(TiledCall& whole, const Labelling& how, DerivedMask mask)
    : how_(how), mask_(std::move(mask)), tiles_(overlapping(mask_.own_tiles, whole.shape())) {
  const Shape& shape = whole.shape();
  PartForest forest(shape.cols);
  whole.pass(mask_.reads, [&](Call& call, int index) {
    const Dispatcher dispatcher = dispatcher_of(call);
    const Labelled labelled = label(call, index);
    const View labels = labelled.storage.view();
    const Array<ObjectPart> parts = dispatcher.zeros<ObjectPart>(labelled.parts);
    dispatcher.grid(moving("describe parts", labels.bytes()), labels.width, labels.height,
                    DescribeParts{labelled.tile, shape.rows, shape.planes,
                                  how.min_area > 1 || how.clear_border, parts.data()},
                    2);
    const Tile& tile = tiles_[index];
    std::vector<Face> near;
    std::vector<Face> far;
    const auto take = [&](std::vector<Face>& faces, const Span& planes, const Span& rows) {
      faces.push_back(face_of(call, labelled.storage, tile, {tile.times, planes, rows}));
    };
    if (labelled.tile.shared_planes > 0) take(near, {tile.planes.first}, tile.rows);
    if (labelled.tile.shared_rows > 0) take(near, tile.planes, {tile.rows.first});
    if (tile.planes.end() < shape.planes) take(far, {tile.planes.end() - 1}, tile.rows);
    if (tile.rows.end() < shape.rows) take(far, tile.planes, {tile.rows.end() - 1});
    return [&, found = dispatcher.download(parts), near = std::move(near), far = std::move(far)] {
      forest.add(tile, found, near, far);
      starts_.push_back(forest.size());
    };
  });
  numbers_ = std::move(forest).numbers(how, objects_);
}

TiledLabels::Labelled TiledLabels::label(Call& call, int index) const {
  const Tile& tile = tiles_[index];
  const Tile& own = mask_.own_tiles[index];
  const ConstStorage mask = mask_.make(call, index);
  const Storage storage = call.temporary(shape_of_tile(labels_layout(call).shape, tile));
  const int parts =
      label_objects(call, {{mask.view(), how_.mask.inverted, how_.mask.by_value, tile.planes.count},
                           storage.view().row<int>(0),
                           how_.diagonals});
  return {storage,
          {storage.volume(), tile.rows.first, tile.planes.first, own.rows.first - tile.rows.first,
           own.planes.first - tile.planes.first},
          parts,
          mask};
}

std::span<const int> TiledLabels::numbers_in(int index) const {
  return std::span(numbers_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

void TiledLabels::relabel(std::span<const int> new_numbers) {
  for (int& number : numbers_) number = number == 0 ? 0 : new_numbers[number - 1];
}

Storage TiledLabels::renumbered(Call& call, int index, bool as_in_whole) const {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Labelled labelled = label(call, index);
  const std::span<const int> numbers = numbers_in(index);
  if (labelled.parts != std::ssize(numbers))
    throw Error("the input changed while it was being labelled; run it again");
  const Array<int> table =
      as_in_whole ? dispatcher.upload(std::vector(numbers.begin(), numbers.end())) : Array<int>{};
  const View labels = labelled.storage.view();
  dispatcher.grid(moving("renumber", 2 * labels.bytes()), labels.width, labels.height,
                  RenumberObjects{labelled.tile, table.data()}, 2);
  return labelled.storage;
}

Storage TiledLabels::own_labels(Call& call, int index) const {
  return renumbered(call, index, false);
}

Storage TiledLabels::labels_of(const Tile& wanted, const TiledCall::RunOnTile& run) const {
  Storage result;
  for (int index = 0; index < std::ssize(tiles_); ++index) {
    if (!overlap_of(mask_.own_tiles[index], wanted)) continue;
    run(mask_.reads[index], [&](Call& call) {
      const Storage labels = renumbered(call, index, true);
      if (result.arrays.empty()) result = call.temporary(shape_of_tile(labels.shape, wanted));
      dispatcher_of(call).copy_shared_rows(labels.view(), tiles_[index], result.view(), wanted);
    });
  }
  return result;
}

Value labels_value(TiledCall& whole, TiledLabels labels) {
  whole.figure("objects", labels.objects());
  return whole.deferred(
      labels_layout(whole),
      [labels = std::move(labels)](const Tile& tile, const TiledCall::RunOnTile& run) {
        return labels.labels_of(tile, run);
      });
}

Value label_in_tiles(TiledCall& whole) {
  return labels_value(whole, {whole,
                              {{.by_value = parts_by_value(whole)},
                               nullptr,
                               joins_diagonals(whole),
                               whole.arguments().integer("min_area"),
                               whole.arguments().boolean("clear_border")}});
}

}  // namespace warplight::ops
