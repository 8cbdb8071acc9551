#include "tests/render/lettering.hpp"

#include <cmath>

#include <gmock/gmock.h>

namespace warplight::testing {
namespace {

using render::Palette;

TEST(Lettering, FindsTextThatIsCutOffOrLiesOnOtherText) {
  const std::shared_ptr<ImGuiContext> context(ImGui::CreateContext(), ImGui::DestroyContext);
  ImGui::SetCurrentContext(context.get());
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {200, 100};
  io.Fonts->Build();
  ImGui::NewFrame();
  for (const auto& [at, text] : {std::pair{ImVec2{0, 0}, "two words"},
                                 {{0, 30}, "under"},
                                 {{10, 32}, "over"},
                                 {{0, 92}, "low"}})
    ImGui::GetBackgroundDrawList()->AddText(at, IM_COL32_WHITE, text);
  ImGui::Render();
  EXPECT_EQ(phrases_drawn().at(0).text, "twowords");
  EXPECT_THAT(lettering_faults(),
              ::testing::ElementsAre(R"("over" lies on "under")", R"("low" is cut off)"));
}

/// As WCAG 2 defines it.
double contrast_of(render::Colour first, render::Colour second) {
  const auto brightness = [](render::Colour colour) {
    const auto linear = [&](int shift) {
      const double level = (colour >> shift & 0xFF) / 255.0;
      return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
    };
    return 0.05 + 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
  };
  const double ratio = brightness(first) / brightness(second);
  return std::max(ratio, 1 / ratio);
}

TEST(Lettering, HasEnoughContrastInBothThemes) {
  ASSERT_NEAR(contrast_of(0x000000, 0xFFFFFF), 21, 1e-9);
  for (const Palette& palette : {render::kDarkPalette, render::kLightPalette}) {
    for (const render::PaletteRole role :
         {&Palette::text, &Palette::quiet, &Palette::accent, &Palette::gpu, &Palette::transfer,
          &Palette::cpu, &Palette::error}) {
      for (const render::Colour ground : {palette.panel, palette.window})
        EXPECT_GE(contrast_of(palette.*role, ground), 4.5) << std::hex << palette.*role;
    }
  }
}

}  // namespace
}  // namespace warplight::testing
