#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops::tone {
namespace {

static_assert(Chain::kMostStages == Fusion::kMostSteps);

bool is_curve(const Stage& stage) {
  return stage.other.image.data == nullptr &&
         std::visit([]<class F>(const F&) { return F::kIsCurve; }, stage.function);
}

bool is_curve_of_channel(const Stage& stage) {
  return std::visit([]<class F>(const F&) { return F::kIsCurveOfChannel; }, stage.function);
}

/// Where all samples are treated alike, a row can be taken as pixels of any number of channels.
Chain regrouped(const Chain& chain, int channels) {
  Chain flat = chain;
  bool is_alike = true;
  const auto regroup = [&](auto& view, Alpha alpha) {
    is_alike = is_alike && alpha == Alpha::none && view.channels == chain.out.channels;
    view.width = divide_up(view.width * std::exchange(view.channels, channels), channels);
  };
  regroup(flat.in.image, flat.in.alpha);
  regroup(flat.out, Alpha::none);
  for (Stage& stage : flat.stages) {
    is_alike =
        is_alike && !std::visit([]<class F>(const F&) { return F::kSeesPixel; }, stage.function);
    if (stage.other.image.data != nullptr) regroup(stage.other.image, stage.other.alpha);
  }
  return is_alike ? flat : chain;
}

void work_out(const Dispatcher& dispatcher, const Chain& chain) {
  const auto run = [&]<class Body>(const Body& body, Sharing sharing) {
    const View& out = body.chain.out;
    dispatcher.grid({"map pixels"}, sharing.items_in(out.width), out.height, body,
                    4.0 * chain.count * lesser(sharing.count, out.width) * out.channels);
  };
  // The CPU need not take the channels apart then, and a GPU loads four in one instruction.
  if (!dispatcher.is_gpu()) return run(MapPixels<>{regrouped(chain, 1)}, kCpuSharing);
  const Chain wide = std::ranges::all_of(chain.stages, is_curve) ? regrouped(chain, 4) : chain;
  if (chain.count > 1) return run(MapPixels<>{wide}, kGpuSharing);
  std::visit([&]<class F>(const F&) { run(MapPixels<F>{wide}, kGpuSharing); },
             chain.stages[0].function);
}

/// A GPU looks bytes up in shared memory, where no table of 16 bits fits.
bool is_worth_a_table(const Chain& chain, bool on_gpu) {
  const ConstView& in = chain.in.image;
  const auto* only = chain.count == 1 ? std::get_if<Transfer>(&chain.stages[0].function) : nullptr;
  if (on_gpu && only != nullptr && !only->decodes && !only->encodes) return false;
  return (in.dtype == DType::u8 || (in.dtype == DType::u16 && !on_gpu)) &&
         static_cast<float>(in.samples()) > 4 * full_scale(in.dtype) &&
         chain.in.alpha != Alpha::premultiplied && (!chain.in.has_alpha() || in.channels != 3) &&
         std::ranges::all_of(chain.stages, [&](const Stage& stage) {
           return is_curve(stage) || is_curve_of_channel(stage);
         });
}

template <class From, class To>
void look_up_on_cpu(const ConstView& in, const ConstView& table, const View& out) {
  for_each_band(out.height, out.row_samples(), [&](int first, int end) {
    const To* results = table.row<To>(0);
    const int count = out.row_samples();
    const int step = table.channels;
    for (int y = first; y < end; ++y) {
      const From* from = in.row<From>(y);
      To* to = out.row<To>(y);
      for (int c = 0; c < step; ++c) {
        for (int i = c; i < count; i += step) to[i] = results[from[i] * step + c];
      }
    }
  });
}

/// Takes one pixel of every level through the chain.
Storage table_of(Call& call, const Chain& chain) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const ConstView& in = chain.in.image;
  const bool is_alike = !chain.in.has_alpha() && std::ranges::all_of(chain.stages, is_curve);
  const Shape levels = Shape::image(in.dtype, static_cast<int>(full_scale(in.dtype)) + 1, 1,
                                    is_alike ? 1 : in.channels);
  const Storage ramp = call.temporary(levels);
  Storage table = call.temporary(levels.with_dtype(chain.out.dtype));
  Chain sampled = chain;
  sampled.in.image = ramp.view();
  sampled.out = table.view();
  const auto fill = [&] {
    dispatcher.grid({"ramp"}, levels.cols, 1, Ramp{ramp.view()});
    work_out(dispatcher, sampled);
  };
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) {
      queue->once(fill);
      return table;
    }
  }
  fill();
  return table;
}

