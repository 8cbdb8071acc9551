#include "app/desktop/hand/gesture.hpp"

#include <algorithm>

#include "compute/ops/operations.hpp"

namespace warplight::desktop {

std::unique_ptr<Gesture> gesture_for(const std::string& operation) {
  if (operation == "crop") return crop_gesture();
  if (operation == "perspective") return perspective_gesture();
  if (operation == "rotate") return levelling_gesture();
  if (operation == "white_balance") return picking_gesture();
  const Operation* known = ops::catalog().find(operation);
  const bool has_marks =
      known != nullptr && std::ranges::count(known->parameters, kMarksKey, &Parameter::name) > 0;
  return has_marks ? marking_gesture(operation) : nullptr;
}

}  // namespace warplight::desktop
