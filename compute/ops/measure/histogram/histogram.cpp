#include <mutex>

#include "compute/core/value/statistics.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/histogram/kernels.hpp"
#include "compute/ops/measure/mask.hpp"
#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {
namespace {

enum class BinRange : std::uint8_t { type, data, fixed };

Bins bins_of(const Request& request, const std::function<Extremes()>& find_extremes) {
  const Arguments& arguments = request.arguments();
  const auto range = arguments.choice<BinRange>("range");
  const DType dtype = request.shape().dtype;
  Extremes span{arguments.real("min"), arguments.real("max")};
  if (range == BinRange::type && full_scale(dtype) > 1) {
    span = {0, full_scale(dtype) + 1};
  } else if (range != BinRange::fixed) {
    span = find_extremes();
    if (span.least > span.most) span = {0, 1};
    if (span.least == span.most) span = {span.least - 0.5, span.most + 0.5};
  }
  const int count = arguments.integer("bins");
  const double width = lesser(span.most - span.least, std::numeric_limits<double>::max()) / count;
  return {count, span.least, span.most, width, 1 / width};
}

Extremes extremes_on_cpu(const ConstStorage& data) {
  Extremes all;
  for (const ChannelStatistics& channel : statistics_of(data)) {
    if (channel.finite == 0) continue;
    all = {lesser(all.least, channel.least), greater(all.most, channel.most)};
  }
  return all;
}

/// Counts by level for u8 and u16, and otherwise by bin. Slot 0 takes what is in no bin.
template <class T>
WARPLIGHT_VECTORISED void tally_rows(const ConstView in, const Bins bins, std::int64_t* tallies) {
  for (int y = 0; y < in.height; ++y) {
    for (int c = 0; c < in.channels; ++c) {
      const T* row = in.row<T>(y) + c;
      for (int x = 0; x < in.width; ++x) {
        const T value = row[x * in.channels];
        const int slot = sizeof(T) <= 2 ? static_cast<int>(value) : bins.index_of(value);
        ++tallies[(slot + 1) * in.channels + c];
      }
    }
  }
}

void histogram_on_cpu(Call& call) {
  const ConstView in = call.in();
  const View table = call.out();
  const Bins bins = bins_of(call, [&] { return extremes_on_cpu(call.input_data()); });
  for (int bin = 0; bin < bins.count; ++bin) {
    std::fill_n(table.row<double>(bin), table.width, 0.0);
    table.row<double>(bin)[0] = bins.edge(bin);
  }
  const bool by_level = size_of(in.dtype) <= 2;
  const int slots = by_level ? 1 << 8 * size_of(in.dtype) : bins.count;
  std::mutex mutex;
  // One band for each thread, and only if it has more samples than tallies to clear and merge.
  const auto bands = static_cast<int>(
      clamp_to<std::int64_t>(in.samples() / (8 * slots), 1, lesser(thread_count(), in.height)));
  for_each_band(bands, static_cast<double>(in.samples()) / bands, [&](int first, int end) {
    const auto top = static_cast<int>(std::int64_t{first} * in.height / bands);
    const auto bottom = static_cast<int>(std::int64_t{end} * in.height / bands);
    std::vector<std::int64_t> tallies((slots + 1) * in.channels);
    with_sample_type(in.dtype, [&]<class T>(T) {
      tally_rows<T>(in.band(top, bottom - top), bins, tallies.data());
    });
    const std::scoped_lock lock(mutex);
    for (int slot = 0; slot < slots; ++slot) {
      for (int c = 0; c < in.channels; ++c) {
        const std::int64_t tally = tallies[(slot + 1) * in.channels + c];
        const int bin = tally == 0 ? -1 : by_level ? bins.index_of(slot) : slot;
        if (bin >= 0) table.row<double>(bin)[c + 1] += static_cast<double>(tally);
      }
    }
  });
}

void histogram_on_gpu(Call& call, cuda::Queue& queue) {
  const Bins bins = bins_of(call, [&] { return launch_extremes(queue, call.in()); });
  launch_histogram(queue, call.in(), bins, call.out());
}

std::vector<Layout> histogram_layout(const Request& request) {
  const Arguments& arguments = request.arguments();
  if (arguments.choice<BinRange>("range") == BinRange::fixed &&
      arguments.real("min") >= arguments.real("max")) {
    throw UsageError("min is {}, so max must be more than that, not {}", arguments.real("min"),
                     arguments.real("max"));
  }
  std::vector<std::string> columns = {"value"};
  const int channels = request.shape().channels;
  for (int c = 0; c < channels; ++c) {
    columns.push_back(channels == 1 ? "count" : channel_name(request.layout(), c));
  }
  return {table_layout(arguments.integer("bins"), columns)};
}

}  // namespace

Operation histogram() {
  return {
      .name = "histogram",
      .title = "Histogram",
      .summary =
          "Makes a table of equal bins: the stored value at which each starts, and how many "
          "samples of each channel it holds. The last bin includes its end. NaN and infinity are "
          "left out.",
      .inputs = {image_input()},
      .parameters = {integer("bins", 256).range(1, 65536).slider(2, 1024).help("How many bins."),
                     choice("range", {"type", "data", "fixed"})
                         .help("What the bins span: all levels of u8 or u16 (for other types, the "
                               "data), the least to the greatest sample, or min to max."),
                     real("min", 0)
                         .only_with("range", {"fixed"})
                         .slider(0, 255)
                         .help("The start of a fixed range, as stored."),
                     real("max", 255)
                         .only_with("range", {"fixed"})
                         .slider(0, 255)
                         .help("The end of a fixed range, as stored.")},
      .layout = histogram_layout,
      .tolerance = kExact,
      .cases = image_cases({"", "bins=7,range=data", "bins=9000,range=fixed,min=0.25,max=200"}),
      .variants = {cpu(histogram_on_cpu, "Each core counts its own band of rows."),
                   gpu<histogram_on_gpu>(
                       "tuned", "Each block counts in shared memory, and adds its totals once.")},
  };
}

Operation histogram_in_3d(Operation flat) {
  flat.cases = volume_cases({"", "bins=7,range=data"});
  return for_volumes(std::move(flat), "Of the whole volume.");
}

}  // namespace warplight::ops
