#include "compute/core/memory/host_memory.hpp"

#include "compute/core/memory/memory.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

TEST(HostMemory, IsTheLeastThatTheMachineAndItsControlGroupsAllow) {
  const TemporaryFolder root;
  std::filesystem::create_directories(root / "proc/self");
  std::filesystem::create_directories(root / "sys/fs/cgroup/jobs/mine");
  root.write("proc/meminfo", "MemTotal:  8000 kB\nMemAvailable:  3000 kB\nSwapFree: 1000 kB\n");
  root.write("proc/self/cgroup", "0::/jobs/mine\n");
  root.write("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  EXPECT_THAT(read_host_memory(root.path()), FieldsAre(8000 * 1024, 4000 * 1024));
  root.write("sys/fs/cgroup/jobs/memory.max", "2000000\n");
  root.write("sys/fs/cgroup/jobs/memory.stat", "anon 500000\nfile 900000\n");
  EXPECT_THAT(read_host_memory(root.path()), FieldsAre(2'000'000, 1'500'000));
}

TEST(HostMemory, RefusesMoreThanIsAvailable) {
  EXPECT_THROW(allocate_host(read_host_memory().available + (std::size_t{8} << 30)),
               OutOfHostMemory);
}

TEST(HostMemory, KeepsToItsBudget) {
  const std::size_t usual = host_memory_budget();
  set_host_memory_budget(100'000'000);
  Memory first = allocate_host(60'000'000);
  EXPECT_THROW(allocate_host(45'000'000), OutOfHostMemory);
  first.reset();
  EXPECT_EQ(allocate_host(90'000'000)->size, 90'000'000);
  set_host_memory_budget(usual);
}

}  // namespace
}  // namespace warplight::testing
