#include "compute/cuda/machine/diagnosis.hpp"

#include <cstdlib>

#include <fmt/core.h>

namespace warplight::cuda {
namespace {

constexpr int kOldestCapability = 75;
constexpr const char* kBuildHere = "build it on this machine, in a new build folder";

/// The oldest release of NVIDIA's driver that runs a build.
std::string driver_needed(const MachineFacts& facts) {
  const int major = facts.runtime_version / 1000;
  if (major > 13) return fmt::format("for CUDA {}", major);
  return major == 13 ? "580 or later" : "525 or later";
}

std::string driver_cure(const MachineFacts& facts) {
  if (facts.machine.is_wsl) {
    return fmt::format("install NVIDIA's driver {} in Windows, and none inside WSL2",
                       driver_needed(facts));
  }
  return fmt::format("install NVIDIA's driver {} and restart the machine", driver_needed(facts));
}

std::optional<Diagnosis> diagnose_driver(const MachineFacts& facts) {
  const Machine& machine = facts.machine;
  const auto fault = [](std::string problem, std::string cure) {
    return Diagnosis{"driver", std::move(problem), std::move(cure)};
  };
  if (facts.start == MachineFacts::Start::started && !facts.cards.empty()) return std::nullopt;
  if (machine.card_driver == "nouveau")
    return fault("the card is held by the nouveau driver, which has no CUDA", driver_cure(facts));
  if (facts.driver_version == 0) {
    const bool has_card = machine.has_nvidia_card || machine.is_wsl;
    return fault("no NVIDIA driver is installed",
                 (has_card ? "" : "if this machine has an NVIDIA card, ") + driver_cure(facts));
  }
  if (facts.driver_version / 1000 < facts.runtime_version / 1000) {
    const bool could_rebuild = facts.driver_version / 1000 >= 12;
    return fault(
        fmt::format("the NVIDIA driver is too old: it supports CUDA {}, and this build "
                    "needs {}",
                    version_text(facts.driver_version), facts.runtime_version / 1000),
        driver_cure(facts) + (could_rebuild ? ", or build with the CUDA " +
                                                  version_text(facts.driver_version) + " toolkit"
                                            : ""));
  }
  if (facts.start == MachineFacts::Start::mixed_driver) {
    return fault("the NVIDIA driver's library and its kernel module are of different releases",
                 "restart the machine, as is needed after an update of the driver");
  }
  if (machine.has_nvidia_card && machine.card_driver.empty()) {
    return fault("the NVIDIA driver's kernel module is not loaded",
                 "run \"sudo modprobe nvidia\"; with Secure Boot, the module must be signed");
  }
  if (facts.start == MachineFacts::Start::failed) {
    return fault("CUDA cannot start: " + facts.start_error,
                 "see whether nvidia-smi works, and restart the machine");
  }
  return fault("the NVIDIA driver finds no card", "check nvidia-smi and CUDA_VISIBLE_DEVICES");
}

struct Code {
  bool is_native = false;
  bool is_ptx = false;
};

/// Machine code runs on later cards of the same major version, and PTX on every later card.
Code code_for(int capability, const std::vector<std::string>& architectures) {
  Code code;
  for (const std::string& architecture : architectures) {
    const int built = std::atoi(architecture.c_str());
    if (built == 0) return {true, true};  // "native" or "all": CUDA will tell.
    if (built > capability) continue;
    code.is_ptx |= !architecture.ends_with("-real");
    code.is_native |= !architecture.ends_with("-virtual") && built / 10 == capability / 10;
  }
  return code;
}

}  // namespace

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::optional<Diagnosis> diagnose_card(const Card& card, const MachineFacts& facts) {
  const std::string has =
      fmt::format("{} has compute capability {:.1f}", card.name, card.compute_capability / 10.0);
  if (card.compute_capability < kOldestCapability) {
    return Diagnosis{"card", has + ", and 7.5 or later is needed",
                     "use a GeForce GTX 16 or RTX card, a T4, or anything newer"};
  }
  const Code code = code_for(card.compute_capability, facts.architectures);
  if (code.is_native) return std::nullopt;
  if (!code.is_ptx)
    return Diagnosis{"card", has + ", for which this build has no code", kBuildHere};
  if (facts.driver_version >= facts.runtime_version) return std::nullopt;
  return Diagnosis{"driver",
                   fmt::format("the NVIDIA driver, for CUDA {}, is too old to compile this CUDA {} "
                               "build for {}",
                               version_text(facts.driver_version),
                               version_text(facts.runtime_version), card.name),
                   fmt::format("update the driver, or {}", kBuildHere)};
}

std::vector<Diagnosis> diagnose(const MachineFacts& facts) {
  if (facts.runtime_version == 0) {
    return {{"build", "this build has no CUDA support",
             "install the CUDA 12 or 13 toolkit and build again"}};
  }
  std::vector<Diagnosis> found;
  if (auto diagnosis = diagnose_driver(facts)) found.push_back(*std::move(diagnosis));
  for (const Card& card : facts.cards) {
    if (auto diagnosis = diagnose_card(card, facts)) found.push_back(*std::move(diagnosis));
  }
  if (facts.machine.is_wsl) {
    found.push_back({"wsl", "WSL2 has no CUDA-OpenGL interop",
                     "nothing is needed: the window copies its picture through host memory, and "
                     "only Linux on the machine itself avoids that"});
  }
  if (facts.machine.is_hybrid) {
    found.push_back({"hybrid", "another GPU drives the screen, and interop needs NVIDIA's OpenGL",
                     "Warplight asks for it at the start; if the status bar still says that "
                     "pictures are copied, set __NV_PRIME_RENDER_OFFLOAD=1 and "
                     "__GLX_VENDOR_LIBRARY_NAME=nvidia, and under Wayland QT_QPA_PLATFORM=xcb"});
  }
  return found;
}

std::string reason_for_no_gpu(const MachineFacts& facts) {
  const Diagnosis first = diagnose(facts).at(0);
  // Most machines without the driver have no card either, and need no advice on every run.
  const bool is_ordinary = facts.runtime_version > 0 && facts.driver_version == 0 &&
                           !facts.machine.has_nvidia_card && !facts.machine.is_wsl;
  return is_ordinary ? first.problem : first.problem + "; " + first.cure;
}

}  // namespace warplight::cuda
