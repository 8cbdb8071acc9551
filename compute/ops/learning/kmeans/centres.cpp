#include "compute/ops/learning/kmeans/centres.hpp"

#include <algorithm>
#include <numeric>

#include "compute/core/parallel/parallel.hpp"

namespace warplight::ops {
namespace {

/// Lowers each point's squared distance to the centres so far, given one more. Returns their sum.
WARPLIGHT_VECTORISED double include_centre(const PointList& points, const float* centre,
                                           std::vector<float>& distances) {
  double total = 0;
  for (int point = 0; point < points.count(); ++point) {
    float sum = 0;
    for (int axis = 0; axis < points.width; ++axis)
      sum += (points[point][axis] - centre[axis]) * (points[point][axis] - centre[axis]);
    total += distances[point] = lesser(distances[point], sum);
  }
  return total;
}

/// Each centre is the best of a few points, drawn by their squared distance from those before.
PointList spread_out(const PointList& points, int count, std::uint64_t seed) {
  const int trials = 2 + static_cast<int>(std::log(count));
  PointList centres{points.width};
  std::vector<float> distances(points.count(), 1e30F);
  std::vector<double> running(distances.size());
  for (int centre = 0; centre < count; ++centre) {
    std::inclusive_scan(distances.begin(), distances.end(), running.begin(), std::plus{}, 0.0);
    double least = HUGE_VAL;
    const float* chosen = points[0];
    std::vector<float> best;
    for (int trial = 0; trial < (centre == 0 ? 1 : trials); ++trial) {
      const double drawn = running.back() * hashed_fraction(seed, centre * trials + trial);
      const float* candidate =
          points[bisect(0, points.count() - 1, [&](int i) { return running[i] <= drawn; })];
      std::vector<float> tried = distances;
      if (const double total = include_centre(points, candidate, tried); total < least) {
        least = total;
        chosen = candidate;
        best = std::move(tried);
      }
    }
    distances = std::move(best);
    centres.coordinates.insert(centres.coordinates.end(), chosen, chosen + points.width);
  }
  return centres;
}

/// Returns the inertia.
WARPLIGHT_VECTORISED double settle(const PointList& points, PointList& centres) {
  constexpr int kMostRounds = 25;
  const std::vector<std::uint8_t> roles(points.count(), kTraining);
  std::vector<int> labels(points.count(), -1);
  std::vector<std::int64_t> sums(static_cast<std::size_t>(centres.count()) * (centres.width + 1));
  for (int round = 1;; ++round) {
    const std::vector<CentreGroups::Lanes> lanes = lanes_of(centres);
    const AssignPoint assign{points[0],
                             roles.data(),
                             {lanes.data(), centres.count(), centres.width},
                             labels.data(),
                             sums.data(),
                             0,
                             1};
    Sums<2> inertia;
    for (int point = 0; point < points.count(); ++point) assign(inertia, {point, 0, 0});
    if (move_centres(centres, sums) == 0 || round == kMostRounds) return inertia.of[0];
  }
}

}  // namespace

std::vector<CentreGroups::Lanes> lanes_of(const PointList& centres) {
  constexpr int kGroup = CentreGroups::kGroup;
  const int places = round_up(centres.count(), kGroup);
  std::vector<CentreGroups::Lanes> lanes(static_cast<std::size_t>(places / kGroup) * centres.width);
  for (int centre = 0; centre < places; ++centre) {
    for (int axis = 0; axis < centres.width; ++axis) {
      lanes[centre / kGroup * centres.width + axis].of[centre % kGroup] =
          centre < centres.count() ? centres[centre][axis] : HUGE_VALF;
    }
  }
  return lanes;
}

double move_centres(PointList& centres, std::span<const std::int64_t> sums) {
  double moved = 0;
  for (int centre = 0; centre < centres.count(); ++centre) {
    const std::span own = sums.subspan(centre * (centres.width + 1), centres.width + 1);
    for (int axis = 0; axis < centres.width && own.back() > 0; ++axis) {
      const auto mean = static_cast<float>(static_cast<double>(own[axis]) /
                                           static_cast<double>(own.back()) / AssignPoint::kUnit);
      const double move =
          mean - std::exchange(centres.coordinates[centre * centres.width + axis], mean);
      moved += move * move;
    }
  }
  return moved;
}

PointList seed_centres(const PointList& sample, int count, int restarts, std::uint64_t seed) {
  std::vector<PointList> runs(restarts);
  std::vector<double> inertias(restarts);
  for_each_band(restarts, 10.0 * count * static_cast<double>(sample.coordinates.size()),
                [&](int first, int end) {
                  for (int run = first; run < end; ++run) {
                    runs[run] = spread_out(sample, count, hashed(seed, run));
                    inertias[run] = settle(sample, runs[run]);
                  }
                });
  const PointList& best = runs[std::ranges::min_element(inertias) - inertias.begin()];
  std::vector<std::vector<float>> sorted;
  sorted.reserve(count);
  for (int centre = 0; centre < count; ++centre)
    sorted.emplace_back(best[centre], best[centre] + best.width);
  std::ranges::sort(sorted);
  PointList centres{sample.width};
  for (const std::vector<float>& centre : sorted)
    std::ranges::copy(centre, std::back_inserter(centres.coordinates));
  return centres;
}

}  // namespace warplight::ops
