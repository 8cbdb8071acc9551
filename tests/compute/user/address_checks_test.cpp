#include "compute/user/address_checks.hpp"

#include "compute/core/value/noise.hpp"
#include "compute/cuda/libraries/nvrtc.hpp"
#include "compute/user/ptx.hpp"
#include "compute/user/run.hpp"
#include "compute/user/translation.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using user::ptx::Space;

TEST(Ptx, FindsAccesses) {
  using user::ptx::accesses_in;
  EXPECT_THAT(accesses_in("ld.global.nc.v4.f32 \t{%f1, %f2, %f3, %f4}, [%rd5+-16];"),
              ElementsAre(FieldsAre("", Space::global, false, "%rd5", "-16", 16)));
  EXPECT_THAT(accesses_in("@!%p2 atom.add.noftz.bf16x2 %r1, [%SP], %r2;"),
              ElementsAre(FieldsAre("!%p2", Space::generic, true, "%SP", "0", 4)));
  EXPECT_THAT(accesses_in("cp.async.ca.shared::cta.global [%r1], [%rd1], 16;"),
              ElementsAre(FieldsAre("", Space::shared, true, "%r1", "0", 1),
                          FieldsAre("", Space::global, false, "%rd1", "0", 1)));
  EXPECT_THAT(accesses_in("ld.param.u64 %rd1, [k_param_0];"), IsEmpty());
  EXPECT_THAT(accesses_in("tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];"),
              IsEmpty());
}

TEST(Ptx, FindsVariables) {
  using user::ptx::variable_in;
  EXPECT_THAT(*variable_in(".global .align 1 .b8 $str[3] = {1, 2};"),
              FieldsAre(Space::global, "$str", 3));
  EXPECT_THAT(*variable_in(".const .align 8 .f64 k;"), FieldsAre(Space::constant, "k", 8));
  EXPECT_THAT(*variable_in(".extern .shared .align 16 .b8 d[];"),
              FieldsAre(Space::shared, "d", std::nullopt));
  EXPECT_FALSE(variable_in(".reg .b64 %rd<5>;"));
}

TEST(Ptx, FollowsInlinedCodeToItsCaller) {
  user::ptx::LineTracker tracker(".file\t1 \"other\"\n.file\t2 \"/a folder/mine\"\n", "mine");
  for (const char* place : {".loc\t2 4 3", ".loc\t1 9 1, function_name $a, inlined_at 2 4 3",
                            ".loc\t2 7 1", ".loc\t1 5 5, function_name $b, inlined_at 1 9 1"}) {
    tracker.read(place);
  }
  EXPECT_EQ(tracker.line(), 4);
}

/// The body starts on line 3. `n` is 64, which the compiler cannot know.
std::string kernel_around(const std::string& body, const std::string& before = {}) {
  return before +
         "  // @block 64\n__global__ void go(Input a, Output out) { const int i = threadIdx.x, n = "
         "a.width;\n" +
         body + "\n}";
}

struct Program {
  const char* body;
  const char* before = "";
};

// Each of these sets the output to 1, by way of another kind of memory.
constexpr std::array kRightPrograms = {
    Program{"__shared__ float s[64]; s[i] = 1; __syncthreads(); out.set(i, 0, s[n - 1 - i]);"},
    Program{"extern __shared__ float d[]; d[i] = 1; __syncthreads(); out.set(i, 0, d[n - 1 - i]);\n"
            "// @shared 4 per thread"},
    Program{"float l[64]; for (int j = 0; j < n; ++j) l[j] = j; out.set(i, 0, l[n - 63]);"},
    Program{"g[i] = c[n - 63]; out.set(i, 0, g[i] * (\"abc\"[n - 64] - 96));",
            "__device__ float g[64]; __constant__ float c[2] = {0, 1};"},
    Program{"__shared__ float s[64]; float l[2] = {}; out.set(i, 0, one(n > i ? s + i : l));",
            "__noinline__ float one(float* p) { *p = 1; return *(volatile float*)p; }"},
    Program{"out.set(i, 0, 1 + floor(0.4 * sin(1e30 * n) + 0.5) + floorf(0.4f * cosf(1e30f * n) + "
            "0.5f));"},
    Program{"auto* p = (volatile float*)malloc(4); *p = 1; out.set(i, 0, *p); free((void*)p);"},
    Program{"atomicAdd(out.row(0) + i, __half2float(__hadd(__float2half(0.5f), __float2half(n / "
            "128.f))));",
            "#include <cuda_fp16.h>\n"},
};

