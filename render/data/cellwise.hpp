#pragma once

// Work that makes one cell at a time, each written once for the CPU and the GPU. A body is called
// with the position of every cell of its result.

#include "compute/core/facts/alpha.hpp"
#include "compute/core/value/complex.hpp"
#include "compute/core/value/shape.hpp"
#include "compute/cuda/stream/queue.hpp"
#include "render/data/reader.hpp"

namespace warplight::render {

/// Makes the next level of a pyramid.
template <class Read>
struct Halve {
  using Real = typename Read::Real;

  ConstView from;
  View to;
  bool by_magnitude;  ///< For matrices, where a mean would cancel signs and hide lone entries.
  bool by_alpha;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    for (int skipped = 0; skipped < from.channels; skipped += kKernelChannels)
      halve(x, y, skipped, [](int, Real) {});
  }

  /// As many channels as fit in registers, after those that are skipped. It calls
  /// `see(channel, sample)` once for each sample that it reads.
  template <class See>
  WARPLIGHT_PORTABLE void halve(int x, int y, int skipped, const See& see) const {
    const int channels = from.channels - skipped;
    Real results[kKernelChannels] = {};
    Real total = 0;
    WARPLIGHT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int row = lesser(2 * y + i / 2, from.height - 1);
      const int first = lesser(2 * x + i % 2, from.width - 1) * from.channels + skipped;
      const Real weight = by_alpha ? Read::read(from, row, first + channels - 1) / 4 : Real{0.25};
      const bool is_repeated = 2 * y + i / 2 == from.height || 2 * x + i % 2 == from.width;
      total += weight;
      WARPLIGHT_UNROLL
      for (int c = 0; c < kKernelChannels; ++c) {
        const Real value = c < channels ? Read::read(from, row, first + c) : 0;
        if (c < channels && !is_repeated) see(c, value);
        if (!by_magnitude) {
          results[c] += value * (c < channels - 1 ? weight : Real{0.25});
        } else if (is_nan(value) || magnitude_of(value) > magnitude_of(results[c])) {
          results[c] = value;
        }
      }
    }
    WARPLIGHT_UNROLL
    for (int c = 0; c < kKernelChannels; ++c) {
      const Real whole = c < channels - 1 ? total : 1;
      if (c < channels)
        Read::write(to, y, x * from.channels + skipped + c, whole > 0 ? results[c] / whole : 0);
    }
  }
};

/// The largest distance between two values' channels at each cell.
struct Subtract {
  ConstView first;
  ConstView second;
  double first_scale;  ///< Brings an image of another type to the second's units.
  View to;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    double largest = 0;
    for (int c = 0; c < greater(first.channels, second.channels); ++c) {
      const auto a =
          complex_at(first.row(y), first.dtype, x * first.channels + lesser(c, first.channels - 1));
      const auto b = complex_at(second.row(y), second.dtype,
                                x * second.channels + lesser(c, second.channels - 1));
      if ((a.real == b.real && a.imag == b.imag && first_scale == 1) ||
          (is_nan(a.real) && is_nan(b.real)))
        continue;
      const double distance = hypot(a.real * first_scale - b.real, a.imag - b.imag);
      if (is_nan(distance) || distance > largest) largest = distance;
    }
    to.set(x, y, 0, largest);
  }
};

/// One cell's first channels, or its real and imaginary parts.
struct Reading {
  static constexpr int kMostChannels = 8;

  double numbers[kMostChannels] = {};
  bool is_stored = false;  ///< False beyond the data, and where a sparse matrix has no entry.
};

/// A dense grid or a sparse matrix, whichever has data.
struct Cells {
  ConstView dense;
  ConstCsrView sparse;

  WARPLIGHT_PORTABLE Reading at(int x, int y) const {
    Reading reading;
    const auto take = [&](const std::byte* data, DType dtype, int index, int channel) {
      const auto number = complex_at(data, dtype, index);
      reading.numbers[channel] = number.real;
      if (is_complex(dtype)) reading.numbers[1] = number.imag;
      reading.is_stored = true;
    };
    if (x < 0 || y < 0) return reading;
    for (int c = 0;
         x < dense.width && y < dense.height && c < lesser(dense.channels, Reading::kMostChannels);
         ++c) {
      take(dense.row(y), dense.dtype, x * dense.channels + c, c);
    }
    if (y >= sparse.rows) return reading;
    const int entry = sparse.first_entry_from(y, x);
    if (entry < sparse.offsets[y + 1] && sparse.columns[entry] == x) {
      take(sparse.values, sparse.dtype, entry, 0);
    }
    return reading;
  }
};

