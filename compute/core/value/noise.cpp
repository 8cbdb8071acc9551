#include "compute/core/value/noise.hpp"

#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/complex.hpp"

namespace warplight {

Value noise_of(const Shape& shape, std::uint64_t seed, Facts facts) {
  Storage storage = Storage::allocate(shape);
  const View view = storage.view();
  const int parts = is_complex(shape.dtype) ? 2 : 1;
  const DType dtype = part_type(shape.dtype);
  const double low = shape.kind == Kind::image ? 0 : -1;
  const double span = (1 - low) * full_scale(dtype);
  const std::int64_t count = std::int64_t{view.row_samples()} * parts;
  for_each_row(view, [=](int y) {
    for (std::int64_t i = 0; i < count; ++i) {
      set_number(view.row(y), dtype, i, low + span * hashed_fraction(seed, y * count + i));
    }
  });
  return Value(std::move(storage), std::move(facts));
}

}  // namespace warplight
