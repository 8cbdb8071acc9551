#include "compute/io/image/levels.hpp"

#include <cfloat>

#include "compute/core/error.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

// Of the colours. The extremes are of the finite ones.
struct SampleRange {
  double least = 0;
  double most = 0;
  std::int64_t non_finite = 0;
  std::int64_t fractions = 0;
  std::int64_t past_f32 = 0;

  bool is_whole_within(double top) const { return fractions == 0 && least >= 0 && most <= top; }
  // A filter's rounding can leave white a hair above 1.
  bool is_within_one() const { return least >= -5e-6 && most <= 1 + 5e-6; }
};

SampleRange range_of_samples(const Value& value) {
  const StraightPixels pixels(value);
  const ConstView& view = pixels.view();
  double least = INFINITY;
  double most = -INFINITY;
  std::int64_t non_finite = 0;
  std::int64_t fractions = 0;
  std::int64_t past_f32 = 0;
#pragma omp parallel for reduction(min : least) reduction(max : most) \
    reduction(+ : non_finite, fractions, past_f32)
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      for (int channel = 0; channel < pixels.colours(); ++channel) {
        const double number = pixels.colour(x, y, channel);
        if (!std::isfinite(number)) {
          ++non_finite;
          continue;
        }
        least = std::min(least, number);
        most = std::max(most, number);
        fractions += std::abs(number) < 0x1p52 &&
                     static_cast<double>(static_cast<std::int64_t>(number)) != number;
        past_f32 += std::abs(number) > FLT_MAX || static_cast<float>(number) != number;
      }
    }
  }
  if (least > most) return {.non_finite = non_finite};
  return {least, most, non_finite, fractions, past_f32};
}

Levels levels_of_labels(const IntegerFormat& format, const Value& value, DType dtype) {
  if (format.is_lossy) {
    throw Error("lossy {} would blend the labels into each other; use .tif or .npy", format.name);
  }
  const double top = full_scale(dtype);
  if (value.shape().dtype == dtype) return {dtype, 0, top};
  const SampleRange samples = range_of_samples(value);
  if (!samples.is_whole_within(top) || samples.non_finite > 0) {
    throw Error(
        "{} holds whole labels from 0 to {}, but these run from {} to {}{}; use .tif or .npy",
        format.name, top, samples.least, samples.most,
        samples.non_finite > 0  ? " and have gaps"
        : samples.fractions > 0 ? " and have fractions"
                                : "");
  }
  return {dtype, 0, top};
}

Levels levels_of_measurement(const SampleRange& samples, DType from, DType dtype, Output& output) {
  const double top = full_scale(dtype);
  const bool are_fractions_of_one = !is_integer(from) && samples.is_within_one();
  if (!are_fractions_of_one && samples.is_whole_within(top)) {
    output.note(fmt::format("{} values are stored unchanged as {}", name_of(from), name_of(dtype)));
    return {dtype, 0, top};
  }
  Levels levels = are_fractions_of_one ? Levels{dtype} : Levels{dtype, samples.least, samples.most};
  if (levels.low == levels.high) {
    levels = {dtype, std::min(samples.least, 0.0), std::max(samples.most, 0.0)};
  }
  output.note(fmt::format("{} values {:g}..{:g} are {} to {}-bit 0..{}; .tif and .npy keep them",
                          name_of(from), levels.low, levels.high,
                          are_fractions_of_one ? "rounded" : "stretched", 8 * size_of(dtype), top));
  return levels;
}

}  // namespace

Levels levels_for(const IntegerFormat& format, const Value& value, Output& output) {
  const Facts& facts = value.facts();
  const DType from = value.shape().dtype;
  const DType dtype = std::min(from, format.deepest);
  const double top = full_scale(dtype);
  if (facts.role == Role::labels) return levels_of_labels(format, value, dtype);
  const bool needs_range = from > DType::u16 || (from != dtype && facts.role == Role::measurement);
  const SampleRange samples =
      needs_range && !format.skips_survey ? range_of_samples(value) : SampleRange{};
  if (samples.non_finite > 0) {
    output.note(fmt::format("{} cannot hold NaN or infinity, so {} such values are black or white",
                            format.name, samples.non_finite));
  }
  const auto is_past_one = [](double number) { return number > 1; };
  if (facts.role == Role::mask &&
      (from != dtype || !has_sample(value.host().view(), is_past_one))) {
    return {.dtype = from == DType::u16 ? dtype : DType::u8, .is_binary = true};
  }
  // A display range is only a look, but a picture that must lose bits keeps those that are shown.
  if (facts.look && facts.look->range &&
      (facts.look->range_is_depth ||
       (facts.role == Role::picture &&
        (from != dtype || (!format.has_statement && !facts.look->palette.empty()))))) {
    const auto [low, high] = *facts.look->range;
    output.note(fmt::format("values {:g}..{:g} are scaled to {}-bit 0..{}; .tif and .npy keep them",
                            low, high, 8 * size_of(dtype), top));
    return {dtype, low, high};
  }
  if (from == dtype) return {dtype, 0, top};
  if (facts.role != Role::picture) return levels_of_measurement(samples, from, dtype, output);
  if (from == DType::u16) {
    output.note(
        fmt::format("{} has 8 bits, so u16 values are rounded; .png keeps 16", format.name));
  } else {
    output.note(fmt::format("{} values 0..1 are rounded to {}-bit 0..{}{}; .tif and .npy keep them",
                            name_of(from), 8 * size_of(dtype), top,
                            samples.is_within_one() ? "" : ", and the others clipped"));
  }
  return {dtype, 0, full_scale(from)};
}

void require_floats(const Value& value, Output& output) {
  if (range_of_samples(value).past_f32 == 0) return;
  if (value.facts().is_labels()) {
    throw Error("EXR holds labels up to 2^24, and would merge these; use .tif or .npy");
  }
  output.note(fmt::format("{} values are rounded to f32; .tif and .npy keep them",
                          name_of(value.shape().dtype)));
}

double white_of(const Value& value) {
  const Facts& facts = value.facts();
  if (facts.role == Role::mask) return std::max(range_of_samples(value).most, 1.0);
  return facts.look && facts.look->range && facts.look->range_is_depth
             ? facts.look->range->high
             : full_scale(value.shape().dtype);
}

}  // namespace warplight::io
