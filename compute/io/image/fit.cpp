#include "compute/io/image/fit.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::io {
namespace {

double srgb_from_linear(double value) {
  return value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

double linear_from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

// Any image or matrix as colours that are not multiplied by alpha, with white at 1.
class StraightPixels {
 public:
  explicit StraightPixels(const Value& value)
      : view_(value.host().view()),
        has_alpha_(value.facts().alpha != Alpha::none && view_.channels % 2 == 0),
        premultiplied_(has_alpha_ && value.facts().alpha == Alpha::premultiplied),
        scale_(full_scale(view_.dtype)) {}

  const ConstView& view() const { return view_; }
  bool has_alpha() const { return has_alpha_; }
  int colours() const { return view_.channels - int{has_alpha_}; }

  double alpha(int x, int y) const { return has_alpha_ ? view_.at(x, y, colours()) / scale_ : 1; }

  double colour(int x, int y, int channel) const {
    const double stored = view_.at(x, y, channel) / scale_;
    if (!premultiplied_) return stored;
    return alpha(x, y) > 0 ? stored / alpha(x, y) : 0;
  }

 private:
  ConstView view_;
  bool has_alpha_;
  bool premultiplied_;
  double scale_;
};

// The values that become black and white.
struct Range {
  double low = 0;
  double high = 1;

  // Halving first keeps the difference of two huge values finite.
  double fraction(double value) const { return (value / 2 - low / 2) / (high / 2 - low / 2); }
};

Range range_for(const StraightPixels& pixels, DType dtype, const char* format, Output& output) {
  const ConstView& view = pixels.view();
  double least = INFINITY;
  double most = -INFINITY;
  std::int64_t non_finite = 0;
#pragma omp parallel for reduction(min : least) reduction(max : most) reduction(+ : non_finite)
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      for (int channel = 0; channel < pixels.colours(); ++channel) {
        const double value = pixels.colour(x, y, channel);
        if (std::isfinite(value)) {
          least = std::min(least, value);
          most = std::max(most, value);
        } else {
          ++non_finite;
        }
      }
    }
  }
  if (non_finite > 0) {
    output.note(fmt::format("{} cannot hold NaN or infinity, so {} such values are black or white",
                            format, non_finite));
  }
  const double top = full_scale(dtype);
  if (view.dtype == DType::i32 && least >= 0 && most <= top) {
    output.note(fmt::format("i32 values are stored unchanged as {}", name_of(dtype)));
    return {0, top};
  }
  // A filter's rounding can leave white a hair above 1, which is no reason to stretch.
  constexpr double kSlack = 5e-6;
  const bool fits = least >= -kSlack && most <= 1 + kSlack;
  Range range = fits ? Range{} : Range{least, most};
  if (range.low == range.high) range = {std::min(least, 0.0), std::max(most, 0.0)};
  output.note(fmt::format("{} values {:g}..{:g} are {} to {}-bit 0..{}; .tif and .npy keep them",
                          name_of(view.dtype), range.low, range.high,
                          fits ? "rounded" : "stretched", 8 * size_of(dtype), top));
  return range;
}

void note_alpha_loss(const IntegerFormat& format, const Value& value, Output& output) {
  const Alpha alpha = value.facts().alpha;
  if (value.shape().channels % 2 == 1 || alpha == Alpha::opaque) return;
  if (!format.has_alpha) {
    output.note(fmt::format(
        "{} has no alpha, so {}; .png keeps it", format.name,
        alpha == Alpha::none ? "the last channel is left out" : "the image is laid over white"));
  } else if (alpha == Alpha::premultiplied) {
    output.note("colours are divided by alpha, and are lost where it is 0; .exr keeps them");
  }
}

}  // namespace

void require_real(const Value& value, const char* format) {
  if (!is_complex(value.shape().dtype)) return;
  throw Error("{} cannot hold complex numbers; use .npy or .mtx, or add an abs step", format);
}

