#pragma once

#include "compute/core/operation/call.hpp"

namespace warplight::ops {

/// A weight is exp(−mean squared difference / `difference` − squared distance / `distance`).
struct Falloff {
  int radius;
  int patch_radius;
  double difference;
  double distance;
};

using FalloffOf = Falloff (*)(const Request&);

inline Falloff bilateral_falloff(const Request& request) {
  const double space = request.arguments().real("sigma_space");
  const double range = request.arguments().real("sigma_range");
  return {static_cast<int>(std::ceil(2 * space)), 0, 2 * range * range, 2 * space * space};
}

inline Falloff nlmeans_falloff(const Request& request) {
  const Arguments& arguments = request.arguments();
  return {arguments.integer("search_radius"), arguments.integer("patch_radius"),
          std::pow(arguments.real("strength"), 2), HUGE_VAL};
}

}  // namespace warplight::ops
