#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compute/core/alpha.hpp"

namespace warplight {

class Value;
struct Depiction;

enum class ColourSpace : std::uint8_t {
  srgb,    ///< Ready for a screen.
  linear,  ///< Proportional to light; encoded to sRGB for display.
  data,    ///< Measurements rather than colours; one channel shows as a heat map.
};

/// One column of a table. Missing cells are NaN. A text cell holds an index into `words`.
struct Column {
  std::string name;
  bool is_text = false;
  std::vector<std::string> words;
  /// A model wrote it, so the next model does not learn from it unless told to.
  bool is_derived = false;
};

/// "column 1" for the first, where a table's columns came without names.
std::string default_column_name(int index);

/// What the numbers of a value mean. Copies share the bulky parts.
struct Metadata {
  Alpha alpha = Alpha::none;
  ColourSpace colour_space = ColourSpace::srgb;
  bool is_labels = false;  ///< An i32 matrix that numbers the objects of an image, from 1.
  std::shared_ptr<const std::vector<std::uint8_t>> icc_profile;
  std::shared_ptr<const std::vector<Column>> columns;  ///< Set for every table.
  /// One name for each row, or null. Whatever changes the rows must change or drop these too.
  std::shared_ptr<const std::vector<std::string>> row_labels;
  /// The b of A·x = b, where the matrix's file came with one.
  std::shared_ptr<const Value> right_hand_side;
  /// How the step that made it would have it drawn, or null.
  std::shared_ptr<const Depiction> depiction;
};

}  // namespace warplight
