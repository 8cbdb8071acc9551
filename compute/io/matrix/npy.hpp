#pragma once

#include "compute/io/matrix/array.hpp"

namespace warplight::io {

/// What precedes the data of a .npy file.
struct NpyHeader {
  std::string type;  ///< As NumPy spells it: "<f8".
  std::vector<std::int64_t> sizes;
  bool is_column_major = false;
  std::size_t data_offset = 0;

  /// Nothing for text, dates, records and Python objects.
  std::optional<NumberType> number_type() const;
  /// The array, still without its data. Throws unless it holds numbers.
  Array array() const;
};

/// The header fits in this many bytes.
inline constexpr std::size_t kLongestNpyHeader = 65536 + 12;

NpyHeader parse_npy_header(std::string_view bytes);

}  // namespace warplight::io