Value fit_to(const IntegerFormat& format, const Value& value, Output& output) {
  require_real(value, format.name);
  const Shape& shape = value.shape();
  const Facts& facts = value.facts();
  if (std::max(shape.rows, shape.cols) > format.longest_side) {
    throw Error("{} holds at most {} pixels along a side, but this is {}; use .tif or .png",
                format.name, format.longest_side, size_text(shape));
  }
  const bool is_unsigned = shape.dtype <= DType::u16;
  const DType dtype = std::min(shape.dtype, format.deepest);
  const int channels = shape.channels - int{!format.has_alpha && shape.channels % 2 == 0};
  const bool encodes = facts.colour.is_linear;
  note_alpha_loss(format, value, output);
  if (encodes) output.note("linear light is encoded as sRGB; .exr keeps it linear");
  if (is_unsigned && dtype != shape.dtype) {
    output.note(
        fmt::format("{} has 8 bits, so u16 values are rounded; .png keeps 16", format.name));
  }
  if (dtype == shape.dtype && channels == shape.channels && !encodes &&
      facts.alpha != Alpha::premultiplied) {
    return value;
  }

  const StraightPixels pixels(value);
  const Range range = is_unsigned ? Range{} : range_for(pixels, dtype, format.name, output);
  Storage result = Storage::allocate(Shape::image(dtype, shape.cols, shape.rows, channels));
  const View to = result.view();
  const int colours = std::min(pixels.colours(), channels);
  const double top = full_scale(dtype);
#pragma omp parallel for
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) {
      const double alpha = std::clamp(pixels.alpha(x, y), 0.0, 1.0);
      for (int channel = 0; channel < colours; ++channel) {
        double level = std::clamp(range.fraction(pixels.colour(x, y, channel)), 0.0, 1.0);
        if (encodes) level = srgb_from_linear(level);
        if (!format.has_alpha) level = level * alpha + (1 - alpha);
        to.set(x, y, channel, level * top);
      }
      if (colours < channels) to.set(x, y, colours, alpha * top);
    }
  }
  return Value(std::move(result));
}

Value fit_to_linear(const Value& value, Output& output) {
  const Shape& shape = value.shape();
  const bool decodes = shape.kind == Kind::image && value.facts().is_encoded();
  const bool multiplies = value.facts().alpha == Alpha::straight;
  if (decodes) output.note("sRGB values are converted to linear light; .tif keeps them unchanged");
  if (multiplies) output.note("colours are multiplied by alpha, and are lost where it is 0");
  if (shape.dtype == DType::f64 || shape.dtype == DType::i32) {
    output.note(fmt::format("{} values are rounded to f32; .npy keeps them", name_of(shape.dtype)));
  }
  if (shape.dtype == DType::f32 && !decodes && !multiplies) return value;

  const StraightPixels pixels(value);
  Storage result =
      Storage::allocate(Shape::image(DType::f32, shape.cols, shape.rows, shape.channels));
  const View to = result.view();
#pragma omp parallel for
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) {
      const double alpha = pixels.alpha(x, y);
      for (int channel = 0; channel < pixels.colours(); ++channel) {
        const double level = pixels.colour(x, y, channel);
        to.set(x, y, channel, (decodes ? linear_from_srgb(level) : level) * alpha);
      }
      if (pixels.has_alpha()) to.set(x, y, pixels.colours(), alpha);
    }
  }
  return Value(std::move(result));
}

std::span<const std::uint8_t> profile_for(const Value& value, int channels, Output& output) {
  const auto& profile = value.facts().colour.profile;
  if (!profile) return {};
  constexpr std::size_t kHeaderBytes = 128;
  constexpr std::size_t kColourModelOffset = 16;
  const std::string_view model = channels < 3 ? "GRAY" : "RGB ";
  if (profile->size() > kHeaderBytes &&
      std::equal(model.begin(), model.end(), profile->begin() + kColourModelOffset)) {
    return *profile;
  }
  output.note("the ICC profile is left out, because it describes other channels than these");
  return {};
}

}  // namespace warplight::io
