#pragma once

// How well found objects match true ones.

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops {

inline constexpr std::array kScoreColumns = {"f1",  "precision", "recall", "mean_iou",
                                             "iou", "found",     "true",   "matched"};

Parameter iou_parameter();

/// Whether the one has objects, and the other can be the true ones: it has objects too, or is one
/// channel from another file.
bool are_objects(const Layout& found, const Layout& truth);

inline bool scores_objects(const Request& request) {
  return are_objects(request.layout(0), request.layout(1));
}

/// Writes those numbers for the call's two inputs, to memory where it works.
void write_scores(Call& call, double* to);

}  // namespace warplight::ops
