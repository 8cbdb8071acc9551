#pragma once

#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

enum class NumberPart : std::uint8_t { abs, real, imag, phase };

WARPLIGHT_PORTABLE double part_of(ComplexNumber<double> number, NumberPart part) {
  if (part == NumberPart::abs) return modulus_of(number);
  if (part == NumberPart::phase) return std::atan2(number.imag, number.real);
  return part == NumberPart::real ? number.real : number.imag;
}

/// The same part of element `index` of a matrix, into a real one.
WARPLIGHT_PORTABLE void take_part(const ConstView& in, const View& out, std::int64_t index,
                                  NumberPart part) {
  if (in.dtype == DType::c64 && (part == NumberPart::abs || part == NumberPart::phase)) {
    const auto [real, imag] = in.row<ComplexNumber<float>>(0)[index];
    out.row<float>(0)[index] = part == NumberPart::abs ? hypotf(real, imag) : atan2f(imag, real);
  } else {
    set_number(out.data, out.dtype, index, part_of(complex_at(in.data, in.dtype, index), part));
  }
}

/// That part of each entry of a sparse matrix.
struct EntryParts {
  ConstCsrView matrix;
  NumberPart part;

  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const { return matrix.offsets[row]; }
  WARPLIGHT_PORTABLE Candidate at(std::int64_t entry) const {
    return {matrix.columns[entry],
            {part_of(complex_at(matrix.values, matrix.dtype, entry), part), 0}};
  }
};

void launch_take_parts(cuda::Queue& queue, const ConstView& in, const View& out, NumberPart part);

}  // namespace warplight::ops
