#include "compute/io/image/fit.hpp"

#include "compute/core/error.hpp"
#include "compute/core/facts/colour.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/image/levels.hpp"

namespace warplight::io {
namespace {

using Colour = std::array<double, 4>;

// The first `colours` levels of a picture as linear light, with sRGB's primaries.
void to_light(Colour& levels, int colours, const ColourTable* table, bool is_linear) {
  if (table == nullptr) {
    for (int c = 0; c < colours && !is_linear; ++c) levels[c] = linear_from_srgb(levels[c]);
    return;
  }
  std::array<float, 3> rgb{};
  for (int c = 0; c < 3; ++c) rgb[c] = static_cast<float>(levels[std::min(c, colours - 1)]);
  table->lookup().apply(rgb.data());
  std::copy_n(rgb.begin(), std::min(colours, 3), levels.begin());
}

void require_room(const IntegerFormat& format, const Value& value) {
  require_real(value, format.name);
  const Shape& shape = value.shape();
  if (shape.channels > 4) {
    throw Error("{} holds at most 4 channels, but this has {}; use .tif, .exr or .npy", format.name,
                shape.channels);
  }
  if (const Names& names = value.facts().channel_names;
      names && shape.channels % 2 == 0 && value.facts().alpha == Alpha::none) {
    throw Error("{} would take the channel {} for transparency; use .tif, .exr or .npy",
                format.name, printable(names->back()));
  }
  if (std::max(shape.rows, shape.cols) > format.longest_side) {
    throw Error("{} holds at most {} pixels along a side, but this is {}; use .tif or .png",
                format.name, format.longest_side, size_text(shape));
  }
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

// What becomes of a picture's colours in a format.
struct Recolouring {
  const Look* palette = nullptr;  // to paint with
  bool to_srgb = false;
  std::shared_ptr<const ColourTable> table;
};

// Also leaves in `facts` the colour space of the result.
Recolouring recolouring_for(const IntegerFormat& format, const Value& value, Facts& facts,
                            Output& output) {
  const ColourSpace space = std::exchange(facts.colour, {});
  if (facts.role != Role::picture) return {};
  if (value.shape().channels == 1 && facts.look && !facts.look->palette.empty() &&
      !format.has_statement) {
    output.note(fmt::format(
        "{} has no palette, so its colours replace the numbers; .png keeps both", format.name));
    return {.palette = value.facts().look.get()};
  }
  const int stored = value.shape().channels < 3 && format.has_grey ? 1 : 3;
  if (!space.is_linear &&
      (!space.profile || (format.has_profile && colours_of(space.profile) == stored))) {
    facts.colour = space;
    return {};
  }
  const auto table = colour_table(value.facts(), std::min(colours_in(value), 3));
  if (space.is_linear) {
    output.note("linear light is encoded as sRGB; .exr keeps it linear");
  } else if (table) {
    output.note(fmt::format("{} cannot hold this ICC profile, so the colours are converted to sRGB",
                            format.name));
  } else if (space.profile) {
    output.note("the ICC profile is left out, because it describes other channels than these");
  }
  return {.to_srgb = space.is_linear || table, .table = table};
}

void fill_integers(const StraightPixels& pixels, const Levels& levels,
                   const Recolouring& recolouring, bool is_linear, const View& to) {
  const int colours = recolouring.palette != nullptr ? 3 : std::min(pixels.colours(), to.channels);
  const double top = full_scale(to.dtype);
  const ConstView& from = pixels.view();
  // Most frames of a video come this way.
  if (from.dtype == DType::f32 && to.dtype == DType::u8 && from.channels == to.channels &&
      !pixels.has_alpha() && !levels.is_binary && recolouring.palette == nullptr &&
      !recolouring.to_srgb) {
    return for_each_row(to, [from, to, levels](int y) {
      const auto* numbers = from.row<float>(y);
      auto* row = to.row<std::uint8_t>(y);
      const Levels own{.low = levels.low, .high = levels.high};
      for (int i = 0, count = to.row_samples(); i < count; ++i)
        row[i] = to_pixel<std::uint8_t>(static_cast<float>(own.fraction(numbers[i]) * 255));
    });
  }
  const auto fill_row = [&](int y) {
    for (int x = 0; x < to.width; ++x) {
      Colour colour{};
      for (int c = 0; c < pixels.colours(); ++c)
        colour[c] = levels.fraction(pixels.colour(x, y, c));
      if (recolouring.palette != nullptr) {
        const Look::Rgb painted = recolouring.palette->colour_at(colour[0]);
        for (int c = 0; c < 3; ++c) colour[c] = painted[c] / 255.0;
      }
      if (recolouring.to_srgb) {
        // A profile mixes the channels, so a NaN or an infinity in one would spoil all three.
        for (double& level : colour) level = std::isnan(level) ? 0 : std::clamp(level, -1e6, 1e6);
        to_light(colour, std::min(colours, 3), recolouring.table.get(), is_linear);
      }
      const double alpha = std::clamp(pixels.alpha(x, y), 0.0, 1.0);
      for (int c = 0; c < colours; ++c) {
        double level = std::clamp(colour[c], 0.0, 1.0);
        if (recolouring.to_srgb && c < 3) level = srgb_from_linear(level);
        if (colours == to.channels) level = level * alpha + (1 - alpha);
        to.set(x, y, c, level * top);
      }
      if (colours < to.channels) to.set(x, y, colours, alpha * top);
    }
  };
  for_each_row(to, fill_row, 20);
}

}  // namespace

void require_real(const Value& value, const char* format) {
  if (!is_complex(value.shape().dtype)) return;
  throw Error("{} cannot hold complex numbers; use .npy or .mtx, or add an abs step", format);
}

int colours_in(const Value& value) { return StraightPixels(value).colours(); }

std::string_view profile_bytes(const Value& value) {
  const Profile& profile = value.facts().colour.profile;
  if (!profile) return {};
  return {reinterpret_cast<const char*>(profile->data()), profile->size()};
}

bool is_plain_rgb(const Value& value) {
  const Facts& facts = value.facts();
  return value.shape().dtype == DType::u8 && value.shape().channels == 3 &&
         facts.role == Role::picture && !facts.look && !facts.colour.is_linear &&
         (!facts.colour.profile || colours_of(facts.colour.profile) == 3);
}

Value fit_to(const IntegerFormat& format, const Value& value, Output& output) {
  require_room(format, value);
  const Shape& shape = value.shape();
  Facts facts = value.facts();
  const Levels levels = levels_for(format, value, output);
  note_alpha_loss(format, value, output);
  const Recolouring recolouring = recolouring_for(format, value, facts, output);
  const int channels = recolouring.palette != nullptr
                           ? 3
                           : shape.channels - int{!format.has_alpha && shape.channels % 2 == 0};
  const bool keeps_numbers = levels.keeps_numbers() && !recolouring.to_srgb;
  if (!keeps_numbers && facts.look) {
    facts.look = std::make_shared<const Look>(
        Look{.palette = facts.look->palette, .channel_colours = facts.look->channel_colours});
  }
  if (keeps_numbers && levels.dtype == shape.dtype && channels == shape.channels &&
      facts.alpha != Alpha::premultiplied) {
    return value.with_facts(facts);
  }
  Storage result = Storage::allocate(Shape::image(levels.dtype, shape.cols, shape.rows, channels));
  fill_integers(StraightPixels(value), levels, recolouring, value.facts().colour.is_linear,
                result.view());
  if (facts.alpha == Alpha::premultiplied) facts.alpha = Alpha::straight;
  return Value(std::move(result), std::move(facts));
}

Value fit_to_linear(const Value& value, Output& output) {
  require_real(value, "EXR");
  const Shape& shape = value.shape();
  Facts facts = value.facts();
  const StraightPixels pixels(value);
  if (shape.dtype == DType::f64 || shape.dtype == DType::i32) require_floats(value, output);
  const bool is_picture = facts.role == Role::picture;
  const bool has_primaries = facts.colour.is_linear && primaries_of(facts.colour.profile);
  const auto table = has_primaries ? nullptr : colour_table(facts, pixels.colours());
  const bool decodes = is_picture && pixels.colours() <= 3 && (!facts.colour.is_linear || table);
  const bool multiplies = facts.alpha == Alpha::straight;
  if (decodes) {
    output.note(fmt::format("{} are converted to linear light; .tif keeps them unchanged",
                            facts.colour.profile ? "the ICC profile's colours" : "sRGB values"));
  }
  if (multiplies) output.note("colours are multiplied by alpha, and are lost where it is 0");
  const bool was_linear = std::exchange(facts.colour.is_linear, decodes || facts.colour.is_linear);
  if (!has_primaries) facts.colour.profile = nullptr;
  if (multiplies) facts.alpha = Alpha::premultiplied;
  // Only a picture and a mask have a white. Counts and labels stay as they are.
  const double white = is_picture || facts.role == Role::mask ? white_of(value) : 1;
  if (decodes || white != 1) facts.look = nullptr;
  if (shape.dtype == DType::f32 && !decodes && !multiplies && white == 1) {
    return value.with_facts(facts);
  }

  Storage result =
      Storage::allocate(Shape::image(DType::f32, shape.cols, shape.rows, shape.channels));
  const View to = result.view();
  const auto fill_row = [&](int y) {
    std::vector<double> numbers(pixels.colours());
    for (int x = 0; x < to.width; ++x) {
      for (int c = 0; c < pixels.colours(); ++c) numbers[c] = pixels.colour(x, y, c) / white;
      if (decodes) {
        Colour colour{};
        std::ranges::copy(numbers, colour.begin());
        to_light(colour, pixels.colours(), table.get(), was_linear);
        std::copy_n(colour.begin(), numbers.size(), numbers.begin());
      }
      const double alpha = pixels.alpha(x, y);
      for (int c = 0; c < pixels.colours(); ++c) to.set(x, y, c, numbers[c] * alpha);
      if (pixels.has_alpha()) to.set(x, y, pixels.colours(), alpha);
    }
  };
  for_each_row(to, fill_row, 20);
  return Value(std::move(result), std::move(facts));
}

}  // namespace warplight::io
