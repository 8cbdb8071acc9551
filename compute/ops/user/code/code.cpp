// The steps that hold a user's own code. compute/user compiles and runs it.

#include "compute/cuda/libraries/installed.hpp"
#include "compute/ops/common/declaration.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/user/child/backend.hpp"
#include "compute/user/run.hpp"

namespace warplight::ops {
namespace {

using user::Program;

template <bool IsFormula>
Program program_of(const Request& request) {
  const Arguments& arguments = request.arguments();
  if constexpr (IsFormula) return user::read_formula(arguments.text("code"));
  if (arguments.text("source").empty())
    throw Error("it has no code; give file=NAME.cu, or type some in the editor");
  return user::read_source(arguments.text("source"));
}

Shape result_shape(const Program& program, const Request& request) {
  const Shape& a = request.shape();
  using Output = Program::Output;
  if (program.uses_volumes &&
      (program.output == Output::product || program.output == Output::transposed))
    throw Error("a kernel on a Volume takes @output same, or its rows and columns");
  const DType real = a.dtype == DType::f64 ? DType::f64 : DType::f32;
  switch (program.level == user::Level::kernel ? program.output : Program::Output::same) {
    case Program::Output::same: break;
    case Program::Output::fixed:
      return Shape::matrix(real, program.output_rows, program.output_cols);
    case Program::Output::transposed: return {a.kind, a.dtype, a.cols, a.rows, a.channels};
    case Program::Output::product:
      if (request.input_count() < 2 || request.shape(1).rows != a.cols) {
        throw Error(
            "@output product needs a second input with {} rows, as the first has that many columns",
            a.cols);
      }
      return Shape::matrix(real, a.rows, request.shape(1).cols);
  }
  return a;
}

template <bool IsFormula>
std::vector<Layout> code_layout(const Request& request) {
  const Program program = program_of<IsFormula>(request);
  if (!program.problems.empty()) throw Error("{}", user::to_text(program.problems));
  if (program.needs_second_input() && request.input_count() < 2) {
    throw Error("it reads a second input; give one as with=FILE, with=@STEP or with=@input");
  }
  const Shape& a = request.shape();
  if (IsFormula && program.needs_second_input()) {
    const Shape& b = request.shape(1);
    if (a.rows != b.rows || a.cols != b.cols || (b.channels != a.channels && b.channels != 1)) {
      throw Error(
          "a is a {} and b a {}; they must be of one size, and b must have a's channels or one",
          describe(a), describe(b));
    }
  }
  Layout layout{result_shape(program, request), request.facts()};
  layout.facts.right_hand_side.reset();
  if (layout.shape.kind != a.kind || layout.shape.rows != a.rows) layout.facts.rows.labels.reset();
  if (layout.shape.rows != a.rows || layout.shape.cols != a.cols) layout.facts.rows.order.reset();
  if (layout.shape.kind != a.kind) layout.facts = {.role = Role::measurement};
  // Only a formula is sure to leave alpha alone.
  if (!IsFormula && layout.facts.alpha == Alpha::opaque) layout.facts.alpha = Alpha::straight;
  return {layout};
}

template <bool IsFormula>
void run_code(Call& call) {
  const Program program = program_of<IsFormula>(call);
  if (program.level == user::Level::kernel && call.device() == nullptr) {
    throw Error(
        "a __global__ kernel needs the GPU; formulas and pixel functions run on the CPU too");
  }
  const Arguments& arguments = call.arguments();
  const int x = arguments.integer("block_x");
  const int y = arguments.integer("block_y");
  user::run(call, program,
            {.block = {x > 0 ? x : program.block.x, y > 0 ? y : program.block.y},
             .border = IsFormula ? Border::clamp : border_of(call),
             .fast_math = arguments.boolean("fast_math"),
             .check_addresses = arguments.boolean("check_addresses"),
             .time_limit = arguments.real("time_limit")});
}

template <bool IsFormula>
void run_code_on_gpu(Call& call, cuda::Queue& /*queue*/) {
  run_code<IsFormula>(call);
}

template <bool IsFormula>
Operation code_operation(const Port& input, std::vector<Parameter> parameters) {
  const auto block_side = [](const char* name, const char* help) {
    return integer(name, 0).range(0, 1024).slider(0, 256).help(help);
  };
  parameters.insert(
      parameters.end(),
      {real("time", 0).range(-1e6, 1e6).slider(0, 20).unit("s").help(
           "The code's variable of this name, which the editor can play."),
       boolean("fast_math", false).help("Allows faster and coarser arithmetic."),
       boolean("check_addresses", true)
           .help("On the GPU, first runs a copy that stops at a bad address, off the clock."),
       block_side("block_x", "The width of a block of threads, or 0 for the code's own, or 32."),
       block_side("block_y", "The height of a block of threads, or 0 for the code's own, or 8."),
       real("time_limit", 2)
           .range(0.05, 600)
           .slider(0.1, 20)
           .logarithmic()
           .unit("s")
           .help("A run that takes longer is stopped.")});
  return {
      .inputs = {input, optional(input)},
      .effects = each_pixel(Numbers::toned),
      .parameters = std::move(parameters),
      .layout = code_layout<IsFormula>,
      .variants = {
          cpu(run_code<IsFormula>, "The same source through the host's compiler, on all cores."),
          gpu<run_code_on_gpu<IsFormula>>(
              "nvrtc", "Compiled for this GPU as you type, and run in a process of its own.")
              .needs(library_need<cuda::has_nvrtc>("NVRTC"))}};
}

/// Each type and channel count is a compilation, so there are few.
CaseList code_cases(const std::string& settings, const Port& input) {
  if (user::host_compiler().empty()) return {};
  const auto with = [&](const Shape& shape) { return noise_case(settings, {shape, shape}); };
  if (input.kind == Kind::matrix)
    return {with(Shape::matrix(DType::f64, 31, 17)), with(Shape::matrix(DType::f32, 41, 1))};
  return {with(Shape::image(DType::u8, 33, 9, 3)), with(Shape::image(DType::u8, 1, 1, 3)),
          with(Shape::image(DType::u16, 31, 17, 2)), with(Shape::image(DType::f32, 261, 67, 4)),
          noise_case(settings,
                     {Shape::image(DType::u8, 37, 5, 3), Shape::image(DType::f32, 37, 5, 1)})};
}

Operation formula_of(const Port& input) {
  Operation operation = code_operation<true>(
      input,
      {text("code", "a * a").help("A C++ expression in a, b, k, x, y, c, width, height and time."),
       real("k", 1).slider(0, 10).help("A number for the formula to use.")});
  operation.name = "expr";
  operation.title = "Formula";
  operation.summary =
      "Works out your own formula for every element, such as a * b. Integer images count from 0 to "
      "1, and alpha is kept.";
  operation.code_parameter = "code";
  operation.cases =
      std::bind_front(code_cases, "code=a * b + k * x / width - c / 8.0f,k=0.5", input);
  return operation;
}

Operation kernel_of(const Port& input) {
  Operation operation = code_operation<false>(
      input, {text("source").help("CUDA C++: a pixel function, or a __global__ kernel."),
              text("file").help("A file to read the source from. The window follows its changes."),
              border_parameter()});
  operation.name = "kernel";
  operation.title = "Your kernel";
  operation.summary = "Runs your own CUDA code: a function for each pixel, or a whole kernel.";
  operation.code_parameter = "source";
  operation.declared_parameters = [](const Settings& settings) {
    const auto source = settings.find("source");
    return source == settings.end() ? std::vector<Parameter>{}
                                    : user::read_source(source->second).sliders;
  };
  operation.cases = std::bind_front(
      code_cases,
      "border=mirror,source=\"float4 pixel(int x, int y, Texture a, Texture b) { return a.at(x - "
      "2, y + 1) * b.at(x, y); }\"",
      input);
  return operation;
}

bool reads_volumes(const Settings& settings, std::span<const Layout> /*inputs*/) {
  const auto source = settings.find("source");
  return source != settings.end() && user::read_source(source->second).uses_volumes;
}

}  // namespace

Operation kernel_of_volumes() {
  Operation operation =
      for_volumes(kernel_of(image_input()),
                  "In 3-D, where the code takes a Volume, which is one channel as a 3-D texture.");
  operation.claims = reads_volumes;
  operation.effects.channels = Effects::Channels::apart;
  operation.cases = [] {
    if (user::host_compiler().empty()) return CaseList{};
    const std::string settings =
        "border=wrap,source=\"float voxel(int x, int y, int z, Volume a) { return a.at(x - 1, y + "
        "2, z - 3) / 2 + "
        "tex3D<float>(a, x + 0.5f, y - 0.5f, z + 1.5f) / 4; }\"";
    return CaseList{noise_case(settings, {Shape::image(DType::f32, 32, 8, 1).stacked(1, 4)}),
                    noise_case(settings, {Shape::image(DType::u16, 16, 4, 1).stacked(1, 8)})};
  };
  return operation;
}

Operation formula_of_images() { return formula_of(image_input()); }
Operation formula_of_matrices() { return formula_of(matrix_input()); }
Operation kernel_of_images() { return kernel_of(image_input()); }
Operation kernel_of_matrices() { return kernel_of(matrix_input()); }

}  // namespace warplight::ops
