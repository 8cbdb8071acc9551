#include "compute/core/value/yuv.hpp"

#include "compute/core/parallel/parallel.hpp"

namespace warplight {
namespace {

template <class T>
void encode_planes(const ConstView& from, const YuvCoding& coding, const YuvPicture& to) {
  const YuvLevels levels = YuvLevels::of(coding);
  const float per_level = 1 / full_scale(from.dtype);
  const auto top = static_cast<float>((1 << coding.bits) - 1);
  const int next = from.channels == 3 ? 1 : 0;
  const auto light_of = [coding](float red, float green, float blue) {
    return green + coding.red_share * (red - green) + coding.blue_share * (blue - green);
  };
  const auto row_of = [](const YuvPlane& plane, int y) {
    return reinterpret_cast<T*>(const_cast<std::byte*>(plane.data + y * plane.stride));
  };
  for_each_row(
      from,
      [=](int y) {
        const T* pixel = from.row<T>(y);
        T* light = row_of(to.y, y);
        for (int x = 0; x < from.width; ++x, pixel += from.channels) {
          light[x] =
              to_pixel<T>(levels.black + levels.to_white * per_level *
                                             light_of(pixel[0], pixel[next], pixel[2 * next]));
        }
        if (coding.halves_y && y % 2 == 1) return;
        const T* upper = from.row<T>(y);
        const T* lower = from.row<T>(coding.halves_y ? y + 1 : y);
        T* cb = row_of(to.cb, coding.halves_y ? y / 2 : y);
        T* cr = row_of(to.cr, coding.halves_y ? y / 2 : y);
        const int reach = coding.halves_x ? 1 : 0;
        for (int x = 0; x < coding.colour_width(from.width); ++x) {
          const auto mean = [&](int channel) {
            const auto column = [&](int at) {
              return upper[at * from.channels + channel] + lower[at * from.channels + channel];
            };
            const int centre = x << reach;
            return static_cast<float>(column(std::max(centre - reach, 0)) + 2 * column(centre) +
                                      column(centre + reach)) *
                   (per_level / 8);
          };
          const float red = mean(0);
          const float blue = mean(2 * next);
          const float grey = light_of(red, mean(next), blue);
          const auto stored = [&](float colour, float share) {
            return to_pixel<T>(std::min(
                levels.grey + levels.colour_span * (colour - grey) / (2 - 2 * share), top));
          };
          cb[x] = stored(blue, coding.blue_share);
          cr[x] = stored(red, coding.red_share);
        }
      },
      4);
}

}  // namespace

void yuv_from_rgb(const ConstView& from, const YuvCoding& coding, std::byte* planes) {
  const YuvPicture to = packed_planes(planes, from.width, from.height, coding);
  from.dtype == DType::u8 ? encode_planes<std::uint8_t>(from, coding, to)
                          : encode_planes<std::uint16_t>(from, coding, to);
}

YuvPicture packed_planes(const std::byte* data, int width, int height, const YuvCoding& coding) {
  const std::ptrdiff_t sample = coding.bits > 8 ? 2 : 1;
  const YuvPlane cb{data + sample * width * height, sample * coding.colour_width(width)};
  const YuvPlane cr{cb.data + cb.stride * coding.colour_height(height), cb.stride};
  return {{data, sample * width}, cb, cr, width, height, coding};
}

std::size_t packed_bytes(int width, int height, const YuvCoding& coding) {
  return (std::size_t{1} * width * height +
          std::size_t{2} * coding.colour_width(width) * coding.colour_height(height)) *
         (coding.bits > 8 ? 2 : 1);
}

void rgb_from_yuv(const YuvPicture& from, const View& to) {
  const auto convert = [&]<class T>(const YuvToRgb<T>& body) {
    const auto convert_row = [&body, width = to.width](int y) {
      const YuvToRgb<T> own = body;  // No store in the loop can change a copy.
      for (int x = 0; x < width; ++x) own(x, y);
    };
    for_each_row(to, convert_row, 10);
  };
  to.dtype == DType::u8 ? convert(YuvToRgb<std::uint8_t>(from, to))
                        : convert(YuvToRgb<std::uint16_t>(from, to));
}

}  // namespace warplight
