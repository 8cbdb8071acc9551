// The text of a talk's file. Nothing here touches a file.

#include "app/session/json_document.hpp"
#include "app/session/talk_file.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::session {
namespace {

constexpr int kTalkVersion = 1;
constexpr std::size_t kMostItems = 500;
constexpr int kMostMinutes = 24 * 60;
constexpr std::array<std::pair<const char*, std::string TalkItem::*>, 5> kItemKeys = {
    {{"show", &TalkItem::show},
     {"title", &TalkItem::title},
     {"caption", &TalkItem::caption},
     {"notes", &TalkItem::notes},
     {"input", &TalkItem::input}}};

/// A mistyped key would otherwise lose its notes without a word.
void require_known_keys(const Json& object, const std::vector<std::string>& known) {
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) == 0)
      throw Error("there is no key \"{}\"; there are {}", printable(key), list_text(known, "and"));
  }
}

TalkItem item_from(const Json& json) {
  TalkItem item;
  std::vector<std::string> keys;
  for (const auto& [key, text] : kItemKeys)
    item.*text = member(json, keys.emplace_back(key).c_str(), "");
  require_known_keys(json, keys);
  if (item.show.empty() && item.title.empty())
    throw Error("it needs something to \"show\", or a \"title\"");
  return item;
}

void require_few_items(std::size_t count) {
  if (count > kMostItems) throw Error("it has {} slides, and the limit is {}", count, kMostItems);
}

}  // namespace

TalkFile talk_from_json(std::string_view text) {
  const Json json = parse_document(text, "talk");
  if (!json.is_object() || !json.contains("warplight_talk"))
    throw Error("it is not a talk: it has no \"warplight_talk\" version");
  if (member(json, "warplight_talk", 0) != kTalkVersion)
    throw Error("it is in format {}, and this Warplight reads {}; update to open it",
                json["warplight_talk"].dump(), kTalkVersion);
  require_known_keys(json, {"warplight_talk", "title", "speaker", "minutes", "slides"});
  const Json minutes = member(json, "minutes", 0);
  if (minutes < 0 || minutes > kMostMinutes)
    throw Error("\"minutes\" must be from 0 to {}", kMostMinutes);
  TalkFile talk{member(json, "title", ""), member(json, "speaker", ""), minutes};
  const Json slides = member(json, "slides", Json::array());
  require_few_items(slides.size());
  for (const Json& slide : slides) {
    try {
      talk.items.push_back(item_from(slide));
    } catch (const Error& error) {
      throw Error("slide {}: {}", talk.items.size() + 1, error.what());
    }
  }
  return talk;
}

std::string talk_to_json(const TalkFile& talk) {
  nlohmann::ordered_json json = {{"warplight_talk", kTalkVersion},
                                 {"title", text_to_json(talk.title)},
                                 {"speaker", text_to_json(talk.speaker)},
                                 {"minutes", talk.minutes},
                                 {"slides", Json::array()}};
  for (const TalkItem& item : talk.items) {
    auto& slide = json["slides"].emplace_back(Json::object());
    for (const auto& [key, text] : kItemKeys) {
      if (!(item.*text).empty()) slide[key] = text_to_json(item.*text);
    }
  }
  std::string text = json.dump(2) + '\n';
  talk_from_json(text);  // Nothing is written that could not be read.
  return text;
}

}  // namespace warplight::session
