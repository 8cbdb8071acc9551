#pragma once

#include <string>
#include <vector>

namespace warplight::instruments {

/// Text in columns, for a window or a page.
struct Table {
  std::vector<std::string> headings;
  std::string alignment;  ///< '<' or '>' for each column.
  std::vector<std::vector<std::string>> rows;
};

}  // namespace warplight::instruments