#if WARPLIGHT_HAS_CUDA
TEST(AddressChecks, AssembleForEveryKindOfMemory) {
  for (const auto& [body, before] : kRightPrograms) {
    const user::Program program = user::read_source(kernel_around(body, before));
    const cuda::Compilation compilation = cuda::compile(user::translate(program, {}, program.block),
                                                        user::kernel_name(program), {75}, false);
    ASSERT_THAT(compilation.ptx, HasSubstr(".loc\t")) << compilation.log;
    EXPECT_THAT(cuda::assemble(user::with_address_checks(compilation.ptx), 75), HasSubstr("ELF"));
    EXPECT_THAT(user::without_line_information(compilation.ptx), Not(HasSubstr(".loc\t")));
  }
}
#endif

class OnTheGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  }

  static engine::Outcome run(const Program& program, Settings settings = {}) {
    settings["source"] = kernel_around(program.body, program.before);
    return outcome_of(noise_of(Shape::matrix(DType::f32, 1, 64), 1),
                      {to_spec({.operation = "kernel", .settings = settings})});
  }
};

TEST_F(OnTheGpu, RightCodePassesTheChecksAndCountsOnce) {
  for (const Program& program : kRightPrograms) {
    EXPECT_THAT(rows_of(run(program).result), Each(Each(1))) << program.body;
  }
  EXPECT_GT(figure_of(run(kRightPrograms[0]), "checked run ms"), 0);
  EXPECT_THAT(error_from([] {
                figure_of(run(kRightPrograms[0], {{"check_addresses", "false"}}), "checked run ms");
              }),
              HasSubstr("no figure"));
}

// None of these is far enough out for the hardware to notice.
TEST_F(OnTheGpu, OneStepTooFarIsNamed) {
  for (const auto& [body, message] : {
           std::pair{"\nout.set(i, 0, a.at(i + 1, 0));",
                     "line 4, column 1: an illegal memory access: thread (63, 0) of block (0, 0) "
                     "reads outside the inputs"},
           {"out.set(i - 1, 0, 1);", "thread (0, 0) of block (0, 0) writes outside the output"},
           {"const_cast<float*>(a.row(0))[i] = 1;", "writes outside the output"},
           {"__shared__ float s[63]; s[i] = 1; __syncthreads(); out.set(i, 0, s[n - 9]);",
            "thread (63, 0) of block (0, 0) writes outside its shared memory"},
           {"float l[63]; for (int j = 0; j < n - 1; ++j) l[j] = j; out.set(i, 0, l[i]);",
            "reads outside its local arrays"},
       }) {
    EXPECT_THAT(error_from([&, text = body] { run({text}); }), HasSubstr(message));
  }
}

TEST_F(OnTheGpu, WhatWouldFaultIsNamed) {
  for (const auto& [body, message] : {
           std::pair{"out.set(i, 0, a.at(i, n << 24));", "reads outside the inputs"},
           {"out.set(i, 0, *(const float*)(a.bytes + n / 32));", "misaligned"},
           {"extern __shared__ float d[]; d[i] = 1;", "writes outside its shared memory"},
           {"if (i < n) __trap();", "reached a trap"},
           {"// @shared 1000000", "this GPU gives a block"},
       }) {
    EXPECT_THAT(error_from([&, text = body] { run({text}); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace warplight::testing
