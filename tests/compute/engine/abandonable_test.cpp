#include "compute/engine/execute/abandonable.hpp"

#include <semaphore>
#include <thread>

#include "compute/core/error.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

TEST(AbandonableCall, AStopDoesNotWaitForALibrary) {
  std::binary_semaphore entered(0);
  std::binary_semaphore may_return(0);
  std::atomic<int> reports = 0;
  const auto in_a_library = [&](Call& call) {
    entered.release();
    may_return.acquire();
    call.out().set(0, 0, 0, 2 * call.in().at(0, 0));
    call.progress(1);
  };
  Catalog catalog;
  catalog.add("test", {{.name = "slow",
                        .inputs = {matrix_input()},
                        .variants = {Variant{.name = "cpu", .run = in_a_library}.unstoppable()}}});
  const auto run = [&](const std::stop_source& stop) {
    return engine::Executor(catalog, nullptr, {})
        .run({matrix_of({{4}}), steps_of({"slow"})},
             {stop.get_token(), [&](double) { ++reports; }});
  };

  std::stop_source stop;
  const std::jthread user([&] {
    entered.acquire();
    stop.request_stop();
  });
  EXPECT_THROW(run(stop), Cancelled);
  EXPECT_TRUE(engine::has_abandoned_calls());
  may_return.release();
  while (engine::has_abandoned_calls()) std::this_thread::yield();
  EXPECT_EQ(reports, 0) << "its caller has gone";

  may_return.release();
  EXPECT_EQ(rows_of(run({}).result), (Rows{{8}}));
  EXPECT_EQ(reports, 1);
}

}  // namespace
}  // namespace warplight::testing
