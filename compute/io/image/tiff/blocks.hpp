#pragma once

#include "compute/io/image/origin/tags.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

/// How the file's numbers differ from the value's.
struct Recoding {
  std::optional<double> no_data;  ///< In place of NaN.
  bool white_is_one = false;
};

struct BlockLayout {
  int samples = 1;  ///< Of each page. A value with more channels has several pages for each plane.
  int levels = 1;   ///< Of a pyramid, whose pages are tiles where those of others are strips.
  bool is_big = false;
  Recoding recoding;
};

/// Compresses a value's pages on all cores and writes them. For each page it returns, for each
/// level, the tags that say how large that is and where its blocks are.
std::vector<std::vector<Tags>> write_blocks(const Value& value, const BlockLayout& layout,
                                            Output& output);

}  // namespace warplight::io
