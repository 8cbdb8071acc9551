#pragma once

// What the operations on whole stacks share.

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops::volume {

inline Port stack_input() { return image_input().taking(Unit::stack); }

/// The overload for stacks of labels and other numbers, which stay in their type.
Operation on_stacks_of_numbers(Operation operation, const std::vector<DType>& dtypes);

/// Each of `settings` on noise of 4 times, 5 planes and 3 channels, in each type.
TestCases stack_cases(const std::vector<std::string>& settings, int inputs = 1);

/// The facts of some of an image's channels.
Facts facts_of_channels(const Layout& image, const Span& channels);

/// Copies the rows that two tiles share, or `channels` of them to the channels from `first_to`.
void copy_part(Call& call, const ConstView& from, const Tile& from_tile, const Span& channels,
               const View& to, const Tile& to_tile, int first_to);

/// For references. A position has one number for each Dimension.
using Position = std::array<int, 5>;
double sample_of(const ConstStorage& data, const Position& at);
void set_each_position(const Storage& result, const std::function<double(const Position&)>& value);

}  // namespace warplight::ops::volume
