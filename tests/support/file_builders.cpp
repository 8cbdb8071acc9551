#include "tests/support/file_builders.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>
#include <matio.h>
#include <unistd.h>
#include <zlib.h>

namespace warplight::testing {
namespace {

using namespace std::string_literals;

std::string words(const std::vector<std::size_t>& numbers) {
  return bytes_of(std::vector<std::uint32_t>(numbers.begin(), numbers.end()));
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string deflated(std::string_view bytes) {
  const std::string stream = zlib_stream(bytes);
  return stream.substr(2, stream.size() - 6);
}

}  // namespace

std::string big_endian_bytes(std::uint32_t number) {
  std::string bytes = words({number});
  std::ranges::reverse(bytes);
  return bytes;
}

std::string zlib_stream(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return stream.substr(0, size);
}

std::string gzip_file(std::string_view bytes) {
  return "\x1f\x8b\x08\0\0\0\0\0\0\3"s + deflated(bytes) + words({checksum(bytes), bytes.size()});
}

std::string npy_file(std::string_view type, std::string_view shape, std::string_view data,
                     bool is_fortran_order) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, is_fortran_order ? "True" : "False", shape);
  return fmt::format("\x93NUMPY{}{}{}",
                     bytes_of<std::uint16_t>({1, static_cast<std::uint16_t>(header.size())}),
                     header, data);
}

std::string npz_file(const Arrays& arrays, bool is_deflated) {
  std::string body;
  std::string directory;
  for (const auto& [stem, data] : arrays) {
    const std::string name = stem + ".npy";
    const std::string stored = is_deflated ? deflated(data) : data;
    const std::string fields = "\0\0"s + words({is_deflated ? 8U << 16 : 0, 0, checksum(data),
                                                stored.size(), data.size(), name.size()});
    directory += fmt::format("PK\1\2\24\3{}{}{}{}", fields, std::string(10, '\0'),
                             words({body.size()}), name);
    body += fmt::format("PK\3\4{}{}{}", fields, name, stored);
  }
  return body + directory + "PK\5\6" +
         words({0, arrays.size() << 16 | arrays.size(), directory.size(), body.size()}) + "\0\0"s;
}

std::string npy_integers(const std::vector<std::int32_t>& numbers, const std::string& shape) {
  return npy_file("<i4", shape.empty() ? fmt::format("({},)", numbers.size()) : shape,
                  bytes_of(numbers));
}

std::vector<Arrays> scipy_examples() {
  const auto example = [](const char* format, Arrays arrays) {
    arrays.emplace_back("format", npy_file("|S3", "()", format));
    arrays.emplace_back("shape", npy_integers({2, 3}));
    return arrays;
  };
  return {example("csr", {{"data", npy_integers({2, 1, 3})},
                          {"indices", npy_integers({2, 0, 1})},
                          {"indptr", npy_integers({0, 2, 3})}}),
          example("csc", {{"data", npy_integers({1, 3, 2})},
                          {"indices", npy_integers({0, 1, 0})},
                          {"indptr", npy_integers({0, 1, 2, 3})}}),
          example("coo", {{"data", npy_integers({3, 1, 2})},
                          {"row", npy_integers({1, 0, 0})},
                          {"col", npy_integers({1, 0, 2})}}),
          example("dia", {{"data", npy_integers({1, 3, 9, 9, 9, 2}, "(2, 3)")},
                          {"offsets", npy_integers({0, 2})}}),
          example("bsr", {{"data", npy_integers({1, 0, 2, 0, 3, 0}, "(1, 2, 3)")},
                          {"indices", npy_integers({0})},
                          {"indptr", npy_integers({0, 1})}})};
}

std::string bmp_file(std::uint32_t width, std::uint32_t bits, std::uint32_t compression,
                     const std::string& palette, const std::string& pixels, std::uint32_t height) {
  return "BM" +
         words({0, 0, 54 + palette.size(), 40, width, height, 1 | bits << 16, compression, 0, 0, 0,
                0, 0}) +
         palette + pixels;
}

std::string tga_file(std::uint16_t type, std::uint16_t width, std::uint16_t height,
                     std::uint16_t bits, const std::string& pixels) {
  return bytes_of<std::uint16_t>({0, type, 0, 0, 0, 0, width, height, bits}) + pixels;
}

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string chunk = std::string(type).append(data);
  return big_endian_bytes(static_cast<std::uint32_t>(data.size())) + chunk +
         big_endian_bytes(checksum(chunk));
}

