#include "compute/io/inflate.hpp"

#include <algorithm>

#define ZLIB_CONST
#include <zlib.h>

#include "compute/core/text.hpp"
#include "compute/io/bytes.hpp"

namespace warplight::io {

std::string inflated(std::string_view packed, Wrapping wrapping, std::size_t most_bytes,
                     Input& input) {
  constexpr std::size_t kStep = std::size_t{1} << 18;
  z_stream stream{};
  const int window = wrapping == Wrapping::none   ? -MAX_WBITS
                     : wrapping == Wrapping::zlib ? MAX_WBITS
                                                  : MAX_WBITS + 16;
  if (inflateInit2(&stream, window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);

  std::string bytes;
  if (wrapping == Wrapping::gzip && packed.size() >= 4) {
    // The last word is the size, unless the file is truncated or huge. It only saves regrowing.
    const std::size_t hint = little_endian<std::uint32_t>(packed, packed.size() - 4);
    bytes.reserve(std::min(hint, packed.size() * 16) + kStep);
  }
  for (std::string_view rest = packed;;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + kStep);
    const std::size_t offered = std::min(rest.size(), kStep);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + before);
    stream.avail_out = kStep;
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    bytes.resize(bytes.size() - stream.avail_out);
    if (bytes.size() > most_bytes) {
      throw Error("the compressed data unpacks to more than {}; unpack it with another program",
                  bytes_text(static_cast<double>(most_bytes)));
    }
    if (status == Z_STREAM_END) {
      // Parallel compressors write several gzip members, one after another.
      if (wrapping != Wrapping::gzip || !is_gzip(rest)) return bytes;
      inflateReset(&stream);
    } else if (status == Z_BUF_ERROR) {
      throw truncated_error();
    } else if (status != Z_OK) {
      throw damaged_error("compressed", stream.msg != nullptr ? stream.msg : zError(status));
    }
    input.progress(1 - static_cast<double>(rest.size()) / static_cast<double>(packed.size()));
  }
}

std::string gunzip(Input& input) {
  // Growing the buffer needs twice the room for a moment, and the parsed value needs some too.
  const std::size_t most_bytes = sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
  const std::string_view packed = input.all();
  input.begin_share(0.5);
  std::string bytes = inflated(packed, Wrapping::gzip, most_bytes, input);
  input.begin_share(1);
  return bytes;
}

std::uint32_t crc_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace warplight::io
