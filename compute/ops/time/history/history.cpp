#include "compute/ops/time/history/history.hpp"

#include "compute/core/facts/clip.hpp"
#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/volume/axes/axes.hpp"

namespace warplight::ops::series {
namespace {

/// `frames` and `out` each hold `planes` planes.
void make_planes(Call& call, const FromHistory& step, std::vector<ConstView> frames,
                 const View& out, int planes) {
  if (!step.needs_whole_planes) return step.make(call, frames, out);
  const int rows = out.height / planes;
  for (int plane = 0; plane < planes; ++plane) {
    for (ConstView& frame : frames) frame = frame.band(plane > 0 ? rows : 0, rows);
    step.make(call, frames, out.band(plane * rows, rows));
  }
}

void run_on_whole(Call& call, const FromHistory& step) {
  const Shape& shape = call.shape();
  const int rows = shape.planes * shape.rows;
  call.merge_rows();
  for (int time = 0; time < shape.times; ++time) {
    call.progress(1.0 * time / shape.times);
    std::vector<ConstView> frames;
    for (const int from : step.times_for(call, time))
      frames.push_back(call.in().band(from * rows, rows));
    make_planes(call, step, frames, call.out().band(time * rows, rows), shape.planes);
  }
}

/// Keeps the frames that the next ones will need where the work is done, so that the steps before
/// this one run once for each frame.
class History {
 public:
  History(const FromHistory& step, Request whole, const Shape& result)
      : step_(step), whole_(std::move(whole)), result_(result) {}

  Storage make(const Tile& tile, const TiledCall::RunOnTile& run) {
    const std::scoped_lock lock(mutex_);
    Tile part{{}, tile.planes, step_.needs_whole_planes ? Span{0, result_.rows} : tile.rows};
    if (std::exchange(part_, part) != part) held_.clear();
    Storage made;
    try {
      for (int time = tile.times.first; time < tile.times.end(); ++time)
        make_frame(time, tile, made, run);
    } catch (...) {
      held_.clear();
      throw;
    }
    return made;
  }

 private:
  Tile part_at(int time) const { return {{time}, part_.planes, part_.rows}; }

  /// A camera has forgotten its older frames, so the oldest that it has stands in for them.
  int obtainable(int wanted, int now) const {
    const std::shared_ptr<const Clip>& clip = whole_.facts().clip;
    return clip && clip->frames_kept > 0 ? std::max(wanted, now - clip->frames_kept / 2) : wanted;
  }

  void hold(int time, const Call& call) {
    if (!held_.empty() && held_.begin()->second.location() != call.input_data().location())
      throw OutOfDeviceMemory("its earlier frames did not fit on the GPU");
    held_[time] = call.input_data();
  }

  void make_frame(int time, const Tile& tile, Storage& made, const TiledCall::RunOnTile& run) {
    const std::vector<int> needed = step_.times_for(whole_, time);
    // Another stream may still come for the frame before.
    const std::vector<int> before = step_.times_for(whole_, std::max(time - 1, 0));
    std::erase_if(held_, [&](const auto& frame) {
      return frame.first != time + 1 && !std::ranges::binary_search(needed, frame.first) &&
             !std::ranges::binary_search(before, frame.first);
    });
    for (const int earlier : needed) {
      if (earlier != time && !held_.contains(earlier))
        run(part_at(obtainable(earlier, time)), [&](Call& call) { hold(earlier, call); });
    }
    run(part_at(time), [&](Call& call) {
      hold(time, call);
      std::vector<ConstView> frames;
      frames.reserve(needed.size());
      for (const int from : needed) frames.push_back(held_.at(from).view());
      const Storage frame = call.temporary(shape_of_tile(result_, part_at(time)));
      make_planes(call, step_, frames, frame.view(), part_.planes.count);
      if (tile == part_at(time)) {
        made = frame;
      } else {
        if (made.arrays.empty()) made = call.temporary(shape_of_tile(result_, tile));
        dispatcher_of(call).copy_shared_rows(frame.view(), part_at(time), made.view(), tile);
      }
      // The next frame may be made on another stream, which reads and frees what this one held.
      if constexpr (kBuiltWithCuda) {
        if (cuda::Queue* queue = queue_of(call)) queue->checkpoint();
      }
    });
  }

  FromHistory step_;
  Request whole_;
  Shape result_;
  std::mutex mutex_;
  Tile part_;
  std::map<int, ConstStorage> held_;
};

}  // namespace

Operation over_time(Operation operation, const FromHistory& step, std::string cpu_idea,
                    std::string gpu_name, std::string gpu_idea) {
  const auto run = [step](Call& call) { run_on_whole(call, step); };
  operation.inputs = {volume::stack_input()};
  operation.variants = {
      {.name = "cpu", .idea = std::move(cpu_idea), .run = run},
      {.name = std::move(gpu_name), .idea = std::move(gpu_idea), .on_gpu = true, .run = run}};
  operation.in_tiles = [step, layout_of = operation.layout](TiledCall& whole) {
    const Layout layout = layout_of(whole).front();
    const auto history = std::make_shared<History>(step, whole, layout.shape);
    return whole.deferred(layout, [history](const Tile& tile, const TiledCall::RunOnTile& on_tile) {
      return history->make(tile, on_tile);
    });
  };
  return operation;
}

std::vector<int> last_times(int time, int count) {
  std::vector<int> times(std::min(count, time + 1));
  std::iota(times.begin(), times.end(), time + 1 - static_cast<int>(times.size()));
  return times;
}

void require_series(const Request& request) {
  if (request.shape().times > 1) return;
  throw Error(
      "it needs a video or a series, but a {} has no T axis{}", describe(request.shape()),
      request.shape().planes > 1 ? "; if its planes are times, read it with --axes TYX" : "");
}

}  // namespace warplight::ops::series
