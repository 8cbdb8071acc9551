#include "tests/compute/io/samples.hpp"

#include <random>

namespace warplight::io {

Loaded read_string(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  // An exact allocation lets the address sanitizer see a read past the end.
  const std::vector<char> copy(bytes.begin(), bytes.end());
  return read_bytes(std::as_bytes(std::span(copy)), name, options);
}

Rows rows_in(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  return rows_of(read_string(bytes, name, options).value);
}

std::string error_in(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  return error_from([&] { read_string(bytes, name, options); });
}

std::string encoded(const std::string& name, const Value& value) {
  return bytes_of(write_bytes(name, value).bytes);
}

Value round_trip(const std::string& name, const Value& value, const ReadOptions& options) {
  return read_string(encoded(name, value), name, options).value;
}

Value noise(const Shape& shape, const Facts& facts) {
  std::mt19937 random(shape.rows + shape.cols);
  std::uniform_real_distribution<double> level(0, full_scale(shape.dtype));
  return filled(
      shape, [&](int, int, int) { return level(random); }, facts);
}

}  // namespace warplight::io
