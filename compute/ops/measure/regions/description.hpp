#pragma once

// From an object's sums to its row of the table. The definitions are scikit-image's.

#include "compute/ops/measure/regions/sums.hpp"

namespace warplight::ops {

struct RegionRow {
  RegionSums regions;
  bool has_z;
  bool has_unit;
  double spacing[3];  ///< Along X, Y and Z.
  bool has_raw_sums;  ///< After the label, and in place of all else.

  /// a·b − c·d, with one rounding: a small object far from the corner has large sums.
  WARPLIGHT_PORTABLE static double difference_of(double a, double b, double c, double d) {
    const double product = c * d;
    return fma(a, b, -product) - fma(c, d, -product);
  }

  struct Axes {
    double major;
    double minor;
    double orientation;
  };

  /// Of the ellipse or the ellipsoid with the same second moments, with pixels of these sizes.
  WARPLIGHT_PORTABLE Axes axes_of(int label, double width, double height, double depth) const {
    const double* own = regions.of(label);
    const double* products = regions.shape_of(label) + RegionSums::kProducts;
    const auto spread = [&](int product, int first, int second) {
      return difference_of(own[0], products[product], own[1 + first], own[1 + second]) / own[0] /
             own[0];
    };
    double m[3][3] = {};
    m[0][0] = spread(0, 0, 0) * width * width;
    m[0][1] = m[1][0] = spread(1, 0, 1) * width * height;
    m[1][1] = spread(2, 1, 1) * height * height;
    if (!has_z) {
      constexpr double kEighthTurn = 0.78539816339744831;
      const double middle = (m[0][0] + m[1][1]) / 2;
      const double apart = hypot((m[0][0] - m[1][1]) / 2, m[0][1]);
      const double orientation = m[0][0] != m[1][1] ? atan2(2 * m[0][1], m[1][1] - m[0][0]) / 2
                                 : m[0][1] > 0      ? kEighthTurn
                                                    : -kEighthTurn;
      const double area = greater(difference_of(m[0][0], m[1][1], m[0][1], m[0][1]), 0.0);
      return {4 * sqrt(middle + apart), middle > 0 ? 4 * sqrt(area / (middle + apart)) : 0,
              orientation};
    }
    m[0][2] = m[2][0] = spread(3, 0, 2) * width * depth;
    m[1][2] = m[2][1] = spread(4, 1, 2) * height * depth;
    m[2][2] = spread(5, 2, 2) * depth * depth;
    diagonalise(m);
    const double most = greater(m[0][0], greater(m[1][1], m[2][2]));
    const double least = lesser(m[0][0], lesser(m[1][1], m[2][2]));
    // The root would make much of the rounding of a flat object's zero.
    return {sqrt(20 * most), least > 1e-13 * most ? sqrt(20 * least) : 0, 0};
  }

  /// Jacobi's rotations.
  WARPLIGHT_PORTABLE static void diagonalise(double (&m)[3][3]) {
    for (int sweep = 0; sweep < 6; ++sweep) {
      WARPLIGHT_UNROLL
      for (int p = 0; p < 3; ++p) {
        const int q = (p + 1) % 3;
        const int r = (p + 2) % 3;
        if (m[p][q] == 0) continue;
        const double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
        const double tangent = copysign(1.0, ratio) / (fabs(ratio) + hypot(ratio, 1.0));
        const double cosine = 1 / hypot(tangent, 1.0);
        const double beside = m[r][p];
        m[p][p] -= tangent * m[p][q];
        m[q][q] += tangent * m[p][q];
        m[p][q] = m[q][p] = 0;
        m[r][p] = m[p][r] = cosine * (beside - tangent * m[r][q]);
        m[r][q] = m[q][r] = cosine * (m[r][q] + tangent * beside);
      }
    }
  }

  WARPLIGHT_PORTABLE double* describe_shape(int label, double* row) const {
    constexpr double kRoot2 = 1.4142135623730951;
    constexpr double kPi = 3.141592653589793;
    const double area = regions.of(label)[0];
    const double* shape = regions.shape_of(label);
    const double* extremes = shape + RegionSums::kExtremes;
    const int axes = has_z ? 3 : 2;
    for (int i = 0; i < axes; ++i) *row++ = 0 - extreme_in(extremes + 2 * i);
    for (int i = 0; i < axes; ++i)
      *row++ = extreme_in(extremes + 2 * i + 1) + extreme_in(extremes + 2 * i) + 1;
    const Axes own = axes_of(label, 1, 1, 1);
    *row++ = own.major;
    *row++ = own.minor;
    const double* steps = shape + RegionSums::kSteps;
    const double perimeter = steps[0] + steps[1] * kRoot2 + steps[2] * (1 + kRoot2) / 2;
    if (!has_z) {
      *row++ = own.orientation;
      *row++ =
          own.major > 0
              ? sqrt(greater((own.major - own.minor) * (own.major + own.minor), 0.0)) / own.major
              : 0;
      *row++ = perimeter;
      *row++ = perimeter > 0 ? 4 * kPi * area / (perimeter * perimeter) : NAN;
      *row++ = area / shape[RegionSums::kHullArea];
    }
    if (!has_unit) return row;
    const Axes real = axes_of(label, spacing[0], spacing[1], spacing[2]);
    *row++ = real.major;
    *row++ = real.minor;
    if (!has_z) *row++ = fabs(spacing[0] / spacing[1] - 1) < 1e-3 ? perimeter * spacing[0] : NAN;
    return row;
  }

  WARPLIGHT_PORTABLE void describe_intensity(int label, double* row) const {
    const double area = regions.of(label)[0];
    const int channels = regions.intensity.channels;
    for (int c = 0; c < channels; ++c) {
      const double sum = regions.of(label)[RegionSums::kGeometry + c];
      const double* own = regions.channel_of(label, c);
      const double least = std::isnan(sum) ? sum : 0 - extreme_in(own + RegionSums::kLeast);
      const double most = std::isnan(sum) ? sum : extreme_in(own + RegionSums::kMost);
      const double scatter = difference_of(area, own[RegionSums::kSquares], sum, sum);
      row[c] = least;
      row[channels + c] = most;
      row[2 * channels + c] = sum;
      row[3 * channels + c] = least == most || scatter < 0 ? 0 : sqrt(scatter) / area;
    }
  }

  WARPLIGHT_PORTABLE void operator()(int label, double* row) const {
    const double* own = regions.of(label);
    *row++ = regions.numbers != nullptr ? regions.numbers[label - 1] : label;
    if (has_raw_sums) {
      for (int i = 0; i < regions.stride(); ++i) row[i] = own[i];
      return;
    }
    *row++ = own[0];
    for (int i = 1; i < regions.columns(); ++i) {
      if (i != RegionSums::kGeometry - 1 || has_z) *row++ = own[i] / own[0];
    }
    if (has_unit) *row++ = own[0] * (spacing[0] * spacing[1] * (has_z ? spacing[2] : 1));
    if (regions.is_detailed) describe_intensity(label, describe_shape(label, row));
  }
};

}  // namespace warplight::ops
