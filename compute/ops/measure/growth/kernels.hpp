#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// Pixels count through all rows.
struct IsOfClass {
  ConstView classes;
  int wanted;

  WARPLIGHT_PORTABLE bool operator()(int pixel) const {
    return classes.at(pixel % classes.width, pixel / classes.width) == wanted;
  }
};

struct MaskClass {
  IsOfClass test;
  View mask;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    mask.row<std::uint8_t>(y)[x] = test.classes.at(x, y) == test.wanted ? 1 : 0;
  }
};

/// Keeps the pixels of the pieces that have nothing else within `neck` of them in their plane.
struct MaskCores {
  ConstVolume pieces;  ///< i32
  int neck;
  View mask;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int y = row % pieces.height;
    const int own = pieces.rows.row<int>(row)[x];
    bool is_core = own != 0;
    for (int dy = greater(-neck, -y); is_core && dy <= lesser(neck, pieces.height - 1 - y); ++dy) {
      for (int i = greater(x - neck, 0); i <= lesser(x + neck, pieces.width() - 1); ++i)
        is_core = is_core && pieces.rows.row<int>(row + dy)[i] == own;
    }
    mask.row<std::uint8_t>(row)[x] = is_core ? 1 : 0;
  }
};

/// The pieces of a class and their cores, pixel by pixel, and what is known of each piece.
struct Pieces {
  const int* pieces;
  const int* cores;
  int* a_core;
  int* has_more;
};

struct CountCores {
  Pieces of;

  WARPLIGHT_PORTABLE void operator()(int pixel) const {
    const int core = of.cores[pixel];
    int* known = of.a_core + of.pieces[pixel];
    if (core == 0 || load_atomically(known) == core) return;
    const int earlier = swap_if_equal(known, 0, core);
    if (earlier != 0 && earlier != core) store_atomically(of.has_more + of.pieces[pixel], 1);
  }
};

/// Whether a pixel lies outside the cores of a piece that has several.
struct IsInNeck {
  Pieces of;

  WARPLIGHT_PORTABLE bool operator()(int pixel) const {
    return of.has_more[of.pieces[pixel]] != 0 && of.cores[pixel] == 0;
  }
};

struct MaskSeeds {
  IsInNeck is_in_neck;
  View mask;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const int pixel = y * mask.width + x;
    mask.row<std::uint8_t>(y)[x] = is_in_neck.of.pieces[pixel] != 0 && !is_in_neck(pixel) ? 1 : 0;
  }
};

/// A pixel that has no object yet asks for that of its nearest neighbour which has
/// one, and of equals the lowest. Rounds that allow diagonals take turns with rounds that do not,
/// which makes the front an octagon.
struct ClaimPixel {
  const int* labels;
  int width;
  int height;
  int depth;
  bool takes_diagonals;
  bool takes_planes;  ///< Planes that lie far apart are crossed less often.
  const int* pixels;
  int* claims;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const int pixel = pixels[index];
    claims[index] = 0;
    if (labels[pixel] != 0) return;
    const int x = pixel % width;
    const int y = pixel / width % height;
    const int z = pixel / width / height;
    int nearest = takes_diagonals ? 2 : 1;
    int best = 0;
    for (int i = takes_planes ? 0 : 9; i < (takes_planes ? 27 : 18); ++i) {
      const int dx = i % 3 - 1;
      const int dy = i / 3 % 3 - 1;
      const int dz = i / 9 - 1;
      const int steps = dx * dx + dy * dy + dz * dz;
      if (steps > nearest || x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height ||
          z + dz < 0 || z + dz >= depth)
        continue;
      const int label = labels[pixel + (dz * height + dy) * width + dx];
      if (label == 0 || (best != 0 && steps == nearest && label > best)) continue;
      best = label;
      nearest = steps;
    }
    claims[index] = best;
  }
};

struct GrantClaim {
  const int* pixels;
  const int* claims;
  int* labels;
  int round;
  int* last_busy_round;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    if (claims[index] == 0) return;
    labels[pixels[index]] = claims[index];
    store_atomically(last_busy_round, round);
  }
};

struct MaskUnclaimed {
  const int* pixels;
  const int* labels;
  View mask;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const int pixel = pixels[index];
    if (labels[pixel] == 0) mask.row<std::uint8_t>(pixel / mask.width)[pixel % mask.width] = 1;
  }
};

/// Stretches of listed pixels that growth did not reach, numbered from 1, and the object of each.
struct Tails {
  const int* pixels;
  const int* numbers;
  unsigned* owners;

  WARPLIGHT_PORTABLE unsigned* owner_of(int index) const { return owners + numbers[pixels[index]]; }
};

struct ClaimTail {
  ClaimPixel claim;
  Tails tails;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    claim(index);
    if (claim.claims[index] != 0) raise_atomically(tails.owner_of(index), claim.claims[index]);
  }
};

struct GrantTail {
  Tails tails;
  int* labels;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    if (labels[tails.pixels[index]] == 0)
      labels[tails.pixels[index]] = static_cast<int>(*tails.owner_of(index));
  }
};

}  // namespace warplight::ops
