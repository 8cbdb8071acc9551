#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// Deflate cannot shrink data by more than this, which exposes a size that a header only claims.
inline constexpr double kMostDeflateRatio = 1032;

enum class Wrapping : std::uint8_t { zlib, gzip };

/// Decompresses a piece at a time, as the current stage of `input`.
class Inflater {
 public:
  /// The caller keeps `packed` alive.
  Inflater(std::string_view packed, Wrapping wrapping, Input& input);
  ~Inflater();

  /// Valid until the next call, and empty only at the end. Throws if the data is damaged or
  /// incomplete.
  std::string_view next();

 private:
  struct State;

  std::unique_ptr<State> state_;
  std::string_view rest_;
  std::size_t packed_bytes_;
  Wrapping wrapping_;
  Input& input_;
  bool has_ended_ = false;
};

/// Decompresses as the current stage of `input`, and passes each piece to `take` until that returns
/// false. Throws if the data is damaged or incomplete.
void inflate_pieces(std::string_view packed, Wrapping wrapping, Input& input,
                    const std::function<bool(std::string_view)>& take);

/// What `next` gives until that is empty. Throws if it would not fit in memory.
std::string joined_pieces(std::size_t likely_bytes, const std::function<std::string_view()>& next);

/// All the pieces together.
std::string inflated(std::string_view packed, Wrapping wrapping, Input& input,
                     std::size_t likely_bytes = 0);

inline bool is_gzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }

/// The content of a gzip file.
std::string gunzip(Input& input);

std::uint32_t crc_of(std::string_view bytes);

}  // namespace warplight::io
