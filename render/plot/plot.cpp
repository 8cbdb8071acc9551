#include "render/plot/plot.hpp"

#include "compute/cuda/dispatch/dispatcher.hpp"
#include "render/data/shading.hpp"

namespace warplight::render {

Colour Plot::colour_of(int shade) const {
  // All of these read on both themes.
  constexpr std::array<Colour, kClassColours> kClasses = {0x4C9BE8, 0xF29A38, 0x45B873, 0xE5595F,
                                                          0xA67EE8, 0x35BCC4, 0xE87BBE, 0xC4B532,
                                                          0xB07D57, 0x6A72E0, 0x93C452, 0xC4508F};
  if (shade == kNoShade) return 0x7C8594;
  if (key.name.empty() || key.shows_classes) return kClasses[shade % kClassColours];
  // Viridis' two ends would vanish against the dark and the light canvas.
  const double place = std::lerp(1.3, 7.7, shade / (kNoShade - 1.0));
  const ColourStops& stops = stops_of(ColourMap::viridis);
  const auto below = static_cast<std::size_t>(place);
  Colour colour = 0;
  for (const int shift : {16, 8, 0}) {
    colour |=
        static_cast<Colour>(std::lerp(stops[below] >> shift & 0xFF,
                                      stops[below + 1] >> shift & 0xFF, place - std::floor(place)))
        << shift;
  }
  return colour;
}

void rasterise_plot(const Picture& picture, const Projection& projection, const Window& window,
                    const Canvas& canvas, Device* device) {
  const Plot& plot = *picture.plot;
  Device* gpu = holder_of(picture.data(), device);
  const std::size_t size = sizeof(Landing) * window.width * window.height;
  const Memory room = Dispatcher(gpu).allocate(size);
  if (gpu != nullptr) {
    cuda::queue_of(*gpu).zero(room->data, size);
  } else {
    std::fill_n(room->data, size, std::byte{0});
  }
  const Landings landings{projection, window.width, reinterpret_cast<Landing*>(room->data)};
  const auto* dots = reinterpret_cast<const Dot*>(plot.dots->data);
  const bool ranks_by_shade =
      plot.form == Plot::Form::network && !plot.key.name.empty() && !plot.key.shows_classes;
  Dispatcher(gpu).grid({"display"}, plot.count, 1, DropDot{dots, landings, ranks_by_shade}, 40);

  PaintDots paint{.landings = landings, .canvas = canvas};
  if (plot.graph) {
    const int edges = divide_up(plot.graph->shape().entries, plot.edge_stride);
    Dispatcher(gpu).grid({"display"}, edges, 1,
                         DropEdge{plot.graph->csr(), plot.edge_stride, dots, landings}, 1000);
    paint.line_opacity =
        static_cast<float>(std::clamp(12 / (window.step * std::sqrt(edges + 1.0)), 0.02, 1.0));
  }
  if (plot.regions)
    paint.regions.shades = reinterpret_cast<const std::uint8_t*>(plot.regions->data);
  for (int shade = 0; shade < kShades; ++shade) paint.colours[shade] = plot.colour_of(shade);
  Dispatcher(gpu).grid({"display"}, window.width, window.height, paint);
}

}  // namespace warplight::render
