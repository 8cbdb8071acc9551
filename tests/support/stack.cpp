#include "tests/support/stack.hpp"

namespace warplight::testing {

std::string tiff_stack(const std::vector<std::string>& pages) {
  std::string bytes = "II";
  const auto put = [&](std::size_t number, int size) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  };
  put(42, 2);
  for (const std::string& pixels : pages) {
    const std::size_t data = bytes.size() + 4;
    put(data + pixels.size(), 4);
    bytes += pixels;
    const std::vector<std::pair<int, std::size_t>> tags = {
        {256, pixels.size()}, {257, 1}, {258, 8}, {262, 1}, {273, data}, {279, pixels.size()}};
    put(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
      put(tag, 2);
      put(4, 2);
      put(1, 4);
      put(value, 4);
    }
  }
  put(0, 4);
  return bytes;
}

}  // namespace warplight::testing
