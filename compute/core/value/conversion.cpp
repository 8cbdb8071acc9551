#include "compute/core/value/conversion.hpp"

#include "compute/core/parallel/parallel.hpp"

namespace warplight {

void convert(const ConstView& from, const View& to, Conversion conversion, float opaque) {
  for_each_row(from, [=](int y) {
    for (int x = 0; x < from.width; ++x) ConvertPixel<double>{from, to, conversion, opaque}(x, y);
  });
}

}  // namespace warplight
