#pragma once

#include <nlohmann/json.hpp>

#include "app/cli/cli.hpp"
#include "compute/core/device.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/value/statistics.hpp"

namespace warplight::cli {

using Json = nlohmann::ordered_json;

void print_json(const Streams& streams, const Json& document);
void print_notes(const Streams& streams, std::span<const std::string> notes,
                 std::string_view about = {});

/// As duration_text, but in µs where that would have too few digits.
std::string fine_duration_text(double milliseconds);

/// Text in aligned columns. `alignment` has a `<` or a `>` for each.
class TextTable {
 public:
  explicit TextTable(std::string alignment) : alignment_(std::move(alignment)) {}
  void add(std::vector<std::string> row);
  void print(std::ostream& out) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// The shape of a value, with the statistics of its channels.
Json to_json(const Value& value, std::span<const ChannelStatistics> channels);
void print_value(std::ostream& out, const Value& value,
                 std::span<const ChannelStatistics> channels);

Json to_json(const Timing& timing);
Json to_json(const StepReport& step);

}  // namespace warplight::cli
