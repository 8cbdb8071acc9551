#include "app/presenter/view/parts.hpp"

namespace warplight::presenter {

using render::Palette;

void begin_panel(const char* name, const render::Area& area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(render::vec({area.left, area.top}));
  ImGui::SetNextWindowSize(render::vec({area.width(), area.height()}));
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoNav);
}

void draw_controls(const render::Pen& pen, const render::Area& area, Show& show) {
  const std::vector<Parameter>& controls = show.slide().controls;
  const auto count = static_cast<int>(controls.size());
  const double pitch = std::min(area.height() / std::max(count, 1), pen.px(26));
  render::PenPainter painter(pen, pen.fonts.regular);
  begin_panel("controls", area.inset(-pen.px(8)), ImGuiWindowFlags_NoScrollbar);
  for (int i = 0; i < count; ++i) {
    const double y = area.centre().y + (i + 0.5 - count / 2.0) * pitch;
    const render::Area groove{area.left + pen.px(84), y - pen.px(2), area.right - pen.px(80),
                              y + pen.px(2)};
    ImGui::PushID(i);
    ImGui::SetCursorScreenPos(render::vec({groove.left - pen.px(8), y - pitch / 2}));
    ImGui::InvisibleButton("slider", render::vec({groove.width() + pen.px(16), pitch}));
    if (ImGui::IsItemActive()) {
      show.selected_control = i;
      show.move(i, (ImGui::GetMousePos().x - groove.left) / groove.width());
    }
    ImGui::PopID();

    const bool is_selected = i == show.selected_control;
    const double x = std::lerp(groove.left, groove.right, show.place_of(i));
    const std::string& unit = controls[i].unit_name;
    painter.text({area.left, y}, {0, 0.5}, {is_selected ? &Palette::text : &Palette::quiet},
                 painter.elided(controls[i].name, pen.px(76)));
    painter.fill(groove, {&Palette::line});
    painter.fill({groove.left, groove.top, x, groove.bottom}, {&Palette::accent});
    painter.disc({x, y}, pen.px(7), {is_selected ? &Palette::accent : &Palette::text});
    painter.text({area.right, y}, {1, 0.5}, {},
                 show.value_of(i) + (unit.size() > 1 && unit != "°" ? " " : "") + unit);
  }
  ImGui::End();
}

}  // namespace warplight::presenter
