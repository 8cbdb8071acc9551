#pragma once

// Rows that sum up other rows, and so are no data. The name alone does not make a row one.

#include "compute/io/table/parts.hpp"

namespace warplight::io {

/// Checks the rows that were set aside against those that they claim to sum up. Returns whether
/// some fail, and the plan now has them read as the others are.
bool finds_ordinary_rows(const std::vector<Part>& parts, const Layout& layout, Plan& plan,
                         Input& input);

void note_summaries(const std::vector<Part>& parts, Input& input);

}  // namespace warplight::io
