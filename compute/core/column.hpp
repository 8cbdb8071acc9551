#pragma once

#include <string>
#include <vector>

namespace warplight {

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

}  // namespace warplight
