#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/user/address_checks.hpp"
#include "compute/user/program.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {
namespace {

void read_kernel(std::string_view source) {
  ensure(user::read_formula(source).body == source, "a formula is left as it is");
  const user::Program program = user::read_source(source);
  ensure(std::ranges::count(program.body, '\n') == std::ranges::count(source, '\n'),
         "the lines keep their numbers");
  for (const Parameter& slider : program.sliders) {
    ensure(slider.usual.least < slider.usual.most, "a slider has a range");
    try {
      slider.parse(slider.default_text);
    } catch (const UsageError& error) {
      throw std::logic_error(error.what());
    }
  }
  if (!program.problems.empty()) throw Error("{}", user::to_text(program.problems));
  ensure(program.block.x * program.block.y <= 1024, "a block can be launched");
}

Seeds kernel_seeds() {
  return {
      "#include <cuda_fp16.h>\nconst float gain = -1.5e-1f;  // @slider 0.1 10 log How much\n"
      "int n = 3;  // @slider 0 9\nfloat4 pixel(int x, int y, Texture a) { return a.at(x, '\\''); "
      "}",
      "// @block 32 8\n// @shared 4 per thread\n// @grid input\n// @output 1 256\n"
      "/* c */ __global__ __launch_bounds__(256) void go(Input a, Input b, Output out) { BLOCK_X; "
      "}"};
}

void read_log(std::string_view log) {
  const std::vector<user::Diagnostic> found = user::read_compiler_log(log, "int a;\n  a = b\n");
  for (const user::Diagnostic& diagnostic : found) {
    ensure(diagnostic.line >= 1 && diagnostic.line <= 2 && diagnostic.column >= 1,
           "a message is about a place in the source");
  }
  ensure(user::to_text(user::diagnostics_in(user::to_text(found))) == user::to_text(found),
         "messages read back");
  ensure(user::diagnostics_in(log).size() <= log.size() && user::spilled_bytes_in(log) >= 0,
         "counts make sense");
}

Seeds log_seeds() {
  return {"your_code(2): error: identifier \"b\" is undefined\n    a = b\n        ^\n\n",
          "your_code:1:5:   required from here\nwarplight:9:1: error: no match\nyour_code:2:3: "
          "warning: unused\n",
          "ptxas error   : too much\n 8 bytes stack frame, 1999999999 bytes spill stores, 4 bytes "
          "spill loads\n",
          "line 3, column 5: warning: expected a ;"};
}

void rewrite_ptx(std::string_view ptx) {
  ensure(user::without_line_information(ptx).size() <= ptx.size() + 1, "only lines are removed");
  const std::string checked = user::with_address_checks(ptx);
  ensure(checked.empty() || checked.ends_with('\n'), "the last statement ends its line");
}

Seeds ptx_seeds() {
  return {
      ".address_size 64\n.const .align 8 .f64 k;\n.extern .shared .b8 d[];\n.visible .entry "
      "go(\n.param .u64 p\n)\n{\n"
      ".shared .align 4 .b8 tile[4][1056];\n.loc\t1 4 3\nld.global.v2.f32 {%f1, %f2}, [%rd3+8];\n"
      ".loc 2 9 1, function_name $a, inlined_at 1 4 3\n{ @!%p2 atom.add.bf16x2 %r1, [tile], %r2; "
      "}\n"
      "cp.async.ca.shared::cta.global [%r1], [%rd1], 16;\ntrap;\n}\n.file\t1 "
      "\"a/your_code\"\n\t.section\t.debug"};
}

}  // namespace

std::vector<Target> code_targets() {
  return {{"kernel", read_kernel, kernel_seeds},
          {"compiler_log", read_log, log_seeds},
          {"ptx", rewrite_ptx, ptx_seeds}};
}

}  // namespace warplight::fuzz
