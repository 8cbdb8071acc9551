#pragma once

// The spellings of a column that a step makes.

#include "compute/core/facts/column.hpp"

namespace warplight {

using SpellingsPointer = std::shared_ptr<const Spellings>;
/// For each row of a result, the row that it comes from, or a negative number for none.
using RowSources = std::shared_ptr<const std::vector<int>>;

SpellingsPointer listed_spellings(std::vector<std::string> texts);

/// Where a row has no source, `otherwise` spells it. Either may be null, and if both are, so is
/// this.
SpellingsPointer picked_spellings(SpellingsPointer from, RowSources rows,
                                  SpellingsPointer otherwise = nullptr);

}  // namespace warplight
