#include "compute/cuda/kernel/tensor_cores.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/matrix/matmul/kernels.hpp"
#include "compute/ops/matrix/matmul/sharded.hpp"

namespace warplight::ops {
namespace {

Precision precision_of(const Request& request) {
  return request.arguments().choice<Precision>("precision");
}

bool allows_tensor_cores(const Request& request) { return precision_of(request) > Precision::f32; }
bool is_real_product(const Request& request) { return !is_complex(request.shape().dtype); }
bool has_a_vector(const Request& request) {
  return request.shape(0).rows == 1 || request.shape(1).cols == 1;
}

double product_flops(const Request& request) {
  return flops_per_term(request) * samples_of(request) * request.shape(1).cols;
}

std::vector<Layout> product_layout(const Request& request) {
  require_product_fits(request);
  const bool is_full = precision_of(request) == Precision::full;
  if (!is_full && !is_real_product(request)) {
    throw Error("a complex product has only its own precision; leave precision= out");
  }
  return {same_rows_layout(request, Shape::matrix(is_full ? request.shape().dtype : DType::f32,
                                                  request.shape(0).rows, request.shape(1).cols))};
}

void multiply_exactly(Call& call) {
  const ConstView a = call.in(0);
  const ConstView b = call.in(1);
  set_each_element(call.out(), [&](int row, int column) {
    ComplexNumber<double> sum{};
    for (int k = 0; k < a.width; ++k) sum += element_of(a, row, k) * element_of(b, k, column);
    return sum;
  });
}

/// Runs `multiply` on the factors in the type of the result.
void with_factors(Call& call, const std::function<void(const Product&)>& multiply) {
  if (call.shape().dtype == call.out().dtype) return multiply({call.in(0), call.in(1), call.out()});
  const Storage a = call.temporary(call.shape(0).with_dtype(DType::f32));
  const Storage b = call.temporary(call.shape(1).with_dtype(DType::f32));
  Dispatcher(call.device()).convert(call.in(0), a.view());
  Dispatcher(call.device()).convert(call.in(1), b.view());
  multiply({a.view(), b.view(), call.out()});
}

Probes probes_of([[maybe_unused]] const Call& call, const Product& product) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return probe_product(*queue, product);
  }
  Probes probes{};
  for_each_band(Probes::count(product), 10.0 * product.depth(), [&](int first, int end) {
    for (int probe = first; probe < end; ++probe) {
      const auto [row, column] = Probes::position(product, probe);
      probes.found[probe] = product.c.at(column, row);
      for (int k = 0; k < product.depth(); ++k) {
        probes.exact[probe] += product.a.at(k, row) * product.b.at(column, k);
      }
    }
  });
  return probes;
}

/// Reports what a precision below f64 has cost, as the relative error of a sample of the result.
void report_error(Call& call) {
  if (call.out().dtype != DType::f32) return;
  call.untimed([&] {
    const Probes probes = probes_of(call, {call.in(0), call.in(1), call.out()});
    double wrong = 0;
    double size = 0;
    for (int i = 0; i < Probes::kMost; ++i) {
      wrong = std::hypot(wrong, probes.found[i] - probes.exact[i]);
      size = std::hypot(size, probes.exact[i]);
    }
    if (std::isfinite(wrong)) {
      call.figure("error against f64", size > 0 ? wrong / size : wrong);
    } else if (std::isfinite(size)) {
      throw Error(
          "{}", precision_of(call) == Precision::f16
                    ? "some numbers overflow f16, which ends at 65504; bf16 and tf32 reach further"
                    : "some numbers overflow f32; use f64 matrices at full precision");
    }
  });
}