void look_up(Call& call, const Chain& chain) {
  const ConstView& in = chain.in.image;
  const Storage table = table_of(call, chain);
  if (launched<launch_look_up>(call, in, table.view(), chain.out)) return;
  with_pixel_type(chain.out.dtype, [&]<class To>(To) {
    if (in.dtype == DType::u8) return look_up_on_cpu<std::uint8_t, To>(in, table.view(), chain.out);
    look_up_on_cpu<std::uint16_t, To>(in, table.view(), chain.out);
  });
}

/// A table for the curves at the front of a chain saves more than its pass costs.
bool ran_in_two_parts(Call& call, const Chain& chain) {
  Chain front{chain.in, chain.out};
  Chain back{chain.in, chain.out};
  for (const Stage& stage : std::span(chain.stages, chain.count)) {
    Chain& part = back.count == 0 && (is_curve(stage) || is_curve_of_channel(stage)) ? front : back;
    part.stages[part.count++] = stage;
  }
  const bool on_gpu = dispatcher_of(call).is_gpu();
  if (front.count == 0 || back.count == 0 || !is_worth_a_table(front, on_gpu)) return false;
  // A GPU works most curves out in less time than a pass takes.
  if (on_gpu && std::ranges::none_of(front.stages, is_curve_of_channel)) return false;
  const Storage between =
      call.temporary(Shape::image(front.stages[front.count - 1].result_type, chain.out.width,
                                  chain.out.height, chain.out.channels));
  back.in.image = front.out = between.view();
  look_up(call, front);
  work_out(dispatcher_of(call), back);
  return true;
}

void run_chain(Call& call, const char* name, const Chain& chain) {
  const Dispatcher dispatcher = dispatcher_of(call);
  double bytes = chain.in.image.bytes() + chain.out.bytes();
  for (const Stage& stage : chain.stages) bytes += stage.other.image.bytes();
  dispatcher.timed(moving(name, bytes), [&] {
    if (ran_in_two_parts(call, chain)) return;
    is_worth_a_table(chain, dispatcher.is_gpu()) ? look_up(call, chain)
                                                 : work_out(dispatcher, chain);
  });
}

Chain chain_of(const Call& call, std::span<const FusedStep> steps) {
  Chain chain{operand_of(call), call.out()};
  for (const FusedStep& step : steps) {
    chain.stages[chain.count++] = {std::any_cast<Function>(step.body), step.result_type,
                                   operand_of(call, step.other_input)};
  }
  return chain;
}

const Stencil* stencil_in(const FusedStep& step) { return std::any_cast<Stencil>(&step.body); }

/// Null unless there is just one, with a kernel of its own.
const Stencil* lone_stencil_in(std::span<const FusedStep> steps) {
  if (std::ranges::count_if(steps, stencil_in) != 1) return nullptr;
  const Stencil* stencil = stencil_in(*std::ranges::find_if(steps, stencil_in));
  return stencil->among_curves ? stencil : nullptr;
}

/// On a larger image, the margins of a tile cost more than the launches that it saves.
bool suits_a_cascade(const Shape& input, std::span<const FusedStep> steps) {
  constexpr std::int64_t kMostSamples = 1'500'000;
  int count = 0;
  int reach = 0;
  for (const FusedStep& step : steps) {
    const Stencil* stencil = stencil_in(step);
    if (stencil == nullptr) continue;
    if (stencil->stages.empty()) return false;
    for (const CascadeStage& stage : stencil->stages) {
      if (stage.border == Border::wrap || stage.radius < 1 ||
          stage.radius > CascadeStage::kMostRadius)
        return false;
      ++count;
      reach += stage.radius;
    }
  }
  return input.samples() <= kMostSamples && count <= Cascade::kMostStages &&
         reach <= Cascade::kMostReach;
}

