#pragma once

#include <cstdint>

/// Sizes past which input is refused, before anything is allocated for it.
namespace warplight::limits {

/// Rows, columns, or samples in one row. Any position within a row or a column fits an int with
/// room to spare.
inline constexpr std::int64_t kMaxSide = std::int64_t{1} << 30;

/// Numbers in one image, dense matrix or table, and in all the planes of a stack.
inline constexpr std::int64_t kMaxSamples = std::int64_t{1} << 33;
inline constexpr std::int64_t kMaxStackSamples = std::int64_t{1} << 45;

/// Pixels that an int can number, once kernels have rounded them up to whole blocks.
inline constexpr std::int64_t kMaxNumberedPixels = (std::int64_t{1} << 31) - (1 << 16) - 1;

/// Rows of a sparse matrix. Each costs memory even when it is empty.
inline constexpr std::int64_t kMaxSparseRows = std::int64_t{1} << 28;

/// Stored entries of a sparse matrix, whose indices are 32-bit.
inline constexpr std::int64_t kMaxSparseEntries = (std::int64_t{1} << 31) - 1024;

/// A file of data: twice the largest matrix of the widest type.
inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 38;

inline constexpr std::uint64_t kMaxSessionBytes = std::uint64_t{16} << 20;
inline constexpr std::uint64_t kMaxCodeBytes = std::uint64_t{1} << 20;

/// Levels of JSON in a session, or of structs in a MATLAB file.
inline constexpr int kMaxNesting = 16;

inline constexpr int kMaxChannels = 4096;
inline constexpr int kMaxSteps = 256;

}  // namespace warplight::limits
