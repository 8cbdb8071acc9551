#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/setup.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/engine/measure/statistics.hpp"

namespace warplight::cli {

int info(const Options& options, const Streams& streams) {
  if (options.operands.size() != 1) throw UsageError("info takes one file");
  const std::string& path = options.operands.front();
  ProgressLine progress(streams);
  io::Loaded loaded = session::read_source(with_reading_options(options, {path}));
  const Value& value = loaded.value;
  const bool is_video = is_clip(value.shape(), value.facts());
  const std::vector<ChannelStatistics> channels =
      engine::statistics_of(is_video ? value.part(plane_of(value.shape(), 0, 0)) : value, nullptr,
                            progress.monitor("reading"));
  progress.clear();
  if (is_video)
    loaded.notes.emplace_back("the statistics are of the first frame; run gives those of all");
  print_notes(streams, loaded.notes);
  if (!options.json) {
    streams.out << fmt::format("{}: {}, ", printable(path), loaded.format);
    print_value(streams.out, loaded.value, channels);
    return 0;
  }
  Json json = to_json(loaded.value, channels);
  json.update({{"format", loaded.format}, {"pages", loaded.pages}});
  if (!loaded.variables.empty()) json["variables"] = loaded.variables;
  print_json(streams, json);
  return 0;
}

}  // namespace warplight::cli
