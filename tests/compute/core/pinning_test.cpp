#include "compute/core/memory/pinning.hpp"

#include <array>

#include <gtest/gtest.h>

namespace warplight {
namespace {

int pinned_blocks = 0;

constexpr Pinner kCounter{.pin = [](std::byte*, std::size_t) { return ++pinned_blocks > 0; },
                          .unpin = [](std::byte*) { --pinned_blocks; }};

TEST(Pinning, BeginsAtTheSecondCopyAndKeepsToItsBudget) {
  std::array<std::byte, 3> blocks{};
  const auto copy = [&](int block) { return is_pinned_for_copy(&blocks.at(block), kCounter); };
  offer_for_pinning(&blocks[0], 60, 100);
  offer_for_pinning(&blocks[1], 60, 100);
  EXPECT_FALSE(copy(0));
  EXPECT_TRUE(copy(0));
  EXPECT_TRUE(copy(0));
  for (const int block : {1, 1, 2, 2}) EXPECT_FALSE(copy(block));
  EXPECT_EQ(pinned_blocks, 1);

  withdraw_from_pinning(&blocks[0]);
  EXPECT_FALSE(copy(0));
  EXPECT_TRUE(copy(1));
  withdraw_from_pinning(&blocks[1]);
  EXPECT_EQ(pinned_blocks, 0);
}

}  // namespace
}  // namespace warplight
