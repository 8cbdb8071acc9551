#include "compute/io/inflate.hpp"

#include <algorithm>

#include <zlib.h>

#include "compute/core/text/text.hpp"
#include "compute/io/bytes.hpp"

namespace warplight::io {

struct Inflater::State {
  State() {}  // Leaves `piece` unfilled, which would take longer than a small file does.

  z_stream stream{};
  std::array<char, std::size_t{1} << 17> piece;
};

Inflater::Inflater(std::string_view packed, Wrapping wrapping, Input& input)
    : state_(std::make_unique<State>()),
      rest_(packed),
      packed_bytes_(packed.size()),
      wrapping_(wrapping),
      input_(input) {
  const int window = wrapping == Wrapping::zlib ? MAX_WBITS : MAX_WBITS + 16;
  if (inflateInit2(&state_->stream, window) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(&state_->stream); }

std::string_view Inflater::next() {
  z_stream& stream = state_->stream;
  auto& piece = state_->piece;
  while (!has_ended_) {
    const std::size_t offered = std::min(rest_.size(), piece.size());
    stream.next_in = unsigned_data(rest_);
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw truncated_error();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw damaged_error("compressed", stream.msg != nullptr ? stream.msg : zError(status));
    }
    rest_.remove_prefix(offered - stream.avail_in);
    input_.progress(1 - static_cast<double>(rest_.size()) / static_cast<double>(packed_bytes_));
    const std::size_t size = piece.size() - stream.avail_out;
    if (status == Z_STREAM_END) {
      // Parallel compressors write several gzip members, one after another.
      has_ended_ = wrapping_ != Wrapping::gzip || !is_gzip(rest_);
      inflateReset(&stream);
    }
    if (size > 0) return {piece.data(), size};
  }
  return {};
}

std::string joined_pieces(std::size_t likely_bytes, const std::function<std::string_view()>& next) {
  const std::size_t most_bytes = most_streamed_bytes();
  std::string bytes;
  bytes.reserve(std::min(likely_bytes, most_bytes));
  for (std::string_view piece; !(piece = next()).empty(); bytes += piece) {
    if (bytes.size() + piece.size() > most_bytes) {
      throw Error("it unpacks to more than {}, a third of the memory; unpack it to disk first",
                  bytes_text(static_cast<double>(most_bytes)));
    }
  }
  return bytes;
}

void inflate_pieces(std::string_view packed, Wrapping wrapping, Input& input,
                    const std::function<bool(std::string_view)>& take) {
  Inflater inflater(packed, wrapping, input);
  for (std::string_view piece; !(piece = inflater.next()).empty() && take(piece);) continue;
}

std::string inflated(std::string_view packed, Wrapping wrapping, Input& input,
                     std::size_t likely_bytes) {
  Inflater inflater(packed, wrapping, input);
  return joined_pieces(std::min(likely_bytes, packed.size() * 16), [&] { return inflater.next(); });
}

std::string gunzip(Input& input) {
  const std::string_view packed = input.all();
  input.begin_share(0.5);
  // The last word is the size, unless the file is truncated or huge.
  std::string bytes = inflated(packed, Wrapping::gzip, input,
                               little_endian<std::uint32_t>(packed, packed.size() - 4));
  input.begin_share(1);
  return bytes;
}

std::uint32_t crc_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace warplight::io
