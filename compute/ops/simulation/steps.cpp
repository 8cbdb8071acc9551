#include "compute/ops/simulation/steps.hpp"

namespace warplight::ops {

void take_steps(Call& call, const char* name, const Cost& each, const ConstView& start,
                const View& end, const std::function<void(const ConstView&, const View&)>& step) {
  const int steps = call.arguments().integer("steps");
  if (steps == 0) return dispatcher_of(call).convert(start, end);
  const Storage spare = call.temporary(Shape::matrix(end.dtype, end.height, end.width));
  cuda::Queue* queue = queue_of(call);
  // A GPU's queue is let drain now and then, so that progress is real and a stop is prompt.
  const int run = static_cast<int>(clamp_to(2e10 / (each.flops + 10 * each.bytes), 1.0, 1000.0));
  dispatcher_of(call).timed({name, {steps * each.bytes, steps * each.flops}}, [&] {
    ConstView from = start;
    for (int done = 0; done < steps; ++done) {
      if (queue != nullptr && done > 0 && done % run == 0) queue->checkpoint();
      call.progress(1.0 * done / steps);
      const View to = (steps - done) % 2 == 1 ? end : spare.view();
      step(from, to);
      from = to;
    }
  });
}

}  // namespace warplight::ops
