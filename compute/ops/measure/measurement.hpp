#pragma once

// What the declarations of measurements share.

#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {

/// Throws unless the first input has one channel.
void require_mask(const Request& request);
/// Throws unless there are so few pixels that an int can number them.
void require_numbered_pixels(const Shape& shape);

/// The layout of the labels of the first input, which must be a mask.
Layout labels_layout(const Request& request);

Layout table_layout(int rows, const std::vector<std::string>& columns);

/// "red", "green" and so on for the channels of a colour image, and otherwise their numbers.
std::string channel_name(const Layout& layout, int channel);

Parameter connectivity_parameter();
Parameter volume_connectivity_parameter();
bool joins_diagonals(const Request& request);

/// Masks of awkward sizes and of each type: overlapping discs, some of them rings, then sparse and
/// dense speckle, nothing and everything. The settings take turns.
TestCases mask_cases(const std::vector<std::string>& settings);
TestCases volume_mask_cases(const std::vector<std::string>& settings);

/// The overload of an image operation for dense matrices, which reads labels and f64 as they are.
/// It changes the first `inputs` inputs.
Operation on_matrices(Operation operation, int inputs = 1);

/// The same for an operation on masks or labels, which no table of numbers is.
Operation on_matrix_masks(Operation operation);

}  // namespace warplight::ops
