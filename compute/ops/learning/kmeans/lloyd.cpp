#include "compute/ops/learning/kmeans/lloyd.hpp"

namespace warplight::ops {
namespace {

PointList sample_of(const Dispatcher& dispatcher, const PlacedPoints& points, std::uint64_t seed) {
  constexpr int kMostPoints = 2048;
  const int count = lesser(points.roles.count(), kMostPoints);
  const Array<float> drawn = dispatcher.array<float>(std::int64_t{count} * points.width);
  dispatcher.cells(
      {"sample points"}, count, points.width,
      SamplePoints{points.coordinates.data(), points.roles.data(), points.roles.count(),
                   points.width, count, hashed(seed, 0), drawn.data()});
  PointList sample{points.width, dispatcher.download(drawn)};
  std::erase_if(sample.coordinates, [](float coordinate) { return std::isnan(coordinate); });
  if (sample.coordinates.empty()) sample.coordinates.resize(points.width);
  return sample;
}

double mean_variance(const PointList& points) {
  double sum = 0;
  for (int axis = 0; axis < points.width; ++axis) {
    ColumnMoments moments;
    for (int point = 0; point < points.count(); ++point) moments.include(points[point][axis]);
    sum += moments.scatter() / moments.count;
  }
  return sum / points.width;
}

/// What the shards keep from one round to the next.
class Rounds {
 public:
  Rounds(Call& call, const PlacedPoints& points, int clusters)
      : shards_(call, points.roles.count()),
        points_(shards_.scatter(points.coordinates, points.width)),
        roles_(shards_.scatter(points.roles, 1)),
        lanes_(shards_.arrays<CentreGroups::Lanes>(divide_up(clusters, CentreGroups::kGroup) *
                                                   points.width)),
        joined_(shards_.arrays<std::int64_t>(clusters * (points.width + 1))),
        copy_size_(round_up(joined_.front().count(), 16)),
        copies_(shards_[0].copies_of(8.0 * copy_size_)) {
    for (int shard = 0; shard < shards_.count(); ++shard) {
      labels_.push_back(
          shards_[shard].blanks<int>(std::int64_t{shards_.most_rows()} * shards_.count()));
      sums_.push_back(shards_[shard].zeros<std::int64_t>(std::int64_t{copy_size_} * copies_));
    }
  }

  /// Assigns every point, and leaves the clusters' sums over all shards in `sums`.
  AssignPoint::Total assign(const PointList& centres, std::vector<std::int64_t>& sums) const {
    shards_[0].write(lanes_.front().data(), lanes_of(centres));
    shards_.broadcast(lanes_);
    std::vector<Folding<AssignPoint::Total>> foldings;
    for (int shard = 0; shard < shards_.count(); ++shard) {
      const double terms = 1.0 * centres.count() * centres.width;
      const int rows = shards_.rows_in(shard);
      foldings.push_back(shards_[shard].start_fold(
          {"assign points", {points_[shard].bytes() + 5.0 * rows, 3 * terms * rows}}, rows, 1,
          AssignPoint{points_[shard].data(),
                      roles_[shard].data(),
                      {lanes_[shard].data(), centres.count(), centres.width},
                      labels_[shard].data() + shard * shards_.most_rows(),
                      sums_[shard].data(),
                      copy_size_,
                      copies_},
          terms));
      shards_[shard].each(
          {"join sums"}, joined_[shard].count(),
          JoinCopies{sums_[shard].data(), copy_size_, copies_, joined_[shard].data()});
    }
    shards_.all_reduce(joined_);
    sums = shards_[0].download(joined_.front());
    AssignPoint::Total inertia;
    for (int shard = 0; shard < shards_.count(); ++shard)
      inertia.merge(shards_[shard].finish_fold(foldings[shard]).front());
    return inertia;
  }

  Array<int> gather_labels() const {
    shards_.all_gather(labels_);
    return labels_.front();
  }

 private:
  Shards shards_;
  Shards::Each<float> points_;
  Shards::Each<std::uint8_t> roles_;
  Shards::Each<CentreGroups::Lanes> lanes_;
  Shards::Each<std::int64_t> joined_;
  int copy_size_;
  int copies_;
  Shards::Each<int> labels_;
  Shards::Each<std::int64_t> sums_;
};

}  // namespace

std::vector<Parameter> clustering_parameters(std::string k_help) {
  return {integer("k", 8).range(1, 1024).slider(2, 64).logarithmic().help(std::move(k_help)),
          integer("max_iterations", 100)
              .range(1, 1e4)
              .slider(1, 300)
              .help("It stops after this many rounds."),
          integer("restarts", 16)
              .range(1, 256)
              .slider(1, 32)
              .help("How many starts are tried on a sample of 2048 rows. The best goes on with "
                    "them all."),
          shards_parameter()};
}

double scale_for(double magnitude) {
  return magnitude > 0 && std::isfinite(magnitude)
             ? std::ldexp(0.5, clamp_to(-std::ilogb(magnitude), -1000, 1000))
             : 1;
}

Clustering cluster(Call& call, const PlacedPoints& points) {
  const Arguments& arguments = call.arguments();
  const auto seed = arguments.integer<std::uint64_t>("seed");
  const PointList sample = sample_of(Dispatcher(call), points, seed);
  call.phase("seed centres");
  Clustering found{
      seed_centres(sample, arguments.integer("k"), arguments.integer("restarts"), seed)};
  const double small_move = 1e-4 * mean_variance(sample);

  const Rounds rounds(call, points, found.centres.count());
  const int most = arguments.integer("max_iterations");
  const double unit = 1 / points.scale / points.scale;
  std::vector<std::int64_t> sums;
  double moved = HUGE_VAL;
  for (int round = 0;; ++round) {
    const auto [inertia, held_out] = rounds.assign(found.centres, sums).of;
    call.plot("inertia", inertia * unit);
    // The last round only assigns, so that the labels are those of the final centres.
    if (moved <= small_move || round == most) {
      if (held_out > 0) call.figure("hold-out inertia", held_out * unit);
      call.figure("inertia", inertia * unit);
      call.figure("iterations", round);
      break;
    }
    call.progress(1.0 * round / most);
    moved = move_centres(found.centres, sums);
  }
  found.labels = rounds.gather_labels();
  for (int centre = 1; centre <= found.centres.count(); ++centre)
    found.sizes.push_back(static_cast<double>(sums[centre * (points.width + 1) - 1]));
  return found;
}

}  // namespace warplight::ops
