#include <random>

#include "compute/core/facts/origin.hpp"
#include "compute/core/value/noise.hpp"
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
    for (const int side : {1, 8, 61, 200, 700})
      EXPECT_TRUE(verdicts_on(jpeg_of(side + 9, side, quality)).reaches_the_gpu)
          << quality << " " << side;
  }
}

TEST(JpegScan, NoFileThatLibjpegRefusesDoes) {
  std::mt19937 draw(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test must repeat
  int refused = 0;
  // The last is long enough to be walked in several places at once.
  for (const auto& [whole, trials] : {std::pair(jpeg_of(90, 40, 40), 1500),
                                      {jpeg_of(90, 40, 100), 1500},
                                      {jpeg_of(400, 240, 100), 400}}) {
    for (int trial = 0; trial < trials; ++trial) {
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

TEST(JpegOfAGpu, GetsTheMarkersThatLibjpegWrites) {
  const TemporaryFolder folder;
  const Value bare = noise_of(Shape::image(DType::u8, 40, 30, 3), 1);
  const Facts facts{.origin = std::make_shared<Origin>(
                        Origin{.exif = {.image = {{315, {2, std::string("Someone\0", 8)}}}},
                               .resolution = {{300, 300}}})};
  SmallDevice gpu(9);
  const std::vector<std::byte> plain = io::write_bytes(".jpg", bare).bytes;
  gpu.jpeg.emplace(reinterpret_cast<const char*>(plain.data()), plain.size());
  const Value on_gpu(gpu.transfer(bare.host()), facts);
  io::write_file(folder / "gpu.jpg", on_gpu, {.gpu = &gpu});
  io::write_file(folder / "cpu.jpg", bare.with_facts(facts));
  EXPECT_FALSE(on_gpu.is_at(Location::host));
  EXPECT_TRUE(contents_of(folder / "gpu.jpg") == contents_of(folder / "cpu.jpg"));
  EXPECT_THAT(contents_of(folder / "gpu.jpg"), ::testing::HasSubstr("Someone"));
}

}  // namespace
}  // namespace warplight::testing
