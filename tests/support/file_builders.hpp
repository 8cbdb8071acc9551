#pragma once

// Files put together byte by byte: of formats that we do not write, or with headers that lie.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplight::testing {

/// The bytes of these numbers, as they are in memory.
template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

std::string big_endian_bytes(std::uint32_t number);

std::string zlib_stream(std::string_view bytes);
std::string gzip_file(std::string_view bytes);

std::string npy_file(std::string_view type, std::string_view shape, std::string_view data,
                     bool is_fortran_order = false);

/// Names, and the bytes of their .npy files.
using Arrays = std::vector<std::pair<std::string, std::string>>;
std::string npz_file(const Arrays& arrays, bool is_deflated = false);

/// A list, unless `shape` says otherwise.
std::string npy_integers(const std::vector<std::int32_t>& numbers, const std::string& shape = "");

/// The arrays of [[1, 0, 2], [0, 3, 0]] in each of SciPy's formats.
std::vector<Arrays> scipy_examples();

/// Two rows, unless `height` says otherwise.
std::string bmp_file(std::uint32_t width, std::uint32_t bits, std::uint32_t compression,
                     const std::string& palette, const std::string& pixels,
                     std::uint32_t height = 2);

std::string tga_file(std::uint16_t type, std::uint16_t width, std::uint16_t height,
                     std::uint16_t bits, const std::string& pixels);

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
std::string png_chunk(std::string_view type, std::string_view data);
/// `chunks` come between the header and the pixels.
std::string png_file(std::uint32_t width, std::uint32_t height, char bits, char colour_type,
                     std::string_view rows, const std::string& chunks = "");

/// One page of one strip, or of one tile if `fields` give a tile's size.
std::string tiff_file(std::map<std::uint16_t, std::uint32_t> fields, const std::string& pixels);

/// These make MATLAB's version 5. Classes and types have the format's own numbers.
std::string matlab_element(std::uint32_t type, std::string_view data);
std::string matlab_array(std::uint32_t flags, const std::vector<std::uint32_t>& sizes,
                         std::string_view name, const std::string& content);
std::string matlab_doubles(const std::vector<std::uint32_t>& sizes, std::string_view name,
                           const std::vector<double>& numbers);
/// With one field, called f.
std::string matlab_struct(const std::vector<std::uint32_t>& sizes, std::string_view name,
                          const std::string& field);
std::string matlab_file(const std::string& variable, bool is_deflated = false);

/// A complex vector `z` and a SuiteSparse problem, as matio writes them in version 5 or 7.3.
std::string matlab_problem(bool is_hdf5, bool is_deflated);

}  // namespace warplight::testing
