#include "compute/ops/measure/regions/census.hpp"

#include <algorithm>

#include "compute/ops/common/primitives/primitives.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/regions/kernels.hpp"
#include "compute/ops/measure/regions/seamed_outlines.hpp"

namespace warplight::ops {
namespace {

RegionTally sum_regions(Call& call, const RegionSums& regions, const RimBits& bits) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return launch_region_sums(*queue, regions, bits);
  }
  call.phase("sum regions");
  return sum_regions_on_cpu(regions, bits);
}

/// Finds the sums, if there are any labels, and counts the objects that have pixels.
RegionTally add_up(Call& call, Census& census, Wanted wanted) {
  RegionSums& regions = census.regions;
  regions.labels = census.labels.labels;
  regions.height = call.shape().rows;
  regions.intensity = call.input_count() > 1 ? call.in(1) : ConstView{.channels = 0};
  regions.highest_label = census.labels.highest;
  regions.numbers = census.labels.numbers.data();
  regions.is_detailed = wanted == Wanted::details;
  if (regions.highest_label == 0) return {};
  census.sums = call.temporary(Shape::table(regions.highest_label, regions.stride()));
  regions.sums = census.sums.view().row<double>(0);
  if (regions.is_detailed && call.shape().planes == 1) {
    const std::int64_t words = std::int64_t{census.rim_bits().across()} * regions.labels.height;
    census.rim_words = dispatcher_of(call).array<unsigned>(words);
    census.rim_counts = dispatcher_of(call).array<std::int64_t>(words);
  }
  const RegionTally tally = sum_regions(call, regions, census.rim_bits());
  census.objects = tally.present;
  return tally;
}

/// Most labels are far fewer than their pixels. So a GPU makes room for a guess, and spares the
/// pass that finds the highest. Gives nothing if the guess is too low.
std::optional<Census> guessed_census(Call& call, Wanted wanted) {
  constexpr int kPixelsOfLabel = 512;
  if (call.device() == nullptr || !is_known_as_labels(call) || call.shape().dtype != DType::i32)
    return std::nullopt;
  require_numbered_pixels(call.shape());
  Census census{
      .labels = {call.in(), static_cast<int>(call.shape().samples() / kPixelsOfLabel + 1)}};
  const RegionTally tally = add_up(call, census, wanted);
  if (tally.has_others) return std::nullopt;
  census.regions.highest_label = census.labels.highest = tally.highest;
  return census;
}

Census census_without_outlines(Call& call, Wanted wanted) {
  if (std::optional<Census> guessed = guessed_census(call, wanted)) return *std::move(guessed);
  Census census;
  const Objects objects = objects_of(call);
  const bool is_mask = !objects.mask.by_value;
  if (is_mask) {
    const Storage storage = call.temporary(labels_layout(call).shape);
    census.objects = label_objects(call, {objects.mask, storage.view().row<int>(0)});
    census.labels = {.labels = storage.view(), .highest = census.objects, .storage = storage};
  } else {
    census.labels = dense_labels_of(call, objects);
  }
  if (wanted != Wanted::count || !is_mask) add_up(call, census, wanted);
  return census;
}

Array<RimPixel> rims_of(const Dispatcher& dispatcher, const Census& census) {
  const RimBits bits = census.rim_bits();
  Array<RimPixel> rims;
  dispatcher.timed(moving("list the rims", census.rim_counts.bytes()), [&] {
    Array<int> pixels = dispatcher.array<int>(running_total(dispatcher, census.rim_counts));
    Array<std::uint64_t> keys = dispatcher.array<std::uint64_t>(pixels.size());
    dispatcher.each({"read labels"}, census.rim_words.count(),
                    ListRimBits{bits, keys.data(), pixels.data()});
    sort_by_key(dispatcher, keys, pixels,
                bits_below(std::int64_t{census.regions.highest_label} + 1));
    rims = dispatcher.array<RimPixel>(pixels.size());
    dispatcher.each({"list"}, pixels.count(),
                    ListRim{bits.labels.width, keys.data(), pixels.data(), rims.data()});
  });
  return rims;
}

