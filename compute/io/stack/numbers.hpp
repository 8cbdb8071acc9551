#pragma once

// A stack is read in parts, so its type is settled before any of its numbers is seen.

#include "compute/io/matrix/array.hpp"

namespace warplight::io {

/// How stored numbers become those of a stack.
struct StackNumbers {
  NumberType stored;
  Rescale rescale;
  Kind kind = Kind::image;
  DType dtype = DType::f32;
  bool may_round_integers = false;

  /// For a stack of so many channels in all. Notes any rounding.
  static StackNumbers of(const NumberType& stored, const Rescale& rescale, std::int64_t channels,
                         std::optional<Kind> kind, Input& input);

  Shape page(std::int64_t width, std::int64_t height, std::int64_t channels) const;
  Role role() const;
  bool is_as_stored() const;
  /// Throws if whole numbers would merge.
  void convert(const char* from, std::size_t count, std::byte* to) const;
  /// The same for a decoded page, whatever its type.
  void convert(const ConstView& from, const View& to) const;
};

NumberType number_type_of(DType dtype);

}  // namespace warplight::io
