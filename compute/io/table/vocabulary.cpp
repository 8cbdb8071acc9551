#include "compute/io/table/vocabulary.hpp"

#include <algorithm>
#include <bitset>
#include <set>

#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/io/text/encoding.hpp"

namespace warplight::io {
namespace {

using Words = std::set<std::string, std::less<>>;

Words words_of(std::string_view list) {
  const std::vector<std::string> words = split(list, ' ');
  return {words.begin(), words.end()};
}

bool is_simple_unit(std::string_view symbol) {
  static const Words scaled = words_of(
      "m g s A K mol cd Hz N Pa J W C V F Ω Ω ohm Ohm S Wb T H lm lx Bq Gy Sv l L M eV Wh Ah bar t "
      "B b bit rad Da cal U bp VA");
  static const Words whole = words_of(
      "% ‰ ° °c °f degc degf deg degree celsius fahrenheit kelvin sec second msec millisecond min "
      "minute h hr hour d day wk week mo month y yr year metre meter kilometre kilometer gram "
      "kilogram litre liter volt amp ampere watt newton pascal hertz joule in inch inches ft feet "
      "yd mi mile lb oz gal mph kph kmh kt knot rpm psi atm torr mmhg db dbm ppm ppb ppt pct "
      "percent px pixel pcs count au a.u. å ha bpm iu psu ntu unit none text yyyy dd mm hh ss utc");
  const std::string lower = caseless(symbol);
  if (whole.contains(lower) || currency_sign_size(symbol) == symbol.size() ||
      is_currency_code(symbol) || scaled.contains(symbol) ||
      (lower.ends_with('s') && whole.contains(lower.substr(0, lower.size() - 1))))
    return true;
  const std::string_view prefixes[] = {"p", "n", "µ", "μ", "u", "m", "c",
                                       "d", "h", "k", "M", "G", "T"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return symbol.starts_with(prefix) && scaled.contains(symbol.substr(prefix.size()));
  });
}

struct SummaryWords {
  Words sums = words_of(
      "total totals sum sums summe gesamt gesamtsumme gesamtergebnis insgesamt totale totaal "
      "totalt somme suma soma summa razem celkem yhteensä toplam итого всего 合計 合计 总计 総計 "
      "합계 σ ∑ overall");
  Words subtotals = words_of("subtotal sub-total zwischensumme sous-total 小計 小计");
  Words means = words_of(
      "mean average avg mittelwert durchschnitt moyenne media média promedio gemiddelde среднее "
      "平均");
  Words others = words_of("min minimum max maximum count median sd std stdev stddev");
  std::bitset<1 << 16> starts;

  static std::size_t start_of(std::string_view text) {
    // Setting this bit makes a letter of ASCII a small one. Other scripts are all let through.
    if ((text[0] & 0x80) != 0) return 0;
    return (text[0] | 0x20) << 8 | ((text[1] | 0x20) & 0xff);
  }

  SummaryWords() {
    for (const Words* words : {&sums, &subtotals, &means, &others}) {
      for (const std::string& word : *words) starts.set(start_of(word));
    }
  }
};

}  // namespace

bool sounds_like_heading(std::string_view text) {
  static const Words headings = words_of(
      "id key code name label title type kind class category group date day time year month value "
      "count amount total price cost weight length distance from to source target src dst dest "
      "destination origin tail head node vertex edge u v start end parent child left right first "
      "second last sender receiver recipient follower followee user person friend employee manager "
      "customer client supplier author actor movie film item product gene protein sample subject "
      "object predicate relation page url link city country region state station airport address "
      "email phone word text description comment note status sex gender species colour color "
      "column col field var variable caller callee citing cited winner loser home away team player "
      "company package dependency von nach quelle ziel knoten datum origen destino nom nombre");
  return std::ranges::any_of(words_in_name(valid_utf8(text.substr(0, 200))), [](const auto& word) {
    return headings.contains(word) || (word.ends_with('s') && word.size() > 2 &&
                                       headings.contains(word.substr(0, word.size() - 1)));
  });
}

bool is_unit(std::string_view text) {
  if (text.empty() || text.size() > 40) return false;
  if ((text.front() == '[' && text.back() == ']') || (text.front() == '(' && text.back() == ')'))
    return true;
  std::string symbols = valid_utf8(text);
  for (const std::string_view sign : {"²", "³", "¹", "⁻", "·", " per "}) {
    for (std::size_t at = 0; (at = symbols.find(sign)) != std::string::npos;)
      symbols.replace(at, sign.size(), " ");
  }
  std::ranges::replace_if(
      symbols,
      [](char c) { return std::string_view("/*^-:_0123456789").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::string> parts = split(symbols, ' ');
  std::erase(parts, "");
  return !parts.empty() && std::ranges::all_of(parts, is_simple_unit);
}

std::optional<Summary> summary_named(std::string_view text) {
  static const SummaryWords summary_words;
  // Every row is asked, so most are turned away by two letters.
  if (text.size() < 2 || text.size() > 40) return std::nullopt;
  if (!summary_words.starts[SummaryWords::start_of(text)] && !text.ends_with("otal") &&
      !text.ends_with("otal:") && !text.ends_with("OTAL"))
    return std::nullopt;
  const std::string lower = caseless(valid_utf8(text));
  const std::string_view label = warplight::trimmed(lower, " :.");
  if (summary_words.sums.contains(label) || label == "grand total") return Summary::sum;
  if (summary_words.means.contains(label)) return Summary::mean;
  if (summary_words.others.contains(label)) return Summary::other;
  if (summary_words.subtotals.contains(label) || label.starts_with("total ") ||
      label.starts_with("subtotal ") || label.ends_with(" total") || label.ends_with(" subtotal"))
    return Summary::subtotal;
  return std::nullopt;
}

}  // namespace warplight::io
