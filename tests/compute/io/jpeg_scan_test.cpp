#include <random>

#include "compute/io/io.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/small_device.hpp"

namespace warplight::testing {
namespace {

struct Verdicts {
  bool reaches_the_gpu = false;
  bool is_read = true;
};

Verdicts verdicts_on(const std::vector<std::byte>& file) {
  SmallDevice gpu(0);
  try {
    io::read_bytes(file, "a.jpg", {.gpu = &gpu});
  } catch (const Error&) {
    return {gpu.jpegs_offered > 0, false};
  }
  return {gpu.jpegs_offered > 0};
}

std::vector<std::byte> jpeg_of(int width, int height, int quality) {
  const Value image = filled(Shape::image(DType::u8, width, height, 3), [](int x, int y, int c) {
    return x < 20 ? 99 : x < 50 ? x + y + 40 * c : (x * x * 31 + y * y * 17 + c * x * y) % 256;
  });
  return io::write_bytes(".jpg", image, {.quality = quality}).bytes;
}

TEST(JpegScan, EveryWholeFileReachesTheGpu) {
  for (const int quality : {25, 75, 100}) {
    for (const int side : {1, 8, 61, 200})
      EXPECT_TRUE(verdicts_on(jpeg_of(side + 9, side, quality)).reaches_the_gpu)
          << quality << " " << side;
  }
}

TEST(JpegScan, NoFileThatLibjpegRefusesDoes) {
  std::mt19937 draw(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test must repeat
  int refused = 0;
  for (const int quality : {40, 100}) {
    const std::vector<std::byte> whole = jpeg_of(90, 40, quality);
    for (int trial = 0; trial < 1500; ++trial) {
      std::vector<std::byte> file = whole;
      const auto place = static_cast<std::ptrdiff_t>(draw() % (file.size() - 9));
      const auto at = file.begin() + place;
      if (trial % 3 == 0) file.erase(at, trial % 2 == 0 ? file.end() : at + trial % 8);
      if (trial % 3 != 0) *at = static_cast<std::byte>(trial % 7 == 0 ? 255 : draw());
      const Verdicts verdicts = verdicts_on(file);
      refused += verdicts.is_read ? 0 : 1;
      EXPECT_TRUE(verdicts.is_read || !verdicts.reaches_the_gpu)
          << "at " << place << ": " << error_from([&] { io::read_bytes(file, "a.jpg"); });
    }
  }
  EXPECT_GT(refused, 600);
}

}  // namespace
}  // namespace warplight::testing
