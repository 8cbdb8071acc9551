#include <set>

#include "app/instruments/page.hpp"
#include "app/instruments/profile.hpp"
#include "app/presenter/unattended.hpp"
#include "app/session/code.hpp"
#include "app/session/variant_source.hpp"
#include "assets/assets.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::presenter {
namespace {

using Entries = std::vector<std::pair<std::string, Entry>>;

/// No wider than the page needs, so that a whole talk can still go by mail.
std::vector<std::byte> jpeg_of(const Value& screen) {
  const Step shrink =
      parse_spec(fmt::format("resize:width={}", std::min(screen.shape().width(), 1280)));
  return io::write_bytes(".jpg",
                         engine::execute(ops::catalog(), shrink, {&screen, 1}, {}).results.front())
      .bytes;
}

instruments::Table timings_of(const Entries& entries) {
  instruments::Table table{{"What", "Step", "Variant", "Median", "Minimum", "Runs"}, "<<<>>>"};
  for (const auto& [label, entry] : entries) {
    Step step = entry.step;
    step.variant = "auto";
    step.settings.erase(session::code_key_of(step));
    table.rows.push_back({label, to_spec(step), entry.report.variant,
                          duration_text(entry.ms.median), duration_text(entry.ms.least),
                          std::to_string(entry.ms.count)});
  }
  return table;
}

/// The files of the kernels that ran, or without a GPU the first of each operation's, and the
/// headers that hold their arithmetic.
void add_sources(instruments::Page& page, const Entries& entries) {
  std::set<std::string> paths;
  for (const auto& [label, entry] : entries) {
    if (session::holds_code(entry.step)) {
      page.listing(label, session::code_of(entry.step));
      continue;
    }
    const std::vector<session::SourcePlace> places =
        session::sources_of(*entry.operation, entry.report.kernels);
    for (const session::SourcePlace& place : places) {
      if (&place != places.data() && place.title == place.path) break;
      const std::string header = std::filesystem::path(place.path).replace_filename("kernels.hpp");
      paths.emplace(place.path);
      if (!assets::names_starting(header).empty()) paths.insert(header);
    }
  }
  for (const std::string& path : paths) page.listing(path, assets::text_of(path));
}

}  // namespace

void export_handout(const Theatre& theatre, const std::string& path, std::ostream& messages) {
  constexpr double kSecondsEach = 1.5;
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (!std::filesystem::is_directory(folder))
    throw Error("{}: there is no folder {}", path, folder.string());
  const DeviceInfo* gpu = theatre.show.threads().gpu();
  const std::string label =
      fmt::format("Measured on {}, {}.",
                  gpu != nullptr ? gpu->name + " and " + instruments::title_of(nullptr)
                                 : instruments::title_of(nullptr) + ", with no GPU",
                  instruments::date_now());
  instruments::Page page(std::filesystem::path(path).stem());
  for (int position = 0; position < std::ssize(theatre.show.talk()); ++position) {
    theatre.settle_on(position, kSecondsEach);
    const Slide& slide = theatre.show.slide();
    const Entries entries = theatre.show.live()->entries();
    page.heading(fmt::format("{}. {}", position + 1, slide.title));
    page.paragraph(slide.notice);
    page.jpeg(jpeg_of(theatre.capture()), slide.title);
    page.paragraph(label, true);
    page.table(timings_of(entries));
    add_sources(page, entries);
    messages << fmt::format("{} of {}: {}", position + 1, theatre.show.talk().size(),
                            printable(slide.name))
             << std::endl;
  }
  io::replace_file(path, page.html());
}

}  // namespace warplight::presenter