std::string png_file(std::uint32_t width, std::uint32_t height, char bits, char colour_type,
                     std::string_view rows, const std::string& chunks) {
  const std::string header =
      big_endian_bytes(width) + big_endian_bytes(height) + bits + colour_type + "\0\0\0"s;
  return std::string(kPngSignature) + png_chunk("IHDR", header) + chunks +
         png_chunk("IDAT", zlib_stream(rows)) + png_chunk("IEND", "");
}

std::string tiff_file(std::map<std::uint16_t, std::uint32_t> fields, const std::string& pixels) {
  constexpr std::uint32_t kLong = 4;
  const bool is_tiled = fields.contains(322);
  fields[is_tiled ? 324 : 273] = 8;
  fields[is_tiled ? 325 : 279] = static_cast<std::uint32_t>(pixels.size());
  std::string file = "II*\0"s + words({8 + pixels.size()}) + pixels +
                     bytes_of<std::uint16_t>({static_cast<std::uint16_t>(fields.size())});
  for (const auto& [tag, value] : fields) file += words({tag | kLong << 16, 1, value});
  return file + words({0});
}

std::string matlab_element(std::uint32_t type, std::string_view data) {
  return words({type, data.size()}).append(data).append(-data.size() % 8, '\0');
}

std::string matlab_array(std::uint32_t flags, const std::vector<std::uint32_t>& sizes,
                         std::string_view name, const std::string& content) {
  return matlab_element(14, matlab_element(6, words({flags, 0})) +
                                matlab_element(5, bytes_of(sizes)) + matlab_element(1, name) +
                                content);
}

std::string matlab_doubles(const std::vector<std::uint32_t>& sizes, std::string_view name,
                           const std::vector<double>& numbers) {
  return matlab_array(6, sizes, name, matlab_element(9, bytes_of(numbers)));
}

std::string matlab_struct(const std::vector<std::uint32_t>& sizes, std::string_view name,
                          const std::string& field) {
  return matlab_array(2, sizes, name,
                      words({5 | 4 << 16, 8}) + matlab_element(1, "f\0\0\0\0\0\0\0"s) + field);
}

std::string matlab_file(const std::string& variable, bool is_deflated) {
  const std::string header = fmt::format("{:124}", "MATLAB 5.0 MAT-file") + "\0\1IM"s;
  if (!is_deflated) return header + variable;
  const std::string stream = zlib_stream(variable);
  return header + words({15, stream.size()}) + stream;
}

std::string matlab_problem(bool is_hdf5, bool is_deflated) {
  std::size_t column[] = {2, 1};
  std::size_t square[] = {2, 2};
  std::size_t one[] = {1, 1};
  double b[] = {5, 6};
  double values[] = {1, 2, 3};
  mat_uint32_t rows[] = {0, 1, 1};
  mat_uint32_t starts[] = {0, 2, 3};
  mat_sparse_t a{3, rows, 3, starts, 3, 3, values};
  mat_complex_split_t z{b, values};
  const char* fields[] = {"b", "A"};
  matvar_t* problem = Mat_VarCreateStruct("Problem", 2, one, fields, 2);
  Mat_VarSetStructFieldByName(problem, "b", 0,
                              Mat_VarCreate("b", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, column, b, 0));
  Mat_VarSetStructFieldByName(problem, "A", 0,
                              Mat_VarCreate("A", MAT_C_SPARSE, MAT_T_DOUBLE, 2, square, &a, 0));
  std::string path = std::filesystem::temp_directory_path() / "warplight-XXXXXX";
  close(mkstemp(path.data()));
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, is_hdf5 ? MAT_FT_MAT73 : MAT_FT_MAT5);
  for (matvar_t* variable :
       {Mat_VarCreate("z", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, column, &z, MAT_F_COMPLEX), problem}) {
    Mat_VarWrite(file, variable, is_deflated ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  std::ifstream written(path, std::ios::binary);
  std::filesystem::remove(path);
  return {std::istreambuf_iterator<char>(written), {}};
}

}  // namespace warplight::testing
