#include "compute/io/stack/numbers.hpp"

#include <cstring>

#include "compute/core/value/complex.hpp"

namespace warplight::io {
namespace {

using Family = NumberType::Family;

/// Returns whether all stayed the same.
template <class T>
bool narrow(std::span<const double> numbers, std::byte* bytes) {
  auto* to = reinterpret_cast<T*>(bytes);
  bool is_exact = true;
  for (const double number : numbers) {
    if constexpr (std::is_integral_v<T>) {
      const bool fits =
          number >= std::numeric_limits<T>::min() && number <= std::numeric_limits<T>::max();
      *to = fits ? static_cast<T>(number) : T{};
    } else {
      *to = static_cast<T>(number);
    }
    is_exact &= *to++ == number;
  }
  return is_exact;
}

}  // namespace

NumberType number_type_of(DType dtype) {
  return {is_complex(dtype)     ? Family::complex
          : dtype == DType::i32 ? Family::signed_integer
          : is_integer(dtype)   ? Family::unsigned_integer
                                : Family::real,
          size_of(dtype)};
}

StackNumbers StackNumbers::of(const NumberType& stored, const Rescale& rescale,
                              std::int64_t channels, std::optional<Kind> kind, Input& input) {
  StackNumbers numbers{stored, rescale};
  numbers.may_round_integers = input.options().kind.has_value() || rescale != Rescale{};
  const bool is_whole = stored.family < Family::real && rescale == Rescale{};
  const bool may_be_matrix = channels == 1 && kind != Kind::image;
  if (stored.family == Family::complex || (kind == Kind::matrix && may_be_matrix)) {
    if (channels > 1)
      throw Error("an image cannot hold complex numbers; save each channel by itself");
    const bool is_own = !input.options().kind && is_whole && stored.bytes <= 4;
    numbers.kind = Kind::matrix;
    numbers.dtype = !is_own             ? stored.matrix_dtype()
                    : stored.bytes == 1 ? DType::u8
                    : stored.bytes == 2 ? DType::u16
                                        : DType::i32;
  } else if (is_whole && stored.family == Family::unsigned_integer && stored.bytes <= 2 &&
             !stored.is_boolean) {
    numbers.dtype = stored.bytes == 1 ? DType::u8 : DType::u16;
  } else if (is_whole && may_be_matrix && (stored.is_boolean || stored.bytes >= 4)) {
    numbers.kind = Kind::matrix;
    numbers.dtype = stored.is_boolean ? DType::u8 : DType::i32;
  } else if (stored.bytes > 4 || (stored.bytes == 4 && is_whole && numbers.may_round_integers)) {
    input.note(fmt::format("{}-bit values are rounded to f32 in an image", 8 * stored.bytes));
  }
  return numbers;
}

Shape StackNumbers::page(std::int64_t width, std::int64_t height, std::int64_t channels) const {
  return kind == Kind::image ? Shape::image(dtype, width, height, channels)
                             : Shape::matrix(dtype, height, width);
}

Role StackNumbers::role() const {
  return stored.is_boolean && kind == Kind::matrix ? Role::mask
         : dtype <= DType::u16                     ? Role::picture
                                                   : Role::measurement;
}

bool StackNumbers::is_as_stored() const {
  const NumberType own = number_type_of(dtype);
  return stored.family == own.family && stored.bytes == own.bytes && rescale == Rescale{} &&
         (!stored.is_big_endian || stored.bytes == 1);
}

void StackNumbers::convert(const char* from, std::size_t count, std::byte* to) const {
  if (is_as_stored()) {
    std::memcpy(to, from, count * stored.bytes);
    return;
  }
  constexpr std::size_t kAtOnce = 256;
  std::array<double, 2 * kAtOnce> wide{};
  for (std::size_t done = 0; done < count; done += kAtOnce) {
    const std::size_t now = std::min(kAtOnce, count - done);
    const std::span<double> numbers(wide.data(), is_complex(dtype) ? 2 * now : now);
    bool is_exact = widen(from + done * stored.bytes, stored, now, numbers.data());
    if (rescale != Rescale{}) {
      for (double& number : numbers) number = number * rescale.slope + rescale.intercept;
    }
    std::byte* place = to + done * size_of(dtype);
    switch (part_type(dtype)) {
      case DType::u8: is_exact &= narrow<std::uint8_t>(numbers, place); break;
      case DType::u16: is_exact &= narrow<std::uint16_t>(numbers, place); break;
      case DType::i32: is_exact &= narrow<std::int32_t>(numbers, place); break;
      case DType::f32: is_exact &= narrow<float>(numbers, place); break;
      default: narrow<double>(numbers, place);
    }
    const bool may_round =
        !is_integer(dtype) && (stored.family >= Family::real || may_round_integers);
    if (is_exact || may_round) continue;
    throw Error(
        "it has numbers that {} cannot hold, and different ones could merge; renumber them, or "
        "accept rounding with --kind image",
        name_of(dtype));
  }
}

void StackNumbers::convert(const ConstView& from, const View& to) const {
  StackNumbers decoded = *this;
  decoded.stored = number_type_of(from.dtype);
  // A decoder holds wide integers as f64, and they may be rounded no more than before.
  if (stored.family < Family::real && from.dtype == DType::f64 && to.dtype == DType::f32 &&
      !may_round_integers) {
    for (int y = 0; y < to.height; ++y) {
      if (!narrow<float>({from.row<double>(y), static_cast<std::size_t>(from.row_samples())},
                         to.row(y)))
        throw Error(
            "its channels have whole numbers past 2^24, which would merge; accept rounding with "
            "--kind image");
    }
    return;
  }
  for (int y = 0; y < to.height; ++y)
    decoded.convert(from.row<char>(y), from.row_samples(), to.row(y));
}

}  // namespace warplight::io
