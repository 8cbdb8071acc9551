#pragma once

// What the steps that take marks, or an image of them, share.

#include "compute/core/drawing/coverage.hpp"
#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops {

Parameter marks_parameter(std::string help);

/// The marks of a step that apply to its first input, in that one's own pixels. `dropped` is told
/// how many were drawn on other files or planes.
Marks own_marks(const Request& request, int* dropped = nullptr);

/// If a step has marks, a `paint` step that feeds them to a port, with these further settings.
std::vector<Feed> painted_for(const Step& step, const std::string& port, Settings settings = {});

/// Throws unless an input has one channel of unblended numbers, on the grid of the first. `noun` is
/// a plural.
void require_numbers_under(const Request& request, int input, std::string_view noun);

/// Labels of the first input's grid.
Layout stack_of_labels(const Request& request, DType dtype);

}  // namespace warplight::ops
