// What is read from a source without running it, and what the compilers say about one.

#include "app/session/code.hpp"
#include "compute/cuda/libraries/nvrtc.hpp"
#include "compute/user/address_checks.hpp"
#include "compute/user/disassembly.hpp"
#include "compute/user/translation.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/matchers.hpp"

namespace warplight::user {
namespace {

constexpr std::string_view kPixel =
    "float4 pixel(int x, int y, Texture a) { return a.at(x, y); }\n";

TEST(Source, DeclaresSliders) {
  const Program program = read_source(
      "const float gain = -1.5f;  // @slider -2 2 How much.\r\nint n = 3; //@slider 1 100 log\n/* "
      "float no = 1;  // @slider 0 1 */" +
      std::string(kPixel));
  ASSERT_THAT(program.problems, IsEmpty());
  ASSERT_EQ(program.sliders.size(), 2);
  EXPECT_EQ(program.sliders[0].default_text, "-1.5");
  EXPECT_EQ(program.sliders[0].usual.least, -2);
  EXPECT_EQ(program.sliders[0].summary, "How much.");
  EXPECT_EQ(program.sliders[1].type, Parameter::Type::integer);
  EXPECT_TRUE(program.sliders[1].is_logarithmic);
}

TEST(Source, FindsAKernelAndItsLaunch) {
  const Program program = read_source(
      "// @block 64\n// @output 2 3\nextern \"C\" __global__ void __launch_bounds__(64) go(Output "
      "out, const Input a, Input b) {}");
  EXPECT_EQ(program.level, Level::kernel);
  EXPECT_EQ(program.entry, "go");
  EXPECT_THAT(program.arguments, ElementsAre(Slot::out, Slot::a, Slot::b));
  EXPECT_EQ(program.block, (Block{64, 1}));
  EXPECT_EQ(program.output_cols, 3);
}

TEST(Source, NamesTheLineOfWhatItCannotRead) {
  for (const char* mistake :
       {"float gain;  // @slider 0 1", "// @slider 0 1", "float gain = 1;  // @slider 2 1",
        "int n = 0.5;  // @slider 0 1", "float with = 1;  // @slider 0 1", "// @block 64 64",
        "// @output wide", "// @shared lots", "// @shared 4 each",
        "__global__ void go(float* a, Output out) {}", "__global__ void go(Input a) {}"}) {
    const Program program = read_source(std::string(kPixel) + mistake);
    ASSERT_EQ(program.problems.size(), 1) << mistake;
    EXPECT_EQ(program.problems[0].line, 2) << mistake;
  }
}

TEST(Source, IsReadAtEveryStageOfTyping) {
  for (const session::Template& example : session::templates()) {
    const std::string source = example.source();
    for (std::size_t length = 0; length < source.size(); length += 3) {
      const Program program = read_source(source.substr(0, length));
      ASSERT_EQ(program.body.size(), length);
    }
    EXPECT_THAT(read_source(source).problems, IsEmpty()) << example.name;
  }
}

#if WARPLIGHT_HAS_CUDA
cuda::Compilation compiled(const Program& program, const Types& types = {}) {
  return cuda::compile(translate(program, types, program.block), kernel_name(program), {75}, false);
}

TEST(Nvrtc, CompilesEveryTemplateWithoutAWarning) {
  for (const session::Template& example : session::templates()) {
    const Program program = read_source(example.source());
    const bool gives_numbers = program.output != Program::Output::same;
    for (const Types& types : {Types{}, Types{DType::u8, gives_numbers ? DType::f32 : DType::u8,
                                              gives_numbers ? 1 : 3}}) {
      const cuda::Compilation compilation = compiled(program, types);
      EXPECT_THAT(compilation.ptx, HasSubstr(".entry")) << example.name << compilation.log;
      EXPECT_THAT(compilation.log, ::testing::Not(HasSubstr("warning"))) << example.name;
      EXPECT_THAT(cuda::assemble(with_address_checks(compilation.ptx), 75), HasSubstr("ELF"));
    }
  }
  EXPECT_THAT(
      compiled(read_formula("max(a, 0) * pow(b, 2) + sin(time)"), {DType::f64, DType::f64}).ptx,
      HasSubstr("f64"));
}

TEST(Nvrtc, ACardNewerThanItselfGetsPtx) {
  EXPECT_TRUE(cuda::target_for(86).is_the_card);
  const cuda::Target target = cuda::target_for(990);
  EXPECT_FALSE(target.is_the_card);
  const Program program = read_formula("a * 2");
  EXPECT_THAT(
      cuda::compile(translate(program, {}, program.block), kernel_name(program), target, false)
          .machine_code,
      HasSubstr(".entry"));
}

TEST(Nvrtc, EachInstructionIsTracedToItsLine) {
  const std::string code =
      compiled(read_source("float pixel(int x, int y, Texture a) {\n"
                           "const float level = a.sample(x, y).x;\nreturn __sinf(level);\n}"))
          .machine_code;
  if (testing::error_from([&] { disassemble(code); }).starts_with("nvdisasm was not found"))
    GTEST_SKIP() << "no nvdisasm";
  std::map<std::string, int> lines;
  for (const Instruction& instruction : disassemble(code))
    lines[meaning_of(instruction)] = instruction.line;
  EXPECT_EQ(lines["texture fetch"], 2);
  EXPECT_EQ(lines["special function, on a slower unit"], 3);
  EXPECT_EQ(lines.at("store to global memory"), 0);
}

TEST(Nvrtc, TellsOfSpills) {
  const std::string log =
      compiled(read_source(R"(__global__ void __launch_bounds__(1024) go(Input a, Output out) {
    float kept[100] = {};
    for (int y = 0; y < a.height; ++y) {
      _Pragma("unroll") for (int i = 0; i < 100; ++i) kept[i] = kept[i] * a.at(i, y) + i;
    }
    _Pragma("unroll") for (int i = 0; i < 100; ++i) out.set(i, 0, kept[i]);
  })"))
          .log;
  EXPECT_GT(spilled_bytes_in(log), 100) << log;
  EXPECT_EQ(spilled_bytes_in(compiled(read_formula("a")).log), 0);
}

TEST(Nvrtc, MistakesAreAtTheUsersOwnLineAndColumn) {
  const auto mistakes_in = [](const Program& program) {
    return to_text(read_compiler_log(compiled(program).log, program.body));
  };
  EXPECT_EQ(mistakes_in(read_source("float k = 1;  // @slider 0 1\nfloat4 pixel(int x, int y, "
                                    "Texture a) {\n\t  return a.at(x,  z) * k;\n}")),
            "line 3, column 20: identifier \"z\" is undefined");
  EXPECT_EQ(mistakes_in(read_formula("a * q")), "line 1, column 5: identifier \"q\" is undefined");
  EXPECT_EQ(mistakes_in(read_formula("a *")), "line 1, column 4: expected an expression");
}
#endif

}  // namespace
}  // namespace warplight::user
