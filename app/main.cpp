#include <iostream>

#include "app/cli/cli.hpp"

int main(int count, char** arguments) {
  using namespace warplight;
  return cli::run_command_line(std::vector<std::string>(arguments + 1, arguments + count),
                               {std::cout, std::cerr}, [](const cli::Options&) { return 2; });
}
