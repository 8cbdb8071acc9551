#pragma once

// Video and JPEG store brightness (Y) apart from colour (Cb and Cr), and the colour at less
// resolution. All our decoders deliver that as it is stored, and one body makes RGB of it, so the
// picture does not depend on which decoder ran.

#include "compute/core/value/view.hpp"

namespace warplight {

/// What the samples of a YUV picture mean. The defaults are JPEG's.
struct YuvCoding {
  float red_share = 0.299F;  ///< Of the brightness.
  float blue_share = 0.114F;
  bool is_full_range = true;  ///< Otherwise black is 16 and white 235, at 8 bits.
  int bits = 8;               ///< More take a u16.
  int spare_bits = 0;         ///< Zeros below those.
  bool halves_x = true;       ///< The colour has half the resolution.
  bool halves_y = true;
  bool is_centred_x = true;  ///< A colour sample lies between two pixels, and not on the first.
  bool is_centred_y = true;
  int orientation = 1;  ///< As EXIF numbers the turns and flips that set it upright.

  WARPLIGHT_PORTABLE int colour_width(int width) const {
    return halves_x ? (width + 1) / 2 : width;
  }
  WARPLIGHT_PORTABLE int colour_height(int height) const {
    return halves_y ? (height + 1) / 2 : height;
  }
};

struct YuvPlane {
  const std::byte* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< In bytes.
  int step = 1;               ///< In samples, for planes that are interleaved.
};

struct YuvPicture {
  YuvPlane y;
  YuvPlane cb;
  YuvPlane cr;
  int width = 0;
  int height = 0;
  YuvCoding coding;
};

/// The stored numbers of a coding.
struct YuvLevels {
  float black;
  float to_white;
  float grey;         ///< No colour.
  float colour_span;  ///< From the least to the most.

  static YuvLevels of(const YuvCoding& coding) {
    const auto scale = static_cast<float>(1 << (coding.bits + coding.spare_bits - 8));
    const auto top = static_cast<float>(((1 << coding.bits) - 1) << coding.spare_bits);
    if (coding.is_full_range) return {0, top, 128 * scale, top};
    return {16 * scale, 219 * scale, 128 * scale, 224 * scale};
  }
};

/// Makes one pixel of the upright RGB picture.
template <class T>
class YuvToRgb {
 public:
  YuvToRgb(const YuvPicture& from, const View& to) : from_(from), to_(to) {
    const YuvCoding& coding = from.coding;
    const YuvLevels levels = YuvLevels::of(coding);
    const float white = full_scale(to.dtype);
    const float per_colour = white / levels.colour_span;
    const float green_share = 1 - coding.red_share - coding.blue_share;
    black_ = levels.black;
    grey_ = levels.grey;
    per_y_ = white / levels.to_white;
    red_per_cr_ = 2 * (1 - coding.red_share) * per_colour;
    blue_per_cb_ = 2 * (1 - coding.blue_share) * per_colour;
    green_per_cr_ = -red_per_cr_ * coding.red_share / green_share;
    green_per_cb_ = -blue_per_cb_ * coding.blue_share / green_share;
  }

  WARPLIGHT_PORTABLE void operator()(int column, int row) const {
    const YuvCoding& coding = from_.coding;
    const int turn = coding.orientation;
    int x = turn >= 5 ? row : column;
    int y = turn >= 5 ? column : row;
    if (turn == 2 || turn == 3 || turn >= 7) x = from_.width - 1 - x;
    if (turn == 3 || turn == 4 || turn == 6 || turn == 7) y = from_.height - 1 - y;

    const Between across =
        between(x, coding.halves_x, coding.is_centred_x, coding.colour_width(from_.width));
    const Between down =
        between(y, coding.halves_y, coding.is_centred_y, coding.colour_height(from_.height));
    const float light = (static_cast<float>(sample(from_.y, x, y)) - black_) * per_y_;
    const float cb = blend(from_.cb, across, down) - grey_;
    const float cr = blend(from_.cr, across, down) - grey_;
    T* pixel = to_.row<T>(row) + 3 * column;
    pixel[0] = to_pixel<T>(light + red_per_cr_ * cr);
    pixel[1] = to_pixel<T>(light + green_per_cr_ * cr + green_per_cb_ * cb);
    pixel[2] = to_pixel<T>(light + blue_per_cb_ * cb);
  }

 private:
  /// A place some quarters of the way from one colour sample to the next.
  struct Between {
    int first;
    int second;
    int quarters;
  };

  WARPLIGHT_PORTABLE static Between between(int pixel, bool is_halved, bool is_centred, int size) {
    const int place = is_halved ? 2 * pixel - (is_centred ? 1 : 0) : 4 * pixel;
    return {greater(place >> 2, 0), lesser((place >> 2) + 1, size - 1), place & 3};
  }

  WARPLIGHT_PORTABLE static int sample(const YuvPlane& plane, int x, int y) {
    return reinterpret_cast<const T*>(plane.data + y * plane.stride)[x * plane.step];
  }

  WARPLIGHT_PORTABLE static float blend(const YuvPlane& plane, Between across, Between down) {
    const auto in_row = [&](int y) {
      return sample(plane, across.first, y) * (4 - across.quarters) +
             sample(plane, across.second, y) * across.quarters;
    };
    return static_cast<float>(in_row(down.first) * (4 - down.quarters) +
                              in_row(down.second) * down.quarters) /
           16;
  }

  YuvPicture from_;
  View to_;
  float black_;
  float grey_;
  float per_y_;
  float red_per_cr_;
  float blue_per_cb_;
  float green_per_cr_;
  float green_per_cb_;
};

/// Three planes that follow each other with no padding.
YuvPicture packed_planes(const std::byte* data, int width, int height, const YuvCoding& coding);
std::size_t packed_bytes(int width, int height, const YuvCoding& coding);

/// On all cores. `to` has three channels, of u16 if there are more than 8 bits.
void rgb_from_yuv(const YuvPicture& from, const View& to);

/// The reverse, from RGB or grey into packed planes. Halved colour lies on the first of two columns
/// and between two rows, as in most video, and needs an even size.
void yuv_from_rgb(const ConstView& from, const YuvCoding& coding, std::byte* planes);

}  // namespace warplight
