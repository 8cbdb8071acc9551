#pragma once

// How painted pixels become rows of a table.

#include "compute/ops/learning/pixels/features/bank.hpp"

namespace warplight::ops {

/// The image, its strokes, and examples from other images.
std::vector<Port> example_ports();

/// Throws unless those fit each other.
void require_fitting_examples(const Request& request);

/// A row for each painted pixel, with its features and then its class, after any earlier rows.
/// `allocate` gives the room for a table, whose facts carry the bank.
void gather_examples(Call& call, const std::function<Storage(const Layout&)>& allocate);

/// Images whose strokes follow their shading, for each of `settings`.
TestCases stroke_cases(const std::vector<std::string>& settings);

}  // namespace warplight::ops
