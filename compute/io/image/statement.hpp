#pragma once

#include <map>

#include "compute/io/input.hpp"

namespace warplight::io {

/// Lines of `key=value`, as ImageJ's descriptions and our statements are. They point into `text`.
std::map<std::string_view, std::string_view> settings_in(std::string_view text);

/// What we write into a file of the facts that its format has no place for.
struct Statement {
  Kind kind = Kind::image;
  /// A mask of zeros and ones is stored as black and white, for other programs to show.
  bool white_is_one = false;
  /// The role, is_shaded, the alpha, the channels' names, linearity, the spacing and the look.
  Facts facts;

  /// Puts those in place of a reader's guesses.
  void apply_to(Facts& guessed, Input& input) const;
};

/// In ASCII. `shape` is that of the stored pixels.
std::string statement_text(const Statement& statement, const Shape& shape);

/// Nothing unless `text` is a statement on pixels of this size. Other programs copy it unread into
/// the files that they derive.
std::optional<Statement> statement_in(std::string_view text, std::int64_t width,
                                      std::int64_t height, int channels);

}  // namespace warplight::io
