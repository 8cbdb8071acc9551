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

Talk talk_of(std::span<const std::string> operands, std::span<const std::string> captions,
             const DeviceInfo* gpu) {
  Talk all = all_scenes(gpu);
  if (operands.empty()) return all;
  Talk talk;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::string& operand = operands[i];
    for (Slide& slide : session::is_session_file(operand) ? Talk{session_slide(operand)}
                                                          : slides_named(operand, all)) {
      if (i < captions.size() && !captions[i].empty()) slide.notice = captions[i];
      talk.push_back(std::move(slide));
    }
  }
  return talk;
}

}  // namespace warplight::presenter
