#include "compute/ops/hardware/horner/kernels.hpp"
#include "compute/ops/hardware/roundtrip/streams.hpp"
#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {
namespace {

Shape shape_of(const Request& request) {
  const double count = std::ceil(request.arguments().real("megabytes") * 1e6 / sizeof(float));
  return Shape::matrix(DType::f32, static_cast<std::int64_t>(count), 1);
}

/// The input, a ramp from -1 to 0, and after it room for the result.
std::shared_ptr<const std::shared_ptr<float[]>> host_numbers(Call& call) {
  const std::size_t count = call.out().height;
  std::shared_ptr<const std::shared_ptr<float[]>> kept;
  call.untimed([&] {
    kept = call.prepared({"megabytes", "pinned"}, [&] {
      std::shared_ptr<float[]> numbers;
      if constexpr (kBuiltWithCuda) {
        if (call.device() != nullptr && call.arguments().boolean("pinned"))
          numbers = pinned_floats(2 * count);
      }
      if (!numbers) numbers.reset(new float[2 * count]);
      for_each_span(call.out().height, 1, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t i = first; i < end; ++i) {
          numbers[i] = static_cast<float>(static_cast<double>(i) / static_cast<double>(count) - 1);
          numbers[i + call.out().height] = 0;
        }
      });
      return numbers;
    });
  });
  return kept;
}

void roundtrip_on_cpu(Call& call) {
  const auto numbers = host_numbers(call);
  call.phase("run");
  horner_on_all_cores(shape_of(call).view_of(reinterpret_cast<const std::byte*>(numbers->get())),
                      call.out(), call.arguments().integer("degree"));
}

void roundtrip_on_gpu(Call& call, cuda::Queue& queue) {
  const auto numbers = host_numbers(call);
  const std::size_t count = call.out().height;
  const Journey journey{{numbers->get(), count},
                        {numbers->get() + count, count},
                        call.arguments().integer("streams"),
                        call.arguments().integer("degree")};
  call.record_all(travel(queue, journey));
  // The result is what came back to the host. Later steps expect it on the GPU.
  call.device()->upload(call.out().data, std::as_bytes(journey.to).data(), journey.to.size_bytes());
}

}  // namespace

Operation roundtrip() {
  return {
      .name = "roundtrip",
      .title = "Round trip",
      .summary =
          "Copies a ramp of numbers to the GPU, works out a polynomial of each, and copies them "
          "back, to show what transfers cost.",
      .parameters =
          {real("megabytes", 64)
               .range(1e-6, 1000)
               .slider(0.1, 256)
               .logarithmic()
               .unit("MB")
               .help("How much goes each way."),
           integer("degree", 1000)
               .range(0, 8192)
               .slider(1, 8192)
               .logarithmic()
               .help("The number of multiply-adds for each number."),
           boolean("pinned", true)
               .help("The GPU reaches pinned memory by itself. The driver must first copy pageable "
                     "memory."),
           integer("streams", 1)
               .range(1, 16)
               .help(
                   "The data is cut into this many parts, whose copies and kernels can overlap.")},
      .layout = [](const Request& request) { return numbers_layout(shape_of(request)); },
      .flops =
          [](const Request& request) {
            return 2.0 * shape_of(request).rows * request.arguments().integer("degree");
          },
      .bytes = [](const Request& request) { return 2 * shape_of(request).bytes(); },
      .tolerance = kExact,
      .cases = {{"megabytes=1e-6,streams=3,degree=2"},
                {"megabytes=0.0101,pinned=false,degree=5"},
                {"megabytes=0.1003,streams=7,degree=17"}},
      .variants =
          {cpu(roundtrip_on_cpu, "The polynomial alone, on all cores, since nothing has to move."),
           gpu<roundtrip_on_gpu>(
               "streams",
               "Each stream copies its part in, runs the kernel on it, and copies it out.")},
  };
}

}  // namespace warplight::ops
