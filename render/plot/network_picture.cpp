#include <fmt/format.h>

#include "compute/core/facts/plot_hint.hpp"
#include "render/plot/preparation.hpp"

namespace warplight::render {
namespace {

/// Both axes get the same span, so that the layout is not stretched.
void set_square_axes(Plot& plot, const Range& x, const Range& y) {
  const double half = std::max({x.high - x.low, y.high - y.low, 1e-3}) / 2;
  const auto about_middle = [&](const Range& range) {
    return Range{(range.low + range.high) / 2 - half, (range.low + range.high) / 2 + half};
  };
  plot.x.range = about_middle(x);
  plot.y.range = about_middle(y);
}

void add_labels(Plot& plot, const std::vector<std::string>& ids, Device* gpu) {
  constexpr int kMostLabels = 120;
  if (plot.count > kMostLabels) return;
  std::vector<Dot> dots(plot.count);
  const std::span bytes = std::as_writable_bytes(std::span(dots));
  if (gpu != nullptr) {
    gpu->download(bytes.data(), plot.dots->data, bytes.size());
  } else {
    std::copy_n(plot.dots->data, bytes.size(), bytes.data());
  }
  for (int node = 0; node < plot.count; ++node) plot.labels.push_back({ids.at(node), dots[node]});
}

}  // namespace

PicturePointer prepare_network_picture(const Value& positions, const Value& values,
                                       Device* device) {
  return on_device_or_host(device, [&](Device* gpu) {
    const Value& graph = positions.facts().plot_hint->graph;
    const ConstStorage places = positions.fetch(location_of(gpu), device);
    const Picture x = column_of(places, 0, gpu);
    const Picture y = column_of(places, 1, gpu);
    Plot plot{.form = Plot::Form::network,
              .subject = "y",
              .graph = graph.fetch(location_of(gpu), device)};
    set_square_axes(plot, x.summary.extent, y.summary.extent);

    Picture picture = y;
    Shader shader{{{0, 1}, false}, false, 0};
    if (values) {
      const PlotHint& hint = *values.facts().plot_hint;
      picture = column_of(values.fetch(location_of(gpu), device), 0, gpu);
      plot.subject = hint.quantity;
      plot.key = {hint.quantity, hint.shows_classes};
      shader = shader_for(plot.key, picture, {});
    }
    make_dots(plot, x, y, values ? &picture : nullptr, shader, gpu);
    add_labels(plot, *graph.facts().rows.labels, gpu);

    // More lines than this would only make the picture grey, and slow.
    const int most_edges = gpu != nullptr ? 100'000 : 30'000;
    plot.edge_stride = std::max(divide_up(graph.shape().entries, most_edges), 1);
    if (plot.edge_stride > 1)
      plot.remark = fmt::format("One edge in {} is drawn", plot.edge_stride);
    picture.plot = std::make_shared<const Plot>(std::move(plot));
    return picture;
  });
}

}  // namespace warplight::render
