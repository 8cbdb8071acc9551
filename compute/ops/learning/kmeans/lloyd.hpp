#pragma once

#include "compute/ops/common/shards.hpp"
#include "compute/ops/learning/kmeans/centres.hpp"

namespace warplight::ops {

/// Points whose coordinates have been multiplied by `scale`, to lie within -1 to 1.
struct PlacedPoints {
  Array<float> coordinates;
  Array<std::uint8_t> roles;
  int width;
  double scale;
};

struct Clustering {
  PointList centres;
  Array<int> labels;
  std::vector<double> sizes;
};

/// The parameters that cluster reads, but for `seed`.
std::vector<Parameter> clustering_parameters(std::string k_help);

/// The power of two that brings a magnitude to between a half and 1.
double scale_for(double magnitude);

/// Lloyd's method, with the rows split among shards. Reports the inertia.
Clustering cluster(Call& call, const PlacedPoints& points);

}  // namespace warplight::ops
