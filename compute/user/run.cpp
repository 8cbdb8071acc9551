#include "compute/user/run.hpp"

#include <map>
#include <mutex>

#include "compute/core/device.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/kernel/volume_texture.hpp"
#include "compute/cuda/stream/queue.hpp"
#include "compute/user/exchange.hpp"
#include "compute/user/translation.hpp"

namespace warplight::user {
namespace {

constexpr double kCompileSeconds = 60;
constexpr unsigned kMostBlocksDown = 65'535;

/// The child of the CPU or of one GPU, which serves one run at a time.
struct Station {
  explicit Station(int ordinal) : child(ordinal) {
    if constexpr (kBuiltWithCuda) {
      if (ordinal >= 0) exchange = gpu_exchange();
    }
  }

  std::mutex mutex;
  std::unique_ptr<Exchange> exchange = cpu_exchange();
  ChildProcess child;  // It ends before the buffers that it has mapped.
};

struct Stations {
  std::mutex mutex;
  std::map<int, std::shared_ptr<Station>> by_ordinal;
};

Stations& stations() {
  static Stations all;
  return all;
}

std::shared_ptr<Station> station_for(const Device* device) {
  const int ordinal = device != nullptr ? device->info().ordinal : -1;
  const std::scoped_lock lock(stations().mutex);
  std::shared_ptr<Station>& station = stations().by_ordinal[ordinal];
  if (!station) station = std::make_shared<Station>(ordinal);
  return station;
}

/// Both inputs are stored in one type, and textures have no f64.
DType input_type(const Call& call, const Program& program) {
  const DType first = call.shape().dtype;
  const bool differ = program.needs_second_input() && call.shape(1).dtype != first;
  return differ || (program.uses_textures && first == DType::f64) ? DType::f32 : first;
}

std::array<Placement, 3> place(const Call& call, const Program& program) {
  // Textures need these. Rows also end in whole packs of four samples.
  constexpr std::size_t kBaseAlignment = 512;
  constexpr std::ptrdiff_t kPitchAlignment = 32;
  std::array<Placement, 3> slots;
  std::size_t end = 0;
  for (int slot = 0; slot < 3; ++slot) {
    if (slot == 1 && !program.needs_second_input()) continue;
    const ConstView view = slot == 2 ? ConstView(call.out()) : call.in(slot);
    const bool is_texture = slot < 2 && program.uses_textures && call.device() != nullptr;
    const int depth = slot < 2 && program.uses_volumes ? call.shape(slot).planes : 0;
    if (is_texture && depth > 0 &&
        std::max({view.width, view.height / depth, depth}) > cuda::kLongestVolumeTextureSide)
      throw Error("a 3-D texture is {} along each side at most; use variant=cpu",
                  cuda::kLongestVolumeTextureSide);
    if (is_texture && depth == 0 && !cuda::fits_texture(view.width, view.height)) {
      throw Error(
          "a texture is 131000×65000 at most; use a formula, a kernel with Input, or variant=cpu");
    }
    const DType dtype = slot == 2 ? view.dtype : input_type(call, program);
    const int step = is_texture && view.channels == 3 ? 4 : view.channels;
    const std::ptrdiff_t pitch =
        round_up(std::ptrdiff_t{view.width} * step * size_of(dtype), kPitchAlignment);
    slots.at(slot) = {
        round_up(end, kBaseAlignment), pitch, dtype, view.width, view.height, view.channels, step,
        1.0F / full_scale(view.dtype), depth};
    end = slots.at(slot).end();
  }
  return slots;
}

void choose_launch(Order& order, const Program& program, Block block) {
  const bool is_whole = program.level == Level::kernel;
  const Placement& covered = order.slots.at(is_whole && program.grid_covers_input ? 0 : 2);
  const int across = program.level == Level::formula
                         ? divide_up(covered.width * covered.channels, 4)
                         : covered.width;
  order.block = {static_cast<unsigned>(block.x), static_cast<unsigned>(block.y)};
  order.grid = {static_cast<unsigned>(divide_up(across, block.x)),
                static_cast<unsigned>(divide_up(covered.height, block.y))};
  if (is_whole && program.block.y == 1) {
    order.grid = {static_cast<unsigned>(divide_up<std::int64_t>(
                      std::int64_t{covered.width} * covered.height, block.x * block.y)),
                  1};
  }
  if (is_whole && order.grid[1] > kMostBlocksDown) {
    throw Error(
        "a grid is at most {} blocks high; use taller blocks, or a line of them as in @block 256",
        kMostBlocksDown);
  }
  order.dynamic_shared_bytes =
      program.shared_bytes * (program.shares_per_thread ? block.x * block.y : 1);
  order.grid[1] = std::min(order.grid[1], kMostBlocksDown);
  for (const Slot slot : is_whole ? program.arguments : std::vector{Slot::a, Slot::b, Slot::out}) {
    order.arguments.at(order.argument_count++) = static_cast<int>(slot);
  }
}

Message<Order> order_for(const Call& call, const Program& program, const RunOptions& options) {
  const Types types{input_type(call, program), call.out().dtype, call.out().channels,
                    call.facts().alpha != Alpha::none};
  Message<Order> order{{.fast_math = options.fast_math,
                        .checks_addresses = options.check_addresses && call.device() != nullptr,
                        .uses_textures = program.uses_textures,
                        .border = options.border,
                        .slots = place(call, program)},
                       {translate(program, types, options.block), kernel_name(program)}};
  choose_launch(order.head, program, options.block);
  for (const Parameter& variable : variables_of(program)) {
    const std::size_t index = order.texts.size() - Order::kFirstVariable;
    order.head.is_integer.at(index) = variable.type == Parameter::Type::integer;
    order.head.values.at(index) = number_in(call.arguments(), variable);
    order.texts.push_back(variable.name);
  }
  return order;
}

void report_compilation(Call& call, const Program& program, const Message<Answer>& answer) {
  const std::string& log = answer.texts[Answer::kMessage];
  std::vector<Diagnostic> diagnostics = read_compiler_log(log, program.body);
  if (answer.head.status == Answer::Status::has_errors) {
    std::erase_if(diagnostics, [](const Diagnostic& found) { return found.is_warning; });
    throw Error("{}",
                diagnostics.empty() ? std::string(trimmed(log, " \n")) : to_text(diagnostics));
  }
  if (answer.head.status != Answer::Status::done) throw Error("{}", log);
  if (!diagnostics.empty()) call.listing(kWarningsListing, to_text(diagnostics));
  if (call.device() == nullptr) return;
  call.figure("registers", answer.head.registers);
  call.figure("shared bytes", answer.head.shared_bytes);
  call.figure("local bytes", answer.head.local_bytes);
  call.figure("spilled bytes", spilled_bytes_in(log));
  call.figure("occupancy", answer.head.occupancy);
  call.figure("occupancy by registers", answer.head.occupancy_by_registers);
  call.listing(kPtxListing, answer.texts[Answer::kPtx]);
  call.listing(kMachineCodeListing, answer.texts[Answer::kMachineCode]);
}

}  // namespace

void run(Call& call, const Program& program, const RunOptions& options) {
  const std::shared_ptr<Station> station = station_for(call.device());
  std::unique_lock lock(station->mutex, std::defer_lock);
  Message<Order> order;
  Message<Answer> answer;
  const auto ask = [&](double seconds) {
    answer = station->child.ask(order, seconds, call.stop_token());
  };
  const auto compile = [&] {
    station->exchange->reserve(station->child, order.head);
    ask(kCompileSeconds);
  };
  call.untimed([&] {
    order = order_for(call, program, options);
    lock.lock();
    compile();
    if (answer.head.status == Answer::Status::lacks_ipc) {
      station->exchange->do_without_ipc();
      compile();
    }
    report_compilation(call, program, answer);
  });
  call.progress(0);

  station->exchange->copy_in(call, order.head);
  const auto perform = [&](Order::Stage stage) {
    order.head.stage = stage;
    call.untimed([&] { ask(options.time_limit); });
    if (answer.head.status != Answer::Status::done)
      throw Error("{}", answer.texts[Answer::kMessage]);
  };
  if (order.head.checks_addresses) {
    perform(Order::Stage::check);
    call.figure("checked run ms", answer.head.ms);
  }
  perform(Order::Stage::run);
  const auto& [a, b, out] = order.head.slots;
  const auto bytes_of = [](const Placement& slot) {
    return 1.0 * slot.width * slot.height * slot.channels * size_of(slot.dtype);
  };
  const Answer& times = answer.head;
  if (times.upload_ms > 0)
    call.record({"upload in the child",
                 Activity::transfer,
                 times.upload_ms,
                 {.bytes = static_cast<double>(out.end())}});
  if (times.texture_ms > 0)
    call.record({"copy into a 3-D texture",
                 Activity::kernel,
                 times.texture_ms,
                 {.bytes = 2 * (bytes_of(a) + bytes_of(b))}});
  call.record({kOwnRow,
               call.device() != nullptr ? Activity::kernel : Activity::cpu,
               times.ms,
               {.bytes = bytes_of(a) + bytes_of(b) + bytes_of(out)}});
  if (times.download_ms > 0)
    call.record(
        {"download in the child", Activity::transfer, times.download_ms, {.bytes = bytes_of(out)}});
  station->exchange->copy_out(call, order.head);
  if (std::string printed = station->child.console(); !printed.empty())
    call.listing(kConsoleListing, std::move(printed));
}

void release_children() {
  const std::scoped_lock lock(stations().mutex);
  stations().by_ordinal.clear();
}

}  // namespace warplight::user
