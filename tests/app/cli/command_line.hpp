#pragma once

#include <sstream>

#include <nlohmann/json.hpp>

#include "app/cli/cli.hpp"
#include "compute/io/io.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {

struct Answer {
  int status;
  std::string out;
  std::string messages;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs commands in a folder of their own.
class CommandLine : public ::testing::Test {
 public:
  CommandLine() { std::filesystem::current_path(folder.path()); }
  ~CommandLine() override { std::filesystem::current_path(home); }

 protected:
  static Answer call(const std::vector<std::string>& arguments) {
    std::ostringstream out;
    std::ostringstream messages;
    const int status =
        cli::run_command_line(arguments, {out, messages}, [](const cli::Options&) { return 99; });
    return {status, out.str(), messages.str()};
  }

  static Rows rows_in(const std::string& file) { return rows_of(io::read_file(file).value); }

  /// One row of 8-bit grey pixels.
  static void write_image(const std::string& file, const std::vector<double>& pixels) {
    io::write_file(file, filled(Shape::image(DType::u8, std::ssize(pixels), 1, 1),
                                [&](int x, int, int) { return pixels[x]; }));
  }

  std::filesystem::path home = std::filesystem::current_path();
  TemporaryFolder folder;
};

}  // namespace warplight::testing