bool takes_stencils(const Layout& input, std::span<const FusedStep> steps) {
  const auto fits = [&](const FusedStep& step) {
    if (step.result_type != input.shape.dtype || step.other_input >= 0) return false;
    if (stencil_in(step) != nullptr) return step.variant == "tuned";
    const Stage stage{std::any_cast<Function>(step.body), step.result_type};
    return step.result_type == DType::u8 && (is_curve(stage) || is_curve_of_channel(stage));
  };
  return !input.shape.is_stack() && input.facts.alpha != Alpha::premultiplied &&
         std::ranges::all_of(steps, fits) &&
         (lone_stencil_in(steps) != nullptr || suits_a_cascade(input.shape, steps));
}

/// Each run of curves becomes a table.
void run_stencils(Call& call, std::span<const FusedStep> steps) {
  std::vector<Storage> kept;
  const auto table_from = [&](auto first) -> ConstView {
    const auto end = std::find_if(first, steps.end(), stencil_in);
    return first == end ? ConstView{}
                        : kept.emplace_back(table_of(call, chain_of(call, {first, end}))).view();
  };
  Cascade cascade{call.in(), call.out(), table_from(steps.begin())};
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (stencil_in(*step) == nullptr) continue;
    const ConstView after = table_from(step + 1);
    if (const Stencil* lone = lone_stencil_in(steps))
      return lone->among_curves(call, {cascade.before, after});
    for (const CascadeStage& stage : stencil_in(*step)->stages)
      cascade.stages[cascade.count++] = stage;
    cascade.stages[cascade.count - 1].after = after;
  }
  launched<launch_cascade>(call, cascade);
}

void run_fused(Call& call, std::span<const FusedStep> steps) {
  std::string name;
  for (const FusedStep& step : steps) name += (name.empty() ? "" : " + ") + step.name;
  if (std::ranges::none_of(steps, stencil_in))
    return run_chain(call, name.c_str(), chain_of(call, steps));
  dispatcher_of(call).timed(moving(name.c_str(), call.in().bytes() + call.out().bytes()),
                            [&] { run_stencils(call, steps); });
}

}  // namespace

void map_samples(Call& call, const char* name, const Operand& in, const View& out,
                 const Function& function, const Operand& other) {
  run_chain(call, name, {in, out, 1, {{function, out.dtype, other}}});
}

Fusion fusion_of(const std::function<std::optional<Function>(const Request&)>& body) {
  return {[body](const Request& request) {
            const std::optional<Function> function = body(request);
            return function ? std::any(*function) : std::any();
          },
          run_fused};
}

Fusion stencil_fusion(const std::function<Stencil(const Request&)>& body) {
  return {[body](const Request& request) {
            Stencil stencil = body(request);
            return stencil.among_curves || !stencil.stages.empty() ? std::any(std::move(stencil))
                                                                   : std::any();
          },
          run_fused, takes_stencils};
}

Operation pointwise(Operation declared, Function (*body)(const Request&),
                    const std::vector<std::string>& settings) {
  if (declared.inputs.empty()) declared.inputs = {pixel_input()};
  if (!declared.flops) declared.flops = samples_of;
  if (!declared.cases) declared.cases = tone_cases(settings);
  const auto run = [body, name = declared.name](Call& call) {
    map_samples(call, name.c_str(), operand_of(call), call.out(), body(call), operand_of(call, 1));
  };
  declared.variants = {{"cpu", kCpuIdea, false, run}, {"tuned", kGpuIdea, true, run}};
  declared.fusion = fusion_of(body);
  return declared;
}

TestCases tone_cases(const std::vector<std::string>& settings, int inputs) {
  return [=] {
    CaseList cases = image_cases(settings, inputs)();
    for (const std::string& setting : settings) {
      const Shape shape = Shape::image(DType::f32, 33, 9, cases.size() % 2 == 0 ? 2 : 4);
      cases.push_back(
          noise_case(setting, std::vector(inputs, shape), {.alpha = Alpha::premultiplied}));
    }
    return cases;
  };
}

}  // namespace warplight::ops::tone
