#include "compute/user/translation.hpp"

#include <fmt/format.h>

#include "assets/assets.hpp"

namespace warplight::user {
namespace {

const char* cxx_name(DType dtype) {
  if (is_integer(dtype)) return dtype == DType::u8 ? "unsigned char" : "unsigned short";
  return dtype == DType::f32 ? "float" : "double";
}

std::string own_lines(const Program& program) {
  return fmt::format("#line 1 \"{}\"\n{}\n#line 1 \"warplight\"\n", kUserFile, program.body);
}

}  // namespace

std::vector<Parameter> variables_of(const Program& program) {
  std::vector<Parameter> variables = program.sliders;
  variables.push_back(real("time", 0));
  if (program.level == Level::formula) variables.push_back(real("k", 1));
  return variables;
}

std::string kernel_name(const Program& program) {
  return program.level == Level::kernel ? "user::" + program.entry : "warplight_kernel";
}

std::string translate(const Program& program, const Types& types, Block block) {
  std::string text = fmt::format(
      "using InSample = {};\nusing OutSample = {};\nusing Real = {};\n"
      "constexpr int warplight_channels = {};\n#define WARPLIGHT_KEEPS_ALPHA {}\n"
      "#define WARPLIGHT_IS_FORMULA {:d}\n#define WARPLIGHT_HAS_B {:d}\n"
      "#define WARPLIGHT_HAS_VOLUMES {:d}\n",
      cxx_name(types.input), cxx_name(types.output), types.input == DType::f64 ? "double" : "float",
      types.output_channels, types.keeps_alpha, program.level == Level::formula,
      program.needs_second_input(), program.uses_volumes);
  if (program.uses_block_size)
    text += fmt::format("#define BLOCK_X {}\n#define BLOCK_Y {}\n", block.x, block.y);
  text += program.includes + "#line 1 \"warplight\"\n";
  text += assets::text_of("templates/support/prelude.cuh");

  std::string setter = "extern \"C\" WARPLIGHT_EXPORT void warplight_set(const double* values) {\n";
  text += "namespace user {\n";
  int index = 0;
  for (const Parameter& variable : variables_of(program)) {
    text += fmt::format("__constant__ {} {};\n",
                        variable.type == Parameter::Type::integer ? "int" : "float", variable.name);
    setter += fmt::format("user::{} = values[{}];\n", variable.name, index++);
  }
  if (program.level == Level::formula) {
    text +=
        "inline Real formula(Real a, Real b, Real x, Real y, int c, Real width, Real height) "
        "{\nreturn (\n" +
        own_lines(program) + ");\n}\n";
  } else {
    text += own_lines(program);
  }
  text += "}\n";
  if (program.level == Level::kernel) return text;
  text += assets::text_of("templates/support/driver.cuh");
  return text + "#ifndef __CUDACC_RTC__\n" + setter + "}\n#endif\n";
}

}  // namespace warplight::user
