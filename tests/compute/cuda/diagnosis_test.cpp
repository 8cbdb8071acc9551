#include "compute/cuda/machine/diagnosis.hpp"

#include "compute/cuda/libraries/library.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

using cuda::MachineFacts;

class Diagnosis : public ::testing::Test {
 protected:
  auto says(const char* topic, const char* problem, const char* cure) const {
    return ::testing::FieldsAre(topic, HasSubstr(problem), HasSubstr(cure));
  }

  void fail_to_start(int driver_version, MachineFacts::Start start = MachineFacts::Start::failed) {
    facts.driver_version = driver_version;
    facts.start = start;
    facts.cards.clear();
  }

  MachineFacts facts{.machine = {.has_nvidia_card = true, .card_driver = "nvidia"},
                     .runtime_version = 13000,
                     .driver_version = 13000,
                     .architectures = {"75-real", "86-real", "90-virtual"},
                     .cards = {{"RTX 4060", 89}}};
};

TEST_F(Diagnosis, FindsNothingOnAHealthyMachine) { EXPECT_THAT(diagnose(facts), IsEmpty()); }

TEST_F(Diagnosis, NamesTheDriverThatAnOldOneMustBecome) {
  fail_to_start(12020);
  EXPECT_THAT(diagnose(facts), ElementsAre(says("driver", "supports CUDA 12.2", "580 or later")));
  EXPECT_THAT(reason_for_no_gpu(facts), HasSubstr("or build with the CUDA 12.2 toolkit"));
  facts.runtime_version = 12040;
  fail_to_start(11040);
  EXPECT_THAT(reason_for_no_gpu(facts),
              AllOf(HasSubstr("525 or later"), Not(HasSubstr("toolkit"))));
}

TEST_F(Diagnosis, TellsTheWaysOfHavingNoDriverApart) {
  fail_to_start(13000, MachineFacts::Start::mixed_driver);
  EXPECT_THAT(diagnose(facts), ElementsAre(says("driver", "different releases", "restart")));
  fail_to_start(13000, MachineFacts::Start::no_card);
  EXPECT_THAT(diagnose(facts), ElementsAre(says("driver", "no card", "CUDA_VISIBLE_DEVICES")));
  facts.machine.card_driver = "";
  EXPECT_THAT(diagnose(facts), ElementsAre(says("driver", "not loaded", "Secure Boot")));
  fail_to_start(0);
  EXPECT_THAT(reason_for_no_gpu(facts), HasSubstr("no NVIDIA driver is installed; install"));
  facts.machine.card_driver = "nouveau";
  EXPECT_THAT(diagnose(facts), ElementsAre(says("driver", "nouveau", "580")));
  facts.machine = {};
  EXPECT_EQ(reason_for_no_gpu(facts), "no NVIDIA driver is installed");
}

TEST_F(Diagnosis, KnowsWhichCardsABuildRunsOn) {
  facts.cards = {{"GTX 1080", 61}, {"A100", 80}, {"RTX 5090", 120}};
  EXPECT_THAT(diagnose(facts),
              ElementsAre(says("card", "GTX 1080 has compute capability 6.1", "RTX"),
                          says("card", "8.0, for which this build has no code", "build it")));
  facts.architectures = {"75"};
  EXPECT_FALSE(diagnose_card(facts.cards[1], facts));
  facts.runtime_version = 13010;
  EXPECT_THAT(diagnose_card(facts.cards[1], facts),
              ::testing::Optional(says("driver", "too old to compile", "update")));
  EXPECT_FALSE(diagnose_card({"T4", 75}, facts));
}

TEST_F(Diagnosis, ExplainsAHybridLaptop) {
  facts.machine.is_hybrid = true;
  EXPECT_THAT(diagnose(facts),
              ElementsAre(says("hybrid", "interop", "__NV_PRIME_RENDER_OFFLOAD=1")));
}

TEST_F(Diagnosis, SendsWslToWindowsForItsDriver) {
  facts.machine = {.is_wsl = true};
  EXPECT_THAT(diagnose(facts), ElementsAre(says("wsl", "no CUDA-OpenGL interop", "copies")));
  fail_to_start(0);
  EXPECT_THAT(reason_for_no_gpu(facts), HasSubstr("in Windows, and none inside WSL2"));
}

TEST(Machine, IsReadFromProcAndSys) {
  const TemporaryFolder root;
  const auto put = [&](const std::filesystem::path& file, const char* text) {
    std::filesystem::create_directories((root / file).parent_path());
    root.write(file, text);
    return cuda::read_machine(root.path());
  };
  EXPECT_FALSE(put("proc/sys/kernel/osrelease", "6.1.0-18-amd64\n").is_wsl);
  EXPECT_TRUE(put("proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n").is_wsl);

  const std::filesystem::path card = "sys/bus/pci/devices/0000:01:00.0";
  put(card / "vendor", "0x10de\n");
  EXPECT_FALSE(put(card / "class", "0x040300\n").has_nvidia_card);
  std::filesystem::create_symlink("../../drivers/nouveau", root / card / "driver");
  EXPECT_EQ(put(card / "class", "0x030200\n").card_driver, "nouveau");

  put("sys/class/drm/card0/device/vendor", "0x8086\n");
  EXPECT_FALSE(put("sys/class/drm/card0/device/boot_vga", "1\n").is_hybrid);
  EXPECT_TRUE(put("proc/driver/nvidia/version", "580\n").is_hybrid);
  EXPECT_FALSE(put("sys/class/drm/card0/device/boot_vga", "0\n").is_hybrid);
}

TEST(Library, IsFoundOrNamedAsMissing) {
  EXPECT_TRUE(cuda::Library::is_on_disk("m", 6));
  EXPECT_FALSE(cuda::Library::is_on_disk("cublas", 1));
  EXPECT_THAT(error_from([] { cuda::Library("cuBLAS", "cublas", 1); }),
              HasSubstr("cuBLAS is not installed: libcublas.so.1"));
}

}  // namespace
}  // namespace warplight::testing
