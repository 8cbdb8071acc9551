#include "render/plot/ticks.hpp"

#include "tests/support/matchers.hpp"
#include "tests/support/tables.hpp"

namespace warplight::render {
namespace {

Plot plot_of(const std::string& csv) {
  return *prepare_table_picture(testing::table_from(csv), {}, nullptr)->plot;
}

std::vector<std::string> labels_of(const Plot::Axis& axis, int most) {
  std::vector<std::string> labels;
  for (const Tick& tick : ticks_of(axis, axis.range, most)) labels.push_back(tick.label);
  return labels;
}

TEST(Ticks, TimesGoAcrossAndFallOnTheCalendar) {
  const auto across = [](const std::string& first, const std::string& last) {
    return labels_of(plot_of("v,at\n1," + first + "\n2," + last + "\n").x, 4);
  };
  EXPECT_THAT(across("1965-06-01", "1984-01-01"), ElementsAre("1970", "1975", "1980"));
  EXPECT_THAT(across("15 Jan 2024", "20 Apr 2024"), ElementsAre("2024-02", "2024-03", "2024-04"));
  EXPECT_THAT(across("2024-02-28 13:00", "2024-02-29 12:30"),
              ElementsAre("18:00", "2024-02-29", "06:00", "12:00"));
  EXPECT_THAT(across("9:00:10", "9:00:45"),
              ElementsAre("09:00:10", "09:00:20", "09:00:30", "09:00:40"));
  const Plot::Axis hours = plot_of("at,v\n2024-03-01T09:00Z,1\n2024-03-01T12:00Z,2\n").x;
  EXPECT_EQ(title_of(hours, hours.range), "at, 2024-03-01, UTC");
}

TEST(Ticks, LongIdsCountFromTheLeastAndStayApart) {
  const Plot plot = plot_of("id,v\n9007199254740992,1\n9007199254740993,2\n");
  EXPECT_EQ(plot.x.name, "id - 9007199254740992");
  EXPECT_THAT(labels_of(plot.x, 4), ElementsAre("0", "1"));
}

}  // namespace
}  // namespace warplight::render
