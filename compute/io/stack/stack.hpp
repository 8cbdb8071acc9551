#pragma once

// A file of several images is a run of pages. Its format says how they are read and ordered, and
// what is here makes one page, a projection or a whole volume of them.

#include "compute/io/input.hpp"

namespace warplight::io {

/// Where each page lies along T, Z and C.
struct PageOrder {
  struct Axis {
    Dimension dimension = Dimension::t;
    int length = 1;
  };
  enum class Naming : std::uint8_t { guessed, by_file, settled };

  std::vector<Axis> axes;  ///< The last varies fastest.
  Naming naming = Naming::guessed;
  std::vector<int> pages;  ///< The page at each place in that order, unless they are the same.

  /// `letters` are among T, Z and C, and each has a length.
  static PageOrder of(std::string_view letters, std::span<const std::int64_t> lengths,
                      Naming naming);

  int length(Dimension dimension) const;
  int count() const { return length(Dimension::t) * length(Dimension::z) * length(Dimension::c); }
  /// From 0.
  int page_at(int time, int plane, int channel) const;
};

/// Fills a view with rows of a page, which counts from 0. It serves one thread at a time.
using PageReader = std::function<void(int page, Span rows, const View& to)>;

/// Pages of one shape, which can be read in parts and on several threads.
struct PageGrid {
  Shape page;
  Facts facts;                 ///< Of all the pages together.
  bool knows_depth = false;    ///< The file gives the spacing along Z.
  bool implies_depth = false;  ///< It does so only by leaving it out.
  bool is_lasting = false;     ///< Its readers still work once the read that opened it is over.
  int least_run = 1;           ///< So many planes are read faster together than apart.
  std::function<PageReader()> open;
};

/// An open file. It needs `read`, or `grid`, or both.
struct Stack {
  int pages = 1;
  std::function<Value(int)> read;  ///< One page alone, counted from 1.
  std::function<PageGrid(const PageOrder&)> grid;
  Value clip;  ///< All the pages of a video, deferred.
  PageOrder order;
  int levels = 1;         ///< Of its pyramid.
  double page_bytes = 0;  ///< If it is known.
  std::string fault;      ///< Why the pages cannot be taken all together, if so.
  std::string format;
};

/// What the input's options ask for: the whole, a page or a projection.
Value read_stack(const Stack& stack, Input& input);

/// The pages as one value, which is deferred if it is too large to hold.
Value assemble(PageGrid grid, const PageOrder& order, Input& input);

/// Flattens Z, or else T, over the pages from `first` to `last`, which count from 1.
Value project(const Stack& stack, const PageOrder& order, int first, int last, Input& input);

}  // namespace warplight::io
