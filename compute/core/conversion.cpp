#include "compute/core/conversion.hpp"

#include "compute/core/parallel.hpp"

namespace warplight {

void convert(const ConstView& from, const View& to, Conversion conversion, float opaque) {
  for_each_row(from, [=](int y) {
    for (int x = 0; x < from.width; ++x) convert_pixel<double>(from, to, x, y, conversion, opaque);
  });
}

void copy_channels(const ChannelCopy& copy) {
  with_pixel_type(copy.from.dtype, [&]<class T>(T) {
    for_each_row(copy.from, [=](int y) {
      for (int x = 0; x < copy.from.width; ++x) copy.copy_pixel<T>(x, y);
    });
  });
}

}  // namespace warplight
