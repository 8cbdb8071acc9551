#include "render/plot/preparation.hpp"

#include "compute/core/error.hpp"

namespace warplight::render {

PicturePointer on_device_or_host(Device* device, const std::function<Picture(Device*)>& prepare) {
  if (device != nullptr) {
    try {
      auto picture = std::make_shared<Picture>(prepare(device));
      device->finish();
      return picture;
    } catch (const OutOfDeviceMemory&) {
      device->abandon();
    }
  }
  return std::make_shared<Picture>(prepare(nullptr));
}

Memory copy_on(Device* gpu, std::span<const std::byte> bytes) {
  Memory copy = Dispatcher(gpu).allocate(bytes.size());
  if (gpu != nullptr) {
    gpu->upload(copy->data, bytes.data(), bytes.size());
  } else {
    std::ranges::copy(bytes, copy->data);
  }
  return copy;
}

Picture column_of(const ConstStorage& data, int column, Device* gpu, double origin,
                  std::span<const double> rests) {
  const Memory placed = rests.empty() ? nullptr : copy_on(gpu, std::as_bytes(rests));
  const int rows = data.shape().rows;
  const Storage numbers = Storage::allocate(Shape::matrix(DType::f64, rows, 1),
                                            gpu != nullptr ? gpu->allocator() : allocate_host);
  Dispatcher(gpu).grid({"display"}, rows, 1,
                       TakeColumn{data.view(), column, numbers.view().row<double>(0), origin,
                                  placed ? reinterpret_cast<const double*>(placed->data) : nullptr},
                       4);
  const ConstStorage filled(numbers);
  return {
      Value(numbers, {.role = Role::measurement}), {filled}, summarise(filled, Alpha::none, gpu)};
}

Shader shader_for(Plot::Key& key, const Picture& colours, std::span<const std::string> words) {
  const Summary& summary = colours.summary;
  key.range = summary.extent;
  // Ranks and centralities are tiny for most nodes, and huge for a few.
  key.logarithmic = !key.shows_classes && key.range.low >= 0 && summary.least_magnitude > 0 &&
                    summary.channels.front().mean < key.range.high / 20;
  if (key.logarithmic) key.range.low = std::max(summary.least_magnitude, key.range.high * 1e-6);
  const auto scaled = [&](double value) { return key.logarithmic ? std::log10(value) : value; };
  const Shader shader{{{scaled(key.range.low), scaled(key.range.high)}, key.logarithmic},
                      key.shows_classes,
                      words.empty() ? key.range.low : 0};
  const double span = key.range.high - key.range.low;
  if (!key.shows_classes || span >= kClassColours || summary.channels.front().finite == 0)
    return shader;

  const std::vector<unsigned>& histogram = summary.channels.front().histogram;
  const Normaliser<double> within_bins(summary.bins.low, summary.bins.high);
  for (int step = 0; step <= span; ++step) {
    const double value = key.range.low + step;
    const auto bin =
        static_cast<std::ptrdiff_t>(within_bins(value) * static_cast<double>(histogram.size()));
    const auto near = [&](int by) {
      return histogram[std::clamp<std::ptrdiff_t>(bin + by, 0, std::ssize(histogram) - 1)];
    };
    if (near(-1) + near(0) + near(1) == 0) continue;
    key.classes.push_back(
        {words.empty() ? fmt::format("{}", value) : words[static_cast<std::size_t>(value)],
         shader(value)});
  }
  return shader;
}

void make_dots(Plot& plot, const Picture& x, const Picture& y, const Picture* colours,
               const Shader& shader, Device* gpu) {
  const auto axis_of = [](const Picture& column, const Plot::Axis& axis) {
    return MakeDot::Axis{column.data().view().row<double>(0),
                         {axis.range.low, axis.range.high},
                         axis.words.empty() ? 0 : 0.6};
  };
  plot.count = x.shape().rows;
  plot.dots = Dispatcher(gpu).allocate(sizeof(Dot) * plot.count);
  Dispatcher(gpu).grid({"display"}, plot.count, 1,
                       MakeDot{axis_of(x, plot.x), axis_of(y, plot.y),
                               colours != nullptr ? colours->data().view() : ConstView{}, shader,
                               reinterpret_cast<Dot*>(plot.dots->data)});
}

}  // namespace warplight::render
