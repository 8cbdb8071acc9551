#pragma once

// What stands between this machine and the GPU, worked out from plain facts, so that tests can
// supply those of any machine.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warplight::cuda {

/// What Linux says about the graphics hardware, without CUDA's help.
struct Machine {
  bool is_wsl = false;
  bool has_nvidia_card = false;
  std::string card_driver;  ///< The kernel's module that holds that card; empty if none does.
  bool is_hybrid = false;   ///< NVIDIA's driver is loaded, but another maker's GPU has the screen.
};

/// `root` is the folder that holds `proc` and `sys`.
Machine read_machine(const std::filesystem::path& root = "/");

struct Card {
  std::string name;
  int compute_capability = 0;
};

struct MachineFacts {
  enum class Start : std::uint8_t { started, no_card, mixed_driver, failed };

  Machine machine;
  int runtime_version = 0;  ///< 13000 for CUDA 13.0; 0 in a build without CUDA.
  int driver_version = 0;   ///< The newest CUDA that the driver supports; 0 if there is none.
  Start start = Start::started;
  std::string start_error;  ///< CUDA's own words.
  std::vector<std::string>
      architectures;  ///< Of this build, as CMake writes them: "75", "90-real".
  std::vector<Card> cards;
};

/// This machine's.
MachineFacts gather_facts();

/// "13.0" for 13000.
std::string version_text(int version);

struct Diagnosis {
  std::string topic;  ///< "build", "driver", "card", "hybrid", "wsl" or "library".
  std::string problem;
  std::string cure;
};

/// Why this card cannot be used, if it cannot.
std::optional<Diagnosis> diagnose_card(const Card& card, const MachineFacts& facts);

/// Where no GPU can be used, the first is the reason.
std::vector<Diagnosis> diagnose(const MachineFacts& facts);

/// That reason, for the messages of a machine that has no usable GPU.
std::string reason_for_no_gpu(const MachineFacts& facts);

/// NVIDIA's libraries that this build would use, but does not find. None is loaded for this.
std::vector<Diagnosis> missing_libraries();

}  // namespace warplight::cuda
