#pragma once

#include "render/data/picture.hpp"

namespace warplight::render {

enum class Symmetry : std::uint8_t { none, pattern, skew, hermitian, symmetric };

/// What the inspector says about a matrix as a whole. NaN and infinity are left out.
struct Structure {
  double one_norm = 0;                 ///< The largest sum of magnitudes in a column.
  double infinity_norm = 0;            ///< The same in a row.
  Symmetry symmetry = Symmetry::none;  ///< Exact, not to within rounding.
};

/// Reads all of a dense or sparse matrix where it is. `device` is needed if that is a GPU.
/// That can take minutes on the CPU, so it throws Cancelled once asked to stop.
Structure structure_of(const Picture& matrix, Device* device, const std::stop_token& stop = {});

}  // namespace warplight::render
