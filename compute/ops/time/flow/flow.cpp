#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/time/flow/kernels.hpp"
#include "compute/ops/time/history/history.hpp"

namespace warplight::ops {
namespace series {
namespace {

bool gives_vectors(const Request& request) { return request.arguments().integer("show") == 1; }

Layout flow_layout(const Request& request) {
  require_numbered_pixels(Shape::image(DType::u8, request.shape().cols, request.shape().rows, 1));
  require_series(request);
  Shape shape = Shape::image(gives_vectors(request) ? DType::f32 : DType::u8, request.shape().cols,
                             request.shape().rows, gives_vectors(request) ? 2 : 3)
                    .stacked_like(request.shape());
  Facts facts{.clip = request.facts().clip};
  if (!gives_vectors(request)) return {shape, facts};
  facts.role = Role::measurement;
  facts.channel_names =
      std::make_shared<const std::vector<std::string>>(std::vector<std::string>{"dx", "dy"});
  return {shape, facts};
}

/// The flow from one plane to the next.
class Flow {
 public:
  explicit Flow(Call& call) : call_(call), dispatcher_(dispatcher_of(call)) { call.merge_rows(); }

  void run(const ConstView& before, const ConstView& now, const View& out) {
    const std::vector<Field<float>> earlier = pyramid_of(before);
    const std::vector<Field<float>> later = pyramid_of(now);
    const int radius = call_.arguments().integer("radius");
    // The smaller levels use the start of the same memory.
    Field<Equation> equations = field<Equation>(now.width, now.height);
    Field<Moments> rows = field<Moments>(now.width, now.height);
    Field<Shift> shifts;
    for (std::size_t level = later.size(); level-- > 0;) {
      const int width = equations.width = rows.width = later[level].width;
      const int height = equations.height = rows.height = later[level].height;
      const Field<Shift> coarse = std::exchange(shifts, field<Shift>(width, height));
      each_pixel("double shifts", shifts, 10, DoubleShifts{coarse, shifts});
      for (int round = 0; round < call_.arguments().integer("iterations"); ++round) {
        each_pixel("set up equations", shifts, 32,
                   SetUpEquations{earlier[level], later[level], shifts, equations});
        each_pixel("sum along rows", shifts, 36, SumAlongRows{equations, radius, rows});
        each_pixel("solve shifts", shifts, 36, SolveShifts{rows, radius, shifts});
      }
    }
    each_pixel("show shifts", shifts, 8 + out.channels * size_of(out.dtype),
               ShowShifts{shifts, static_cast<float>(call_.arguments().real("top_speed")), out});
  }

 private:
  template <class T>
  Field<T> field(int width, int height) {
    const Memory& memory = memory_.emplace_back(call_.allocate(sizeof(T) * width * height));
    return {reinterpret_cast<T*>(memory->data), width, height};
  }

  template <class T, class Body>
  void each_pixel(const char* name, const Field<T>& of, int bytes_each, const Body& body) {
    dispatcher_.grid(moving(name, 1.0 * bytes_each * of.width * of.height), of.width, of.height,
                     body, 2.0 * bytes_each);
  }

  std::vector<Field<float>> pyramid_of(const ConstView& image) {
    constexpr int kSmallestSide = 12;
    std::vector levels = {field<float>(image.width, image.height)};
    each_pixel("brightness", levels[0], 4 + image.channels * size_of(image.dtype),
               Brightness{image, colour_channels(call_.layout()), levels[0]});
    while (std::ssize(levels) < call_.arguments().integer("levels") &&
           std::min(levels.back().width, levels.back().height) >= 2 * kSmallestSide) {
      const Field<float> larger = levels.back();
      levels.push_back(field<float>(divide_up(larger.width, 2), divide_up(larger.height, 2)));
      each_pixel("halve", levels.back(), 20, HalveBrightness{larger, levels.back()});
    }
    return levels;
  }

  Call& call_;
  Dispatcher dispatcher_;
  std::vector<Memory> memory_;
};

/// Waves that drift steadily, since noise has no flow to find.
std::vector<Value> drifting_waves(const Shape& shape) {
  const Storage series = Storage::allocate(shape);
  set_each_sample(series.view(), [&](int column, int row, int channel) {
    const int time = row / shape.rows / shape.planes;
    const double x = column - 1.6 * time;
    const double y = row % shape.rows + 0.7 * time;
    return full_scale(shape.dtype) *
           (0.5 + 0.2 * std::sin(x / 5 + channel) + 0.2 * std::cos(y / 4 + x / 11));
  });
  return {Value(series)};
}

}  // namespace
}  // namespace series

Operation flow() {
  using namespace series;
  return over_time(
      {.name = "flow",
       .title = "Optical flow",
       .summary = "How far each pixel has moved since the frame before, within its plane. In the "
                  "picture, red goes right, yellow-green down, cyan left and violet up, and faster "
                  "is brighter. A blank area takes the motion of its surroundings.",
       .effects = each_pixel(Numbers::stated),
       .parameters =
           {real("top_speed", 4)
                .only_with("show", {"picture"})
                .range(0.1, 200)
                .logarithmic()
                .unit("px")
                .help("The shift in one frame at which the picture is brightest."),
            choice("show", {"picture", "vectors"})
                .help("Colours, or the channels dx and dy: pixels to the right and down."),
            integer("radius", 6)
                .range(1, 24)
                .unit("px")
                .help("Of the window that is taken to move as one. Larger is steadier, and less "
                      "sharp."),
            integer("levels", 5)
                .range(1, 10)
                .help("How many sizes of the picture are searched. Each doubles the largest shift "
                      "found."),
            integer("iterations", 3).range(1, 10).help("How often each size is corrected.")},
       .layout = flow_layout,
       .tolerance = {.single = 1e-3},
       .cases = each_with_each({"", "show=vectors", "show=vectors,radius=2,levels=2,iterations=1"},
                               {Shape::image(DType::u8, 97, 61, 3).stacked(3, 1),
                                Shape::image(DType::u16, 33, 40, 1).stacked(2, 2),
                                Shape::image(DType::f32, 130, 50, 2).stacked(2, 1),
                                Shape::image(DType::u8, 1, 1, 1).stacked(2, 1)},
                               drifting_waves)},
      {[](const Request&, int time) {
         return std::vector{std::max(time - 1, 0), time};
       },
       [](Call& call, std::span<const ConstView> frames, const View& out) {
         Flow(call).run(frames[0], frames[1], out);
       },
       true},
      "The same passes on all cores.", "pyramid",
      "Lucas and Kanade's method from coarse to fine, with one thread for each pixel's window.");
}

}  // namespace warplight::ops
