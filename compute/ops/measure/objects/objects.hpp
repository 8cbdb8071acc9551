#pragma once

// Whether an image's objects are told apart by their numbers, or only by the gaps between them.

#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/objects/kernels.hpp"

namespace warplight::ops {

/// For each step that reads objects.
Parameter binary_parameter();

ObjectNumbers scan_objects(Call& call);

/// The first input's objects.
struct Objects {
  /// It goes by value for labels, and for any other whole numbers of which several are not zero,
  /// unless a step has shaded them or `binary` is set.
  Mask mask;
  // If it goes by value: the extremes of the labels, or 0.
  int least = 0;
  int most = 0;
};

Objects objects_of(Call& call);

/// Whether the first input goes by value, whatever its numbers are.
bool is_known_as_labels(const Request& request);

/// The first input.
Mask mask_of(const Call& call, bool by_value = false);

/// Numbers the objects from 1, in the order of their first pixels, and returns how many there are.
int label_objects(Call& call, const Labelling& job);

/// The mask of objects_of, or one that parts the pixels alike and is found sooner.
Mask parting_of(Call& call);

// Whether the masks of those two would go by value, for an input in tiles.
bool goes_by_value(TiledCall& whole);
bool parts_by_value(TiledCall& whole);

/// Labels from 1 up, so few that each can have a row of sums.
struct DenseLabels {
  ConstView labels;  ///< i32
  int highest = 0;
  Array<int> numbers;  ///< What the user calls each, if that is another number.
  Storage storage;
};

/// `objects` must go by value.
DenseLabels dense_labels_of(Call& call, const Objects& objects);

}  // namespace warplight::ops