/// Points in the data: the one at (x, y) of the lattice is `origin` + x·`across` + y·(0, `down`).
struct Lattice {
  double origin_x = 0;
  double origin_y = 0;
  double across_x = 1;
  double across_y = 0;
  int width = 1;
  int height = 1;
  double down = 1;
};

struct Gather {
  Cells from;
  Lattice lattice;
  Reading* to;

  WARPLIGHT_PORTABLE void operator()(int i, int j) const {
    const auto x = static_cast<int>(floor(lattice.origin_x + i * lattice.across_x));
    const auto y =
        static_cast<int>(floor(lattice.origin_y + i * lattice.across_y + j * lattice.down));
    to[j * lattice.width + i] = from.at(x, y);
  }
};

/// Three planes through one voxel of a volume, in one picture: XY, with ZY to its right and XZ
/// below. Those two have as many cells along Z as make them true to scale.
struct Sections {
  int cols = 0;
  int rows = 0;
  int planes = 0;
  int gap = 0;
  int depth = 0;  ///< The cells along Z.
  int x = 0;      ///< Where the planes cross.
  int y = 0;
  int z = 0;

  struct Voxel {
    int x;
    int y;
    int z;  ///< Negative in a gap.
  };

  WARPLIGHT_PORTABLE Voxel voxel_at(int across, int down) const {
    const auto plane_at = [&](int cell) {
      return cell < 0 ? -1 : static_cast<int>((2 * std::int64_t{cell} + 1) * planes / (2 * depth));
    };
    if (across < cols && down < rows) return {across, down, z};
    if (down < rows) return {x, down, plane_at(across - cols - gap)};
    return {across, y, across < cols ? plane_at(down - rows - gap) : -1};
  }
};

struct CutSections {
  ConstView volume;
  Sections sections;
  int pixel_bytes;
  View to;

  WARPLIGHT_PORTABLE void operator()(int across, int down) const {
    const auto [x, y, z] = sections.voxel_at(across, down);
    for (int i = 0; i < pixel_bytes; ++i) {
      to.row(down)[std::ptrdiff_t{across} * pixel_bytes + i] =
          z < 0 ? std::byte{}
                : volume.row(z * sections.rows + y)[std::ptrdiff_t{x} * pixel_bytes + i];
    }
  }
};

/// All planes and times of a stack in rows, with gaps between them. Channels that are too many to
/// be colours each get a cell too.
struct Sheet {
  int cols = 0;  ///< Of one cell, as are the rows.
  int rows = 0;
  int gap = 0;
  int across = 1;
  int cells = 0;
  int channels_apart = 1;

  struct Sample {
    int x;
    int y;
    int grid;  ///< Negative in a gap.
    int channel;
  };

  WARPLIGHT_PORTABLE Sample sample_at(int x, int y) const {
    const int cell = y / (rows + gap) * across + x / (cols + gap);
    x %= cols + gap;
    y %= rows + gap;
    return {x, y, x < cols && y < rows && cell < cells ? cell / channels_apart : -1,
            cell % channels_apart};
  }
};

struct LayOutSheet {
  ConstView stack;
  Sheet sheet;
  int pixel_bytes;  ///< In the sheet.
  View to;

  WARPLIGHT_PORTABLE void operator()(int across, int down) const {
    const auto [x, y, grid, channel] = sheet.sample_at(across, down);
    const std::ptrdiff_t first = (std::ptrdiff_t{x} * sheet.channels_apart + channel) * pixel_bytes;
    for (int i = 0; i < pixel_bytes; ++i)
      to.row(down)[std::ptrdiff_t{across} * pixel_bytes + i] =
          grid < 0 ? std::byte{} : stack.row(grid * sheet.rows + y)[first + i];
  }
};

/// The least and the most of a stretch of a vector; NaN if it has no finite number.
struct Envelope {
  double least;
  double most;
};

/// Cuts `count` elements from `first` into `buckets` stretches.
struct Enclose {
  ConstView vector;
  std::int64_t first;
  std::int64_t count;
  int buckets;
  Envelope* to;

  WARPLIGHT_PORTABLE void operator()(int bucket, int /*row*/) const {
    Envelope found{NAN, NAN};
    const std::int64_t end = first + count * (bucket + 1) / buckets;
    for (std::int64_t i = first + count * bucket / buckets; i < end; ++i) {
      const auto value = number_at<double>(vector.data, vector.dtype, i);
      if (is_finite(value)) found = {fmin(found.least, value), fmax(found.most, value)};
    }
    to[bucket] = found;
  }
};

}  // namespace warplight::render
