#include <numbers>

#include "compute/core/value/noise.hpp"
#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/simulation/nbody/kernels.hpp"
#include "compute/ops/simulation/steps.hpp"

namespace warplight::ops {
namespace {

constexpr int kColumns = sizeof(Body) / sizeof(float);
constexpr int kMostBodies =
    1 << 18;  // One step is one launch, which must end before a watchdog bites.

int count_of(const Request& request) {
  return request.input_count() > 0 ? request.shape().rows : request.arguments().integer("bodies");
}

Shape bodies_shape(const Request& request) {
  return Shape::matrix(DType::f32, count_of(request), kColumns);
}

Cost cost_of_step(const Request& request) {
  constexpr double kFlopsPerPair = 20;
  return {2 * bodies_shape(request).bytes(), kFlopsPerPair * count_of(request) * count_of(request)};
}

std::vector<Layout> nbody_layout(const Request& request) {
  if (request.input_count() > 0 &&
      (request.shape().cols != kColumns || count_of(request) > kMostBodies)) {
    throw Error(
        "it takes up to {} rows of x, y, z, mass, three velocities and a spare column, not a {} "
        "matrix; with no input it makes its own",
        kMostBodies, size_text(request.shape()));
  }
  const int side = request.arguments().integer("size");
  return {numbers_layout(Shape::matrix(DType::f32, side, side)),
          numbers_layout(bodies_shape(request))};
}

/// Two discs, each in orbit about a heavy core, on their way to a close pass.
std::vector<Body> two_galaxies(int count) {
  constexpr double kCoreMass = 0.4;
  constexpr double kDiscMass = 0.1;
  constexpr double kRadius = 0.4;
  std::vector<Body> bodies(count);
  for (int i = 0; i < count; ++i) {
    const bool is_core = i < 2;
    const double side = i % 2 == 0 ? 1 : -1;
    const double reach = 0.12 + 0.88 * hashed_fraction(1, i);
    const double radius = is_core ? 0 : kRadius * reach;
    const double angle = 2 * std::numbers::pi * hashed_fraction(2, i);
    const double speed =
        is_core ? 0 : std::sqrt((kCoreMass + kDiscMass * reach) / std::hypot(radius, 0.04));
    const auto single = [](double value) { return static_cast<float>(value); };
    bodies[i] = {
        {single(0.8 * side + radius * std::cos(angle)), single(radius * std::sin(angle)),
         single(0.02 * radius * (hashed_fraction(3, i) - 0.5)),
         single(is_core ? kCoreMass : 2 * kDiscMass / count)},
        {single(-speed * std::sin(angle)), single(0.28 * side + speed * std::cos(angle)), 0, 0}};
  }
  return bodies;
}

template <class Step>
void simulate(Call& call, const Step& step) {
  const Shape shape = bodies_shape(call);
  std::vector<Body> own;
  Storage narrowed;
  ConstView start;
  if (call.input_count() == 0) {
    call.untimed([&] { own = two_galaxies(shape.rows); });
    cuda::Queue* queue = queue_of(call);
    start = shape.view_of(reinterpret_cast<const std::byte*>(
        queue != nullptr ? queue->table(own.data(), own.size()) : own.data()));
  } else if (start = call.in(); start.dtype != DType::f32) {
    narrowed = call.temporary(shape);
    dispatcher_of(call).convert(start, narrowed.view());
    start = narrowed.view();
  }
  const float dt = call.arguments().single("dt");
  take_steps(call, "gravity", cost_of_step(call), start, call.out(1),
             [&](const ConstView& from, const View& to) {
               step(from.row<Body>(0), to.row<Body>(0), shape.rows, dt);
             });
  const Dispatcher dispatcher = dispatcher_of(call);
  const View picture = call.out(0);
  dispatcher.timed(moving("draw", picture.bytes() + shape.bytes()), [&] {
    dispatcher.fill(picture.data, picture.stride * picture.height);
    // With no cost it stays on one core, whose own the picture then is.
    dispatcher.each({"gather light"}, shape.rows, GatherLight{call.out(1).row<Body>(0), picture},
                    0);
    dispatcher.each({"expose"}, static_cast<int>(picture.samples()), Expose{picture.row<float>(0)},
                    1);
  });
}

/// Sixteen bodies at a time fill the lanes of the vector registers, as a warp's threads would.
void step_on_cpu(const Body* from, Body* to, int count, float dt) {
  constexpr int kLanes = 16;
  const auto move_group = [=](int group) {
    float position[3][kLanes];
    float pull[3][kLanes] = {};
    for (int lane = 0; lane < kLanes; ++lane) {
      const Body::Position& own = from[lesser(group * kLanes + lane, count - 1)].position;
      std::tie(position[0][lane], position[1][lane], position[2][lane]) =
          std::tie(own.x, own.y, own.z);
    }
    for (int other = 0; other < count; ++other) {
      for (int lane = 0; lane < kLanes; ++lane) {
        Pull sum{pull[0][lane], pull[1][lane], pull[2][lane]};
        sum.add({position[0][lane], position[1][lane], position[2][lane], 0}, from[other].position);
        pull[0][lane] = sum.x;
        pull[1][lane] = sum.y;
        pull[2][lane] = sum.z;
      }
    }
    for (int lane = 0, i = group * kLanes; lane < kLanes && i < count; ++lane, ++i)
      to[i] = Pull{pull[0][lane], pull[1][lane], pull[2][lane]}.applied_to(from[i], dt);
  };
  for_each_band(divide_up(count, kLanes), 20.0 * count,
                [&](int first, int end) { visit_rows(first, end, move_group); });
}

void nbody_on_cpu(Call& call) { simulate(call, step_on_cpu); }

template <auto Launch>
void nbody_on_gpu(Call& call, cuda::Queue& queue) {
  simulate(call, std::bind_front(Launch, std::ref(queue)));
}

}  // namespace

Operation nbody() {
  return {
      .name = "nbody",
      .title = "N-body gravity",
      .summary =
          "Moves bodies under the pull of every other, in f32, and draws them from above. Without "
          "an input, two galaxies meet. A row holds x, y, z, mass, three velocities and a spare "
          "column.",
      .inputs = {optional(matrix_input())},
      .parameters = {steps_parameter(20, 2000),
                     integer("bodies", 8192)
                         .range(1, kMostBodies)
                         .slider(256, 65'536)
                         .logarithmic()
                         .help("How many it makes without an input."),
                     real("dt", 0.005)
                         .range(0, 1)
                         .slider(1e-4, 0.02)
                         .logarithmic()
                         .help("The length of a step."),
                     side_parameter("size", 640,
                                    "The side of the picture, which spans -1.5 to 1.5.")},
      .results = {"picture", "bodies"},
      .layout = nbody_layout,
      .flops =
          [](const Request& request) {
            return request.arguments().integer("steps") * cost_of_step(request).flops;
          },
      // A body's last bit, magnified by the picture's side, moves its light.
      .tolerance = {2e-5},
      .cases = {{"bodies=1,steps=1,size=1"},
                {"bodies=129,steps=0,size=33"},
                {"bodies=1000,steps=3,size=31"},
                noise_case("steps=2,size=17,dt=0.001", {Shape::matrix(DType::f32, 127, kColumns)}),
                noise_case("steps=1,size=17,dt=0.001", {Shape::matrix(DType::f64, 33, kColumns)})},
      .variants = {cpu(nbody_on_cpu, "Sixteen bodies at a time in vector registers, on all cores."),
                   gpu<nbody_on_gpu<launch_nbody_naive>>(
                       "naive", "Each thread reads every other body from global memory."),
                   gpu<nbody_on_gpu<launch_nbody_shared>>(
                       "shared",
                       "A block fetches the bodies a tile at a time into shared memory.")},
  };
}

}  // namespace warplight::ops
