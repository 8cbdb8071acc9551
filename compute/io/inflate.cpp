#include "compute/io/inflate.hpp"

#include <algorithm>

#include <zlib.h>

#include "compute/core/text.hpp"
#include "compute/io/bytes.hpp"

namespace warplight::io {

void inflate_pieces(std::string_view packed, Wrapping wrapping, Input& input,
                    const std::function<bool(std::string_view)>& take) {
  constexpr std::size_t kStep = std::size_t{1} << 17;
  z_stream stream{};
  const int window = wrapping == Wrapping::none   ? -MAX_WBITS
                     : wrapping == Wrapping::zlib ? MAX_WBITS
                                                  : MAX_WBITS + 16;
  if (inflateInit2(&stream, window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::vector<char> piece(kStep);
  for (std::string_view rest = packed;;) {
    const std::size_t offered = std::min(rest.size(), kStep);
    stream.next_in = unsigned_data(rest);
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = kStep;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw truncated_error();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw damaged_error("compressed", stream.msg != nullptr ? stream.msg : zError(status));
    }
    rest.remove_prefix(offered - stream.avail_in);
    if (!take({piece.data(), kStep - stream.avail_out})) return;
    input.progress(1 - static_cast<double>(rest.size()) / static_cast<double>(packed.size()));
    if (status == Z_STREAM_END) {
      // Parallel compressors write several gzip members, one after another.
      if (wrapping != Wrapping::gzip || !is_gzip(rest)) return;
      inflateReset(&stream);
    }
  }
}

std::string inflated(std::string_view packed, Wrapping wrapping, Input& input,
                     std::size_t likely_bytes) {
  // Growing the buffer needs twice the room for a moment, and the parsed value needs some too.
  const std::size_t most_bytes = sysconf(_SC_PHYS_PAGES) / 3 * sysconf(_SC_PAGESIZE);
  std::string bytes;
  bytes.reserve(std::min(likely_bytes, packed.size() * 16));
  inflate_pieces(packed, wrapping, input, [&](std::string_view piece) {
    if (bytes.size() + piece.size() > most_bytes) {
      throw Error("it unpacks to more than {}, a third of the memory; unpack it to disk first",
                  bytes_text(static_cast<double>(most_bytes)));
    }
    bytes += piece;
    return true;
  });
  return bytes;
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
