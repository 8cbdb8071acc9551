#include <gmock/gmock.h>

#include "compute/core/cells/amounts.hpp"
#include "compute/core/cells/times.hpp"
#include "compute/core/text/unicode.hpp"

namespace warplight {
namespace {

TEST(Amounts, AreReadAsPeopleWriteThem) {
  const std::pair<const char*, double> cases[] = {{"$7.50", 7.5},
                                                  {"-$1,200", -1200},
                                                  {"$-3", -3},
                                                  {"($1,234.50)", -1234.5},
                                                  {"$ (5.00)", -5},
                                                  {"(12)", -12},
                                                  {"12.50-", -12.5},
                                                  {"−3", -3},
                                                  {"7.5 €", 7.5},
                                                  {"USD 12", 12},
                                                  {"12 CHF", 12},
                                                  {"R$ 4", 4},
                                                  {"12.5%", 12.5},
                                                  {"(4 %)", -4},
                                                  {"７．５０", 7.5},
                                                  {"￥１，２００", 1200},
                                                  {"٤٢", 42},
                                                  {"1,23,456", 123456},
                                                  {"1'234'567", 1234567},
                                                  {"1\u202f234", 1234},
                                                  {"−1.5e−3", -1.5e-3},
                                                  {"$.50", 0.5}};
  for (const auto& [text, number] : cases)
    EXPECT_EQ(amount_in(text).value_or(Amount{NAN}).number, number) << text;
  EXPECT_EQ(amount_in("1.234,5 €", ',').value_or(Amount{}).number, 1234.5);
  for (const char* text : {"", "$", "-", "PEN12", "12 ABC", "5 kg", "1,23", "1-2", "65-", "--5",
                           "(5", "2²", "$5€", "1.2.3", "<5", "0,123", "1e"})
    EXPECT_FALSE(amount_in(text)) << text;
}

TEST(Amounts, KnowTheirExactValues) {
  const auto amount = [](const char* text) { return amount_in(text).value_or(Amount{NAN}); };
  EXPECT_EQ(amount("9007199254740993").rest(), 1);
  EXPECT_EQ(amount("9007199254740993.0").rest(), 1);
  EXPECT_EQ(amount("9223372036854775807").rest(), -1);
  EXPECT_EQ(amount("-9223372036854775808").whole(), INT64_MIN);
  EXPECT_FALSE(amount("9223372036854775808").whole());
  EXPECT_EQ(amount("1.100").final_zeros(), 2);
  EXPECT_EQ(amount("10.0").final_zeros(), 0);
  EXPECT_EQ(amount("100").final_zeros(), 0);
}

std::string iso(const char* text, DayOrder order = DayOrder::unknown) {
  const std::optional<Time> time = time_in(text, order);
  return !time ? "none" : time->is_doubtful ? "doubtful" : time_text(time->seconds(), time->form);
}

TEST(Times, DatesAreReadInManySpellings) {
  for (const char* text : {"2024-03-14",          "2024/3/14",
                           "2024.03.14",          "14/03/2024",
                           "3/14/2024",           "3/14/24",
                           "14.3.2024",           "14-03-24",
                           "14 Mar 2024",         "14-MAR-24",
                           "14MAR2024",           "March 14th, 2024",
                           "Mar. 14, 2024",       "Thursday, 14 March 2024",
                           "14. März 2024",       "14 mars 2024",
                           "14 de marzo de 2024", "14 марта 2024",
                           "2024年3月14日",       "２０２４－０３－１４",
                           "2024-03-14 00:00:00"})
    EXPECT_EQ(iso(text), "2024-03-14") << text;
  EXPECT_EQ(time_in("2024-03-14").value_or(Time{}).whole_seconds, 1'710'374'400);
  EXPECT_EQ(iso("1969-12-31 23:59:59.5"), "1969-12-31 23:59:59.5");
  EXPECT_EQ(iso("Sept 2024"), "2024-09-01");
  for (const char* text : {"2023-02-29", "2024-13-01", "1.2.10", "10.0.0.1", "555-12-1234", "2024",
                           "1234-01", "March", "May 5", "1 2 2024", "1:2", "a 2024", "12:60"})
    EXPECT_EQ(iso(text), "none") << text;
}

TEST(Times, TheOrderOfDayAndMonthIsNeverGuessed) {
  EXPECT_EQ(iso("02/03/2024"), "doubtful");
  EXPECT_EQ(iso("02/03/2024", DayOrder::day_first), "2024-03-02");
  EXPECT_EQ(iso("02/03/2024", DayOrder::month_first), "2024-02-03");
  EXPECT_EQ(iso("13/01/2024", DayOrder::month_first), "none");
  EXPECT_EQ(iso("03/03/2024"), "2024-03-03");
  EXPECT_EQ(iso("02.03.2024"), "2024-03-02");
}

TEST(Times, ClocksAndZones) {
  for (const char* text :
       {"2024-03-14T21:05:00Z", "2024-03-14 22:05+01:00", "2024-03-15T02:35+0530",
        "Thu, 14 Mar 2024 21:05:00 GMT", "3/14/2024 4:05 PM EST", "14/Mar/2024:14:05:00 -0700",
        "Thu Mar 14 21:05:00 UTC 2024"})
    EXPECT_EQ(iso(text), "2024-03-14T21:05:00Z") << text;
  EXPECT_EQ(iso("9:05"), "09:05:00");
  EXPECT_EQ(iso("12:30 am"), "00:30:00");
  EXPECT_EQ(iso("12:30 PM"), "12:30:00");
  EXPECT_EQ(iso("36:00:01.25"), "36:00:01.25");
}

TEST(Unicode, WordsThatLookAlikeAreOneKey) {
  EXPECT_EQ(key_form("Zoe\u0308"), "Zo\u00eb");
  EXPECT_EQ(key_form("Ａ１\u00a0"), "A1");
  EXPECT_NE(key_form("x²"), "x2");
  EXPECT_EQ(caseless("GRÖSSE"), caseless("Größe"));
  EXPECT_THAT(words_in_name("FromNode_id2"), ::testing::ElementsAre("from", "node", "id"));
}

}  // namespace
}  // namespace warplight
