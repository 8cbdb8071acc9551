#pragma once

// Reads the letters back from the frame that ImGui drew last.

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <imgui/imgui.h>

#include "render/chart/painter.hpp"

namespace warplight::testing {

/// Letters that follow each other on one line.
struct Phrase {
  std::string text;  ///< Without its spaces, and with '?' for what is not ASCII.
  render::Area box;
  bool is_cut = false;

  void add(char letter, const render::Area& place, const ImVec4& clip) {
    box = text.empty() ? place
                       : render::Area{box.left, std::min(box.top, place.top), place.right,
                                      std::max(box.bottom, place.bottom)};
    text += letter;
    const render::Area ink = place.inset(1);
    is_cut = is_cut || ink.left < clip.x || ink.top < clip.y || ink.right > clip.z ||
             ink.bottom > clip.w;
  }
};

inline std::vector<Phrase> phrases_drawn() {
  std::map<std::pair<float, float>, std::pair<const ImFont*, const ImFontGlyph*>> glyphs;
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
    for (const ImFontGlyph& glyph : font->Glyphs) glyphs[{glyph.U0, glyph.V0}] = {font, &glyph};
  }
  std::vector<Phrase> phrases;
  render::Point next;  // Where the pen stands after the last letter.
  const ImDrawData& frame = *ImGui::GetDrawData();
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      // A letter is the triangles 0 1 2 and 0 2 3 of four corners, from its top left.
      for (unsigned at = command.IdxOffset; at < command.IdxOffset + command.ElemCount; at += 3) {
        const ImDrawIdx* corners = list.IdxBuffer.Data + at;
        const ImDrawVert* first = list.VtxBuffer.Data + command.VtxOffset + corners[0];
        const auto found = glyphs.find({first->uv.x, first->uv.y});
        if (corners[1] != corners[0] + 1 || found == glyphs.end()) continue;
        const auto& [font, glyph] = found->second;
        const render::Point pen{first->pos.x - glyph->X0, first->pos.y - glyph->Y0};
        if (phrases.empty() || std::abs(pen.y - next.y) > 0.5 || pen.x < next.x - 0.5 ||
            pen.x > next.x + 0.6 * font->FontSize)
          phrases.emplace_back();
        next = {pen.x + glyph->AdvanceX, pen.y};
        phrases.back().add(glyph->Codepoint < 128 ? static_cast<char>(glyph->Codepoint) : '?',
                           {first->pos.x, first->pos.y, first[2].pos.x, first[2].pos.y},
                           command.ClipRect);
      }
    }
  }
  return phrases;
}

/// Text that an edge cuts, or that lies on other text.
inline std::vector<std::string> lettering_faults() {
  const std::vector<Phrase> phrases = phrases_drawn();
  std::vector<std::string> faults;
  for (auto phrase = phrases.begin(); phrase != phrases.end(); ++phrase) {
    if (phrase->is_cut) faults.push_back('"' + phrase->text + "\" is cut off");
    for (auto other = phrases.begin(); other != phrase; ++other) {
      if (phrase->box.inset(1).overlaps(other->box.inset(1)))
        faults.push_back('"' + phrase->text + "\" lies on \"" + other->text + '"');
    }
  }
  return faults;
}

}  // namespace warplight::testing
