#include "compute/cuda/machine/devices.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/session/device_choice.hpp"
#include "compute/core/error.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/diagnosis.hpp"

namespace warplight::cli {
namespace {

std::string capability_text(const DeviceInfo& gpu) {
  return fmt::format("{}.{}", gpu.compute_capability / 10, gpu.compute_capability % 10);
}

std::vector<cuda::Diagnosis> diagnoses_of_this_machine() {
  std::vector<cuda::Diagnosis> all = cuda::diagnose(cuda::gather_facts());
  std::ranges::move(cuda::missing_libraries(), std::back_inserter(all));
  return all;
}

void print_diagnoses(std::ostream& out, std::span<const cuda::Diagnosis> all) {
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i == 0 || all[i - 1].cure != all[i].cure) out << '\n';
    out << "Problem: " << all[i].problem << ".\n";
    if (i + 1 == all.size() || all[i + 1].cure != all[i].cure)
      out << "Cure:    " << all[i].cure << ".\n";
  }
}

Json inventory_json(const cuda::Inventory& inventory) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  Json json = {{"cpu", {{"name", session::processor_name()}, {"threads", thread_count()}}},
               {"gpus", Json::array()},
               {"problem", text_or_null(inventory.problem)},
               {"cuda_driver", text_or_null(inventory.driver_version)},
               {"cuda_runtime", text_or_null(inventory.runtime_version)},
               {"diagnoses", Json::array()}};
  for (const auto& [topic, problem, cure] : diagnoses_of_this_machine())
    json["diagnoses"].push_back({{"topic", topic}, {"problem", problem}, {"cure", cure}});
  for (const DeviceInfo& gpu : inventory.gpus) {
    json["gpus"].push_back({{"index", gpu.ordinal},
                            {"name", gpu.name},
                            {"compute_capability", capability_text(gpu)},
                            {"multiprocessors", gpu.multiprocessors},
                            {"memory_bytes", gpu.memory_bytes},
                            {"l2_bytes", gpu.l2_bytes},
                            {"peak_gb_per_s", gpu.peak_gigabytes_per_second},
                            {"peak_f32_gflop_per_s", gpu.peak_f32_gigaflops},
                            {"peak_f64_gflop_per_s", gpu.peak_f64_gigaflops}});
  }
  return json;
}

}  // namespace

int list_devices(const Options& options, const Streams& streams) {
  const cuda::Inventory& inventory = cuda::inventory();
  if (options.json) {
    print_json(streams, inventory_json(inventory));
    return 0;
  }
  TextTable table("<<");
  table.add({"cpu", fmt::format("{}, {} threads", session::processor_name(), thread_count())});
  for (const DeviceInfo& gpu : inventory.gpus) {
    table.add({fmt::format("gpu:{}", gpu.ordinal),
               fmt::format("{}, compute capability {}, {} multiprocessors, {}", gpu.name,
                           capability_text(gpu), gpu.multiprocessors,
                           bytes_text(static_cast<double>(gpu.memory_bytes)))});
    table.add({"", fmt::format("nominal peaks: {:.0f} GB/s, {:.0f} GFLOP/s in f32, {:.0f} in f64",
                               gpu.peak_gigabytes_per_second, gpu.peak_f32_gigaflops,
                               gpu.peak_f64_gigaflops)});
  }
  if (inventory.gpus.empty()) {
    table.add({"no GPU", "so everything runs on the CPU"});
  } else {
    table.add({"CUDA", fmt::format("driver {}, runtime {}", inventory.driver_version,
                                   inventory.runtime_version)});
  }
  table.print(streams.out);
  print_diagnoses(streams.out, diagnoses_of_this_machine());
  return 0;
}

}  // namespace warplight::cli