/// Adds the sums of a tile's piece of an object, whose places count from the tile's corner.
void merge_piece(const RegionSums& whole, const RegionSums& piece, const Tile& tile) {
  const double* own = piece.of(1);
  const double area = own[0];
  const double y = tile.rows.first;
  const double z = tile.planes.first;
  double* sums = whole.of(1);
  std::transform(own, own + whole.columns(), sums, sums, std::plus{});
  sums[2] += area * y;
  sums[3] += area * z;
  if (!whole.is_detailed) return;
  const std::array shifts = {0.0,
                             own[1] * y,
                             (2 * own[2] + area * y) * y,
                             own[1] * z,
                             own[2] * z + (own[3] + area * z) * y,
                             (2 * own[3] + area * z) * z};
  const std::array corner = {0.0, 0.0, -y, y, -z, z};
  for (int i = 0; i < 6; ++i) {
    whole.shape_of(1)[RegionSums::kProducts + i] +=
        piece.shape_of(1)[RegionSums::kProducts + i] + shifts[i];
    raise_extreme(whole.shape_of(1) + RegionSums::kExtremes + i,
                  extreme_in(piece.shape_of(1) + RegionSums::kExtremes + i) + corner[i]);
  }
  for (int c = 0; c < whole.intensity.channels; ++c) {
    whole.channel_of(1, c)[RegionSums::kSquares] += piece.channel_of(1, c)[RegionSums::kSquares];
    for (const int extreme : {RegionSums::kLeast, RegionSums::kMost})
      raise_extreme(whole.channel_of(1, c) + extreme, extreme_in(piece.channel_of(1, c) + extreme));
  }
}

/// The rims of a tile whose own rows begin at `top`, with the places of the whole.
std::vector<SeamedOutlines::Entry> seamed_rims_of(const Dispatcher& dispatcher,
                                                  const Census& census, const Tile& tile, int top) {
  const ConstView& labels = census.regions.labels;
  const std::vector<int> numbers = dispatcher.download(census.labels.numbers);
  std::map<int, std::vector<int>> rows;
  for (const int y : {top, top + 1, labels.height - 2, labels.height - 1}) {
    if (y >= top && y < labels.height)
      rows[y] = dispatcher.download(labels.row<int>(y), labels.width);
  }
  std::vector<SeamedOutlines::Entry> entries;
  for (const RimPixel& own : dispatcher.download(rims_of(dispatcher, census))) {
    const bool is_first = own.y == top;
    const bool is_last = own.y + 1 == labels.height;
    const auto is_ours = [&](int dx, int dy) {
      const int x = own.x + dx;
      return x >= 0 && x < labels.width && rows.at(own.y + dy)[x] == own.label;
    };
    const bool is_open = (is_first || is_last) && is_ours(-1, 0) && is_ours(1, 0) &&
                         (is_first || is_ours(0, -1)) && (is_last || is_ours(0, 1));
    entries.push_back(
        {{numbers.empty() ? own.label : numbers[own.label - 1], own.y + tile.rows.first, own.x},
         is_open && is_first,
         is_open && is_last});
  }
  return entries;
}

DenseLabels labels_by_value(Call& call) {
  const ObjectNumbers numbers = scan_objects(call);
  const bool is_empty = numbers.least > numbers.most;
  return dense_labels_of(call, {mask_of(call, true), is_empty ? 0 : static_cast<int>(numbers.least),
                                is_empty ? 0 : static_cast<int>(numbers.most)});
}

/// `all` has each object's sums, by its label.
Census census_of(RegionSums regions, const std::map<int, std::vector<double>>& all) {
  const Dispatcher on_host(nullptr);
  Census census{.objects = static_cast<int>(all.size()),
                .sums = Storage::allocate(Shape::table(std::ssize(all), regions.stride()))};
  std::vector<int> numbers;
  for (const auto& [label, sums] : all) {
    std::ranges::copy(sums, census.sums.view().row<double>(static_cast<int>(numbers.size())));
    numbers.push_back(label);
  }
  census.labels.numbers = on_host.upload(numbers);
  regions.highest_label = census.objects;
  regions.sums = census.sums.view().row<double>(0);
  regions.numbers = census.labels.numbers.data();
  census.regions = regions;
  return census;
}

}  // namespace

