#include "compute/io/image/looks.hpp"

namespace warplight::io {

std::shared_ptr<const Look> shared(Look look) {
  return look == Look{} ? nullptr : std::make_shared<const Look>(std::move(look));
}

Look look_of_depth(double white, DType dtype) {
  if (white == full_scale(dtype)) return {};
  return {.range = Look::Range{0, white}, .range_is_depth = true};
}

Palette grey_palette(bool is_inverted) {
  Palette palette(256);
  for (int i = 0; i < 256; ++i)
    palette[i].fill(static_cast<std::uint8_t>(is_inverted ? 255 - i : i));
  return palette;
}

bool is_ramp(const Palette& palette) {
  // A drawing's few colours can lie in a line by chance.
  constexpr std::size_t kFewest = 16;
  if (palette.size() < kFewest || palette.front() == palette.back()) return false;
  const auto last = static_cast<double>(palette.size() - 1);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (int c = 0; c < 3; ++c) {
      const double due = std::lerp(1.0 * palette.front()[c], 1.0 * palette.back()[c],
                                   static_cast<double>(i) / last);
      if (std::abs(palette[i][c] - due) > 1) return false;
    }
  }
  return true;
}

Look look_of_palette(Palette palette, DType dtype) {
  const Palette greys = grey_palette();
  if (dtype == DType::u8 && std::ranges::mismatch(palette, greys).in1 == palette.end()) return {};
  const auto last = static_cast<double>(palette.size() - 1);
  Look look{.palette = std::move(palette)};
  if (last != full_scale(dtype)) look.range = {0, last};
  return look;
}

Palette colours_of_bytes(const Look& look) {
  const Look::Range range = look.range.value_or(Look::Range{0, 255});
  Palette colours(256);
  for (int i = 0; i < 256; ++i)
    colours[i] = look.colour_at((i - range.low) / (range.high - range.low));
  return colours;
}

Storage expanded(const ConstView& indices, const Palette& palette) {
  Storage image = Storage::allocate(Shape::image(DType::u8, indices.width, indices.height, 3));
  const View view = image.view();
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      const auto index = static_cast<std::size_t>(indices.at<float>(x, y));
      view.row<Look::Rgb>(y)[x] = index < palette.size() ? palette[index] : Look::Rgb{};
    }
  }
  return image;
}

}  // namespace warplight::io
