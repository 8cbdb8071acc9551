// The speaker's own kernel, which is compiled again as it is edited.

#include "app/presenter/scenes/scenes.hpp"
#include "app/session/code.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/user/run.hpp"

namespace warplight::presenter {
namespace {

enum KernelPane : std::uint8_t { kCode, kInput, kResult };

std::vector<Parameter> first_sliders(const user::Program& program) {
  constexpr std::size_t kMostSliders = 3;
  std::vector<Parameter> sliders = program.sliders;
  sliders.resize(std::min(sliders.size(), kMostSliders));
  return sliders;
}

bool kernel_round(SlideContext& context) {
  const std::string& code = context.controls().text("source");
  const user::Program program = user::read_source(code);
  const Value input = context.footage(program.uses_volumes ? "embryo" : "coffee").picture;
  auto& shown = context.state<std::pair<std::uint64_t, PaneContent>>();
  if (std::exchange(shown.first, input.id()) != input.id())
    context.show(kInput, {context.still(input), size_text(input.shape()), &Palette::quiet});

  Step step{.operation = "kernel",
            .settings = {{"source", code}, {"time", fmt::format("{:.3f}", context.seconds())}}};
  for (const Parameter& slider : first_sliders(program))
    step.settings[slider.name] = fmt::format("{}", number_in(context.controls(), slider));
  try {
    const Run run = context.hurry("Your kernel", to_spec(step),
                                  std::vector(program.needs_second_input() ? 2 : 1, input));
    double own_ms = 0;
    for (const Timing& row : run.report.kernels) own_ms += row.name == user::kOwnRow ? row.ms : 0;
    shown.second = {context.still(run.value()), duration_text(context.steady("own", own_ms)),
                    run.role()};
    context.show(kResult, shown.second);
    context.show(
        kCode,
        {.readout = run.report.on_gpu ? fmt::format("{} registers", run.figure("registers")) : "",
         .role = &Palette::quiet});
  } catch (const Error& error) {
    if (context.gpu() != nullptr) context.gpu()->abandon();
    // In the middle of an edit, mistakes are usual, and the last good picture stays.
    if (std::holds_alternative<std::monostate>(shown.second.body)) throw;
    context.show(kCode, {.role = &Palette::error, .remark = split(error.what(), '\n').front()});
    context.rest_until_moved();
    return true;
  }
  return context.is_steady();
}

}  // namespace

std::vector<Parameter> sliders_in(const std::string& code) {
  return first_sliders(user::read_source(code));
}

Slide kernel_slide(const std::string& path) {
  constexpr double kFrameMs = 16;
  const std::string code = session::read_code(path);
  return {.name = std::filesystem::path(path).filename(),
          .title = std::filesystem::path(path).filename(),
          .notice = "Press E to edit the code, which runs as you type. Esc gives the keys back.",
          .controls = sliders_in(code),
          .panes = {{"Code", {0, 0, 0.62, 1}},
                    {"Input", {0.62, 0, 1, 0.42}},
                    {"Result", {0.62, 0.42, 1, 1}}},
          .tasks = {{.round = kernel_round, .panes = {kResult}, .rest_ms = kFrameMs}},
          .takes = {Material::picture, Material::volume, Material::matrix},
          .shows_code = true,
          .code = code};
}

}  // namespace warplight::presenter