void matmul_on_cpu(Call& call) {
  // OpenBLAS cannot be interrupted, so it gets a second or so of work at a time.
  const auto in_parts = [&](const Product& product) {
    const double fitting = lesser<double>(2e11 / product.terms_per_row(), product.rows());
    const int band = greater(static_cast<int>(fitting), 256);
    for (int first = 0; first < product.rows(); first += band) {
      call.progress(static_cast<double>(first) / product.rows());
      multiply_with_openblas(product.band(first, lesser(band, product.rows() - first)));
    }
  };
  const auto in_shards = [&](const Product& product) {
    if (!is_sharded(call, 0)) return in_parts(product);
    multiply_in_shards(call, product, [&](const Dispatcher& /*dispatcher*/, const Product& band) {
      call.phase("OpenBLAS");
      in_parts(band);
    });
  };
  with_factors(call, in_shards);
  if (allows_tensor_cores(call)) call.note("the CPU has no tensor cores, so it multiplied in f32");
  report_error(call);
}

template <auto Launch>
void matmul_on_gpu(Call& call, cuda::Queue& queue) {
  with_factors(call, [&](const Product& product) {
    if constexpr (requires { Launch(queue, product); }) {
      Launch(queue, product);
      if (allows_tensor_cores(call))
        call.note("this variant uses no tensor cores, so it multiplied in f32");
    } else {
      Launch(queue, product, precision_of(call));
    }
  });
  report_error(call);
}

void matmul_on_gpus(Call& call, cuda::Queue& /*queue*/) {
  with_factors(call, [&](const Product& product) {
    multiply_in_shards(call, product, [&](const Dispatcher& dispatcher, const Product& band) {
      multiply_with_cublas(dispatcher.queue(), band, precision_of(call));
    });
  });
  report_error(call);
}

TestCase product_case(const std::string& settings, DType dtype, int rows, int depth, int columns) {
  return noise_case(settings,
                    {Shape::matrix(dtype, rows, depth), Shape::matrix(dtype, depth, columns)});
}

