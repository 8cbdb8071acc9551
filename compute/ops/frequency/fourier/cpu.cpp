// OpenCV's two-dimensional transform uses one core, so its one-dimensional one is shared out here.

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/frequency/fourier/fourier.hpp"

namespace warplight::ops::frequency {
namespace {

constexpr double kCellCost = 50;
constexpr int kLinesAtOnce = 16;

/// Calls `work` on all cores for small ranges of `count` lines.
void for_each_group(int count, int length, const std::function<void(cv::Range)>& work) {
  for_each_band(divide_up(count, kLinesAtOnce), kCellCost * kLinesAtOnce * length,
                [&](int first, int end) {
                  for (int group = first; group < end; ++group) {
                    work({group * kLinesAtOnce, std::min((group + 1) * kLinesAtOnce, count)});
                  }
                });
}

/// Each group of columns is turned into rows, which lie together in the cache.
void transform_columns(const cv::Mat& grid, int flags) {
  if (grid.rows == 1) return;
  for_each_group(grid.cols, grid.rows, [&](cv::Range columns) {
    cv::Mat lines;
    cv::transpose(grid.colRange(columns), lines);
    cv::dft(lines, lines, flags | cv::DFT_ROWS);
    cv::transpose(lines, grid.colRange(columns));
  });
}

void transform_rows(const cv::Mat& from, const cv::Mat& to, int flags) {
  if (from.cols == 1) return from.copyTo(to);
  cv::dft(from, to, flags | cv::DFT_ROWS);
}

// OpenCV packs a real row's transform by leaving out the imaginary parts that are always zero: the
// first, and the last if the length is even. That is a half spectrum, shifted by one number.
void real_rows_to_half(const cv::Mat& real, const cv::Mat& half) {
  const cv::Mat numbers = half.reshape(1);
  numbers.col(numbers.cols - 1).setTo(0);
  transform_rows(real, numbers.colRange(1, real.cols + 1), 0);
  numbers.col(1).copyTo(numbers.col(0));
  numbers.col(1).setTo(0);
}

void half_rows_to_real(const cv::Mat& half, const cv::Mat& real) {
  const cv::Mat numbers = half.reshape(1);
  numbers.col(0).copyTo(numbers.col(1));
  transform_rows(numbers.colRange(1, real.cols + 1), real, cv::DFT_INVERSE | cv::DFT_REAL_OUTPUT);
}

}  // namespace

void transform_on_cpu(FftKind kind, const ConstVolume& from, const Volume& to) {
  const cv::Mat source = as_mat(from.rows);
  const cv::Mat result = as_mat(to.rows);
  const int flags = kind == FftKind::backward ? cv::DFT_INVERSE : 0;
  // Along Z, the columns are those of a grid whose rows are whole planes.
  const auto transform_across = [&](const cv::Mat& grid, int direction) {
    for (int z = 0; z < to.depth; ++z)
      transform_columns(grid.rowRange(z * to.height, (z + 1) * to.height), direction);
    if (to.depth > 1) transform_columns(grid.reshape(0, to.depth), direction);
  };
  if (kind == FftKind::half_to_real) transform_across(source, cv::DFT_INVERSE);
  for_each_group(source.rows, source.cols, [&](cv::Range rows) {
    if (kind == FftKind::real_to_half) {
      real_rows_to_half(source.rowRange(rows), result.rowRange(rows));
    } else if (kind == FftKind::half_to_real) {
      half_rows_to_real(source.rowRange(rows), result.rowRange(rows));
    } else {
      transform_rows(source.rowRange(rows), result.rowRange(rows), flags);
    }
  });
  if (kind != FftKind::half_to_real) transform_across(result, flags);
}

}  // namespace warplight::ops::frequency
