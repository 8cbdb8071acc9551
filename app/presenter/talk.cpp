#include "app/presenter/talk.hpp"

#include "app/presenter/scenes/scenes.hpp"
#include "app/session/session_file.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::presenter {
namespace {

Talk slides_named(const std::string& operand, const Talk& all) {
  const std::size_t colon = std::min(operand.find(':'), operand.size());
  const std::string name = operand.substr(0, colon);
  Talk slides;
  std::vector<std::string> known;
  for (const Slide& slide : all) {
    if (slide.name == name || scene_of(slide) == name) slides.push_back(slide);
    known.insert(known.end(), {scene_of(slide), slide.name});
  }
  if (slides.empty()) {
    const std::string suggestion = suggestion_text(name, known);
    throw UsageError("there is no scene or session \"{}\"{}", name,
                     suggestion.empty() ? "; --list names the scenes" : suggestion);
  }
  for (const auto& [key, value] : parse_spec("scene" + operand.substr(colon)).settings) {
    std::vector<std::string> controls;
    for (Slide& slide : slides) {
      for (const Parameter& control : slide.controls) {
        if (std::ranges::count(controls, control.name) == 0) controls.push_back(control.name);
        if (control.name != key) continue;
        control.parse(value);
        slide.settings[key] = value;
      }
    }
    if (std::ranges::count(controls, key) == 0)
      throw UsageError("{} has no control \"{}\"; it has {}", name, key,
                       list_text(controls, "and"));
  }
  return slides;
}

/// Gives a file to each of the slides that takes its kind, and has none yet.
Material hand_out(const std::string& path, Talk& slides, const std::string& whole) {
  const Value input = session::read_source({path}).value;
  const Material material = material_of(input);
  bool is_wanted = false;
  for (Slide& slide : slides) {
    if (std::ranges::count(slide.takes, material) == 0) continue;
    is_wanted = true;
    if (!slide.input) slide.input = input;
  }
  if (material == Material::other)
    throw Error("{}: an input is a picture, a video, a camera, a volume or a real matrix, not a {}",
                path, describe(input.shape()));
  if (!is_wanted)
    throw Error("{}: no slide of {} takes a {}; --list says what each takes", path, whole,
                name_of(material));
  return material;
}

Talk slides_of(const session::TalkItem& item, const Talk& all) {
  const bool is_session = session::is_session_file(item.show);
  Talk slides = item.show.empty()                    ? Talk{{"title"}}
                : session::is_kernel_file(item.show) ? Talk{kernel_slide(item.show)}
                : is_session                         ? Talk{session_slide(item.show)}
                                                     : slides_named(item.show, all);
  // A session plays its own data, unless its own item says otherwise.
  if (!item.input.empty() && is_session) slides[0].input = session::read_source({item.input}).value;
  if (!item.input.empty() && !is_session)
    hand_out(item.input, slides, item.show.empty() ? "a title" : item.show);
  for (Slide& slide : slides) {
    if (!item.title.empty()) slide.title = item.title;
    if (!item.caption.empty()) slide.notice = item.caption;
    slide.notes = item.notes;
  }
  return slides;
}

}  // namespace

Talk all_scenes(const DeviceInfo* gpu) {
  Talk talk;
  for (const auto scene : {race_scene, video_scene, transfers_scene, crossover_scene, ladder_scene,
                           textures_scene, volumes_scene, memory_scene, divergence_scene,
                           precision_scene, montecarlo_scene, sparse_scene}) {
    std::ranges::move(scene(Card{gpu}), std::back_inserter(talk));
  }
  return talk;
}

std::string scene_of(const Slide& slide) { return slide.name.substr(0, slide.name.find('/')); }

session::TalkFile outline_of(std::span<const std::string> operands,
                             std::span<const std::string> captions) {
  session::TalkFile outline;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::string caption = i < captions.size() ? captions[i] : "";
    if (!session::is_talk_file(operands[i])) {
      outline.items.push_back({.show = operands[i], .caption = caption});
      continue;
    }
    if (!caption.empty())
      throw UsageError("{} has captions of its own; change them there", operands[i]);
    session::TalkFile saved = session::load_talk(operands[i]);
    if (i == 0) {
      outline = std::move(saved);
    } else {
      if (!saved.title.empty())
        outline.items.push_back({.title = saved.title, .caption = saved.speaker});
      std::ranges::move(saved.items, std::back_inserter(outline.items));
      outline.minutes += saved.minutes;
    }
  }
  for (const Slide& slide : operands.empty() ? all_scenes(nullptr) : Talk{}) {
    if (outline.items.empty() || outline.items.back().show != scene_of(slide))
      outline.items.push_back({scene_of(slide)});
  }
  return outline;
}

Talk talk_of(const session::TalkFile& outline, std::span<const std::string> inputs,
             const DeviceInfo* gpu) {
  const Talk all = all_scenes(gpu);
  Talk talk;
  if (!outline.title.empty()) talk.push_back({"title", outline.title, outline.speaker});
  for (const session::TalkItem& item : outline.items)
    std::ranges::move(slides_of(item, all), std::back_inserter(talk));
  if (talk.empty()) throw Error("this talk has no slides");
  for (const std::string& input : inputs) hand_out(input, talk, "this talk");
  return talk;
}

session::TalkFile with_inputs(session::TalkFile outline, std::span<const std::string> inputs) {
  const Talk all = all_scenes(nullptr);
  Talk talk;
  std::vector<session::TalkItem*> owners;
  for (session::TalkItem& item : outline.items) {
    std::ranges::move(slides_of(item, all), std::back_inserter(talk));
    owners.resize(talk.size(), &item);
  }
  for (const std::string& input : inputs) {
    const Material material = hand_out(input, talk, "this talk");
    for (std::size_t i = 0; i < talk.size(); ++i) {
      if (owners[i]->input.empty() && std::ranges::count(talk[i].takes, material) > 0)
        owners[i]->input = input;
    }
  }
  return outline;
}

}  // namespace warplight::presenter