CaseList product_cases() {
  constexpr int kSizes[][3] = {{1, 1, 1},      {2, 3, 2},    {37, 1, 41}, {1, 301, 35},
                               {35, 301, 1},   {300, 7, 1},  {33, 9, 31}, {128, 16, 128},
                               {129, 67, 131}, {20, 530, 12}};
  CaseList cases;
  for (const auto& [rows, depth, columns] : kSizes) {
    for (const DType dtype : kNumberTypes) {
      cases.push_back(product_case("", dtype, rows, depth, columns));
    }
    for (const char* settings :
         {"precision=tf32", "precision=f16", "precision=bf16", "precision=fp8", "precision=int8"}) {
      cases.push_back(product_case(settings, DType::f32, rows, depth, columns));
    }
  }
  // Sums long enough to be sliced for a vector, more than one column of tiles, and narrowing.
  cases.insert(cases.end(), {product_case("", DType::f64, 40, 2100, 1),
                             product_case("", DType::f32, 2200, 3, 130),
                             product_case("precision=tf32", DType::f32, 300, 200, 520),
                             product_case("precision=f16", DType::f32, 17'200, 70, 4),
                             product_case("precision=tf32", DType::f32, 3, 70, 17'201),
                             product_case("precision=tf32", DType::f32, 501, 70, 3),
                             product_case("precision=bf16", DType::f32, 17'200, 600, 3),
                             product_case("precision=int8", DType::f32, 3, 8300, 270),
                             product_case("precision=fp8", DType::f32, 3, 100, 40'000),
                             product_case("precision=fp8", DType::f32, 300, 700, 520),
                             product_case("precision=int8", DType::f32, 300, 700, 520),
                             product_case("precision=f32", DType::f64, 33, 9, 31),
                             product_case("precision=bf16", DType::f64, 33, 9, 31),
                             product_case("shards=1", DType::f32, 129, 67, 131),
                             product_case("shards=3", DType::c128, 33, 9, 31),
                             product_case("shards=8", DType::f64, 5, 7, 3),
                             product_case("shards=2,precision=f16", DType::f32, 35, 301, 17)});
  return cases;
}

std::vector<Workload> product_workloads() {
  std::vector<Workload> workloads;
  for (const int n : {4096, 4099}) {
    for (const std::string precision : {"f32", "tf32", "bf16"}) {
      workloads.push_back({fmt::format("matmul n={} {}", n, precision),
                           product_case("precision=" + precision, DType::f32, n, n, n)});
    }
  }
  return workloads;
}

// Each of a sum's hundreds of terms adds a rounding.
constexpr Tolerance kSumTolerance{4e-6, 1e-13};

// Both factors of a term are rounded: to 11 bits in tf32 and f16, to 8 in bf16, to 4 in fp8, and to
// 7 of the largest in int8.
Tolerance rounding_tolerance(const Request& request) {
  if (!allows_tensor_cores(request)) return kSumTolerance;
  if (is_scaled(precision_of(request)))
    return {precision_of(request) == Precision::fp8 ? 0x1p-3 : 0x1p-6};
  return {precision_of(request) == Precision::bf16 ? 0x1p-7 : 0x1p-10};
}

template <void (*Launch)(cuda::Queue&, const Product&)>
Variant lower_rung(std::string name, std::string idea) {
  return gpu<matmul_on_gpu<Launch>>(std::move(name), std::move(idea))
      .needs("full or f32 precision", std::not_fn(allows_tensor_cores));
}

/// With fewer, most of the GPU would be idle, as the wgmma kernel does not slice its sums.
bool has_many_large_tiles(const Request& request) {
  constexpr int kSide = 256;
  const std::int64_t down = divide_up(request.shape(0).rows, kSide);
  const std::int64_t across = divide_up(request.shape(1).cols, kSide);
  return down * across >= 32 && lesser(down, across) > 1;
}

bool is_worth_cublas(const Request& request, const DeviceInfo& device) {
  // Loading the library takes as long as thousands of products below this size.
  if (product_flops(request) < 1e10 || has_a_vector(request)) return false;
  const int columns = request.shape(1).cols;
  // Its tensor-core kernels run at a third of their speed unless rows start on 16 bytes.
  if (allows_tensor_cores(request) && device.has_tensor_cores)
    return columns % 4 == 0 && request.shape(0).cols % 4 == 0;
  // It leads in f64 by the tensor cores of cards that are made for that. On the others, a few f64
  // units set the pace for any kernel.
  const bool is_single =
      request.shape().dtype == DType::f32 || precision_of(request) != Precision::full;
  const bool is_made_for_f64 = device.peak_f64_gigaflops > device.peak_f32_gigaflops / 8;
  // Otherwise the tuned kernel is as fast, unless much of each tile is empty.
  return !is_real_product(request) || (!is_single && is_made_for_f64) ||
         lesser(request.shape(0).rows, columns) < 512;
}

[[maybe_unused]] int capability_for(Precision format) {
  return format == Precision::f16 ? 75 : format == Precision::fp8 ? 89 : 80;
}

/// 127² times so many terms is the most that 32 bits hold.
bool has_room_for_sums(const Request& request) {
  return precision_of(request) != Precision::int8 || request.shape().cols <= 133'000;
}

bool is_unscaled(const Request& request) { return !is_scaled(precision_of(request)); }

std::vector<Variant> product_variants() {
  const Variant::Need tensor_cores{
      "compute capability 8.0 for tf32, bf16 and int8, or 8.9 and CUDA 12.4 for fp8, and a build "
      "for such a card",
      []([[maybe_unused]] const Request& request, [[maybe_unused]] const DeviceInfo& device) {
        if constexpr (kBuiltWithCuda) {
          return cuda::built_capability_for(device.compute_capability) >=
                     capability_for(precision_of(request)) &&
                 (precision_of(request) != Precision::fp8 || cuda::is_built_with_fp8());
        }
        return false;
      }};
  const Variant::Need hopper{
      "compute capability 9.0 exactly",
      [](const Request&, const DeviceInfo& device) { return device.compute_capability == 90; }};
  const Variant::Need formats{"compute capability 8.0 for tf32 and bf16",
                              [](const Request& request, const DeviceInfo& device) {
                                return !allows_tensor_cores(request) ||
                                       precision_of(request) == Precision::f16 ||
                                       device.compute_capability >= 80;
                              }};
  const auto rounding = [](const Variant& variant) {
    return variant.needs("a precision from tf32 down", allows_tensor_cores)
        .needs("at most 133,000 terms in int8", has_room_for_sums)
        .within(rounding_tolerance);
  };
  const auto through_cublas = [&](const Variant& variant) {
    return variant.needs(formats)
        .needs("a precision of 16 bits or more", is_unscaled)
        .needs(library_need<cuda::has_cublas>("cuBLAS"))
        .within(rounding_tolerance);
  };
  return {
      cpu(matmul_on_cpu, "OpenBLAS on all cores.").unstoppable(),
      lower_rung<launch_matmul_naive>(
          "naive", "Each thread makes one element, and a warp reads from 32 different rows."),
      lower_rung<launch_matmul_coalesced>(
          "coalesced", "A warp lies along a row, so its reads merge into one transaction."),
      lower_rung<launch_matmul_shared>(
          "shared", "A block loads tiles into shared memory, and uses each number 16 times."),
      lower_rung<launch_matmul_registers>(
          "registers",
          "Each thread keeps a tile of sums in registers, so each number read feeds eight.")
          .needs("real matrices", is_real_product),
      gpu<matmul_on_gpu<launch_matmul_tuned>>(
          "tuned", "Register tiles, with asynchronous copies that run ahead of the arithmetic.")
          .needs("real matrices", is_real_product),
      rounding(
          gpu<matmul_on_gpu<launch_matmul_tensor>>(
              "tensor",
              "Tensor cores multiply whole 16×8 blocks of rounded numbers in one instruction."))
          .needs(tensor_cores)
          .automatic_if(
              [](const Request&, const DeviceInfo& device) { return device.has_tensor_cores; }),
      rounding(
          gpu<matmul_on_gpu<launch_matmul_wgmma>>("wgmma",
                                                  "On Hopper, a copy engine feeds shared memory, "
                                                  "and tensor cores read straight from it."))
          .needs(hopper)
          .needs({"a build for compute capability 8.9 or later with CUDA 12.4, to round to fp8",
                  [=](const Request& request, const DeviceInfo& device) {
                    return precision_of(request) != Precision::fp8 ||
                           tensor_cores.is_met(request, device);
                  }})
          .automatic_if(has_many_large_tiles),
      gpu<matmul_on_gpu<launch_matmul_vector>>(
          "vector", "Reads the matrix once, in order, with long sums cut into slices.")
          .needs("a product with one row or one column", has_a_vector),
      through_cublas(gpu<matmul_on_gpu<multiply_with_cublas>>("cublas", "NVIDIA's library."))
          .automatic_if(is_worth_cublas),
      through_cublas(gpu<matmul_on_gpus>(
                         "sharded",
                         "Each GPU multiplies a band of rows with cuBLAS. NCCL broadcasts B, and "
                         "gathers the bands.")
                         .needs({"several GPUs in --device, or shards=N",
                                 [](const Request& request, const DeviceInfo& device) {
                                   return is_sharded(request, device.partners);
                                 }})),
  };
}

}  // namespace

Operation matmul_dense() {
  return {
      .name = "matmul",
      .title = "Matrix product",
      .summary = "Multiplies a matrix by the one in with=, as A·B.",
      .inputs = {matrix_input(kNumberTypes), matrix_input(kNumberTypes)},
      .parameters =
          {choice("precision", {"full", "f32", "tf32", "f16", "bf16", "fp8", "int8"})
               .help("How far dense factors may be rounded. Full keeps their type. The "
                     "others give f32, and those from tf32 on allow tensor cores. fp8 and int8 "
                     "scale each row of A and each column of B by its largest number."),
           shards_parameter()},
      .layout = product_layout,
      .flops = product_flops,
      .reference = multiply_exactly,
      .tolerance = kSumTolerance,
      .cases = product_cases,
      .workloads = product_workloads(),
      .variants = product_variants(),
  };
}

}  // namespace warplight::ops
