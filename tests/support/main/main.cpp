#include <gtest/gtest.h>

#include "compute/user/child/serve.hpp"

int main(int count, char** arguments) {
  warplight::user::serve_if_child(count, arguments);
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