void add_hulls(const Dispatcher& dispatcher, const RegionSums& regions, const Rims& rims) {
  dispatcher.timed({"hulls"}, [&] {
    const Array<int> starts = indices_where(dispatcher, {"find rows"}, rims.count, StartsRow{rims});
    const auto ends = dispatcher.array<RowEnd>(std::int64_t{2} * starts.count());
    const auto spans = dispatcher.array<int>(std::int64_t{2} * regions.highest_label);
    const RowEnds rows{rims, starts.data(), starts.count(), ends.data(), spans.data()};
    dispatcher.each({"list rows"}, rows.count, rows);
    dispatcher.each({"hulls"}, 2 * regions.highest_label, CountHull{rows, regions},
                    20.0 * rows.count / greater(regions.highest_label, 1));
  });
}

Census take_census(Call& call, Wanted wanted) {
  Census census = census_without_outlines(call, wanted);
  if (wanted == Wanted::details && call.shape().planes == 1 && census.objects > 0) {
    const Dispatcher dispatcher = dispatcher_of(call);
    const Array<RimPixel> rims = rims_of(dispatcher, census);
    const Rims all{rims.data(), rims.count()};
    dispatcher.each({"perimeters"}, all.count, CountSteps{all, census.regions}, 60);
    add_hulls(dispatcher, census.regions, all);
  }
  call.figure("objects", census.objects);
  return census;
}

Census take_census(TiledCall& whole, Wanted wanted) {
  std::optional<TiledLabels> found;
  if (!goes_by_value(whole)) found.emplace(whole, Labelling{});
  const std::vector<Tile> tiles = found ? found->tiles() : whole.tiles();
  const RegionSums form{
      .intensity = {.channels = whole.input_count() > 1 ? whole.shape(1).channels : 0},
      .is_detailed = wanted == Wanted::details};
  std::map<int, std::vector<double>> all;
  SeamedOutlines outlines;
  whole.pass(tiles, [&](Call& call, int index) {
    const Dispatcher dispatcher = dispatcher_of(call);
    Census census;
    if (found) {
      const Storage own = found->own_labels(call, index);
      census.labels = {own.view(), static_cast<int>(found->numbers_in(index).size()), {}, own};
    } else {
      census.labels = labels_by_value(call);
    }
    add_up(call, census, wanted);
    const Storage table = call.temporary(Shape::table(census.objects, 1 + form.stride()));
    write_rows(dispatcher, {.regions = census.regions, .has_raw_sums = true}, table.view());
    const bool has_rims = form.is_detailed && whole.shape().planes == 1 && census.objects > 0;
    return
        [&, index, rows = dispatcher.download(table.view().row<double>(0), table.shape.samples()),
         own = has_rims
                   ? seamed_rims_of(dispatcher, census, tiles[index], found && index > 0 ? 1 : 0)
                   : std::vector<SeamedOutlines::Entry>()]() mutable {
          const auto in_whole = [&](int label) {
            return found ? found->numbers_in(index)[label - 1] : label;
          };
          for (std::size_t row = 0; row < rows.size(); row += 1 + form.stride()) {
            std::vector<double>& sums = all[in_whole(static_cast<int>(rows[row]))];
            sums.resize(form.stride());
            RegionSums object = form;
            RegionSums piece = form;
            object.sums = sums.data();
            piece.sums = &rows[row + 1];
            merge_piece(object, piece, tiles[index]);
          }
          for (SeamedOutlines::Entry& entry : own) entry.pixel.label = in_whole(entry.pixel.label);
          outlines.add(own, tiles[index].rows.end());
        };
  });
  whole.figure("objects", static_cast<double>(all.size()));
  Census census = census_of(form, all);
  outlines.finish(census.regions);
  return census;
}

void write_rows(const Dispatcher& dispatcher, const RegionRow& describe, const View& table) {
  if (table.height == 0) return;
  if constexpr (kBuiltWithCuda) {
    if (dispatcher.is_gpu()) return launch_region_table(dispatcher.queue(), describe, table);
  }
  for (int label = 1, row = 0; label <= describe.regions.highest_label; ++label) {
    if (describe.regions.of(label)[0] > 0) describe(label, table.row<double>(row++));
  }
}

}  // namespace warplight::ops
