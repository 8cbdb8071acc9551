#include "render/gl/imgui_backend.hpp"

#include <cmath>

#include <imgui.h>

#include "assets/assets.hpp"

namespace warplight::render {
namespace {

/// GL takes an offset into a buffer in the guise of a pointer.
const void* buffer_offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

ImGuiBackend::ImGuiBackend() : context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;

  glBindVertexArray(layout_.get());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.get());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.get());
  for (const GLuint attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert),
                        buffer_offset(offsetof(ImDrawVert, pos)));
  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert),
                        buffer_offset(offsetof(ImDrawVert, uv)));
  glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ImDrawVert),
                        buffer_offset(offsetof(ImDrawVert, col)));
  glBindVertexArray(0);
}

ImGuiBackend::~ImGuiBackend() { ImGui::DestroyContext(context_); }

void ImGuiBackend::build_fonts(double scale) {
  // Latin with its accents, Greek, Cyrillic, punctuation, arrows, minus and a tick.
  static constexpr ImWchar kLetters[] = {0x20,   0x17F,  0x391,  0x3C9,  0x400,
                                         0x45F,  0x2013, 0x2026, 0x2190, 0x2193,
                                         0x2212, 0x2212, 0x2713, 0x2713, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  const auto add = [&](const char* asset, double size) {
    const std::span<const std::byte> file = assets::bytes_of(asset);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    return atlas.AddFontFromMemoryTTF(
        const_cast<std::byte*>(file.data()), static_cast<int>(file.size()),
        static_cast<float>(std::round(size * scale)), &config, kLetters);
  };
  fonts_ = {add("regular.font", 16), add("regular.font", 14), add("bold.font", 16),
            add("regular.font", 19), add("bold.font", 30),    add("code.font", 13)};

  unsigned char* coverage = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsAlpha8(&coverage, &width, &height);
  bind_texture(atlas_, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, coverage);
  scale_ = scale;
}

void ImGuiBackend::set_pointer(Point at, bool is_down, double wheel) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& input = ImGui::GetIO();
  input.MousePos = {static_cast<float>(at.x), static_cast<float>(at.y)};
  input.MouseDown[0] = is_down;
  input.MouseWheel = static_cast<float>(wheel);
}

const Fonts& ImGuiBackend::begin_frame(int width, int height, double scale) {
  ImGui::SetCurrentContext(context_);
  if (scale != scale_) build_fonts(scale);
  ImGui::GetIO().DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
  ImGui::NewFrame();
  return fonts_;
}

void ImGuiBackend::discard_frame() {
  ImGui::SetCurrentContext(context_);
  ImGui::EndFrame();
}

void ImGuiBackend::end_frame() {
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  program_.use();
  glUniform2f(program_.uniform("screen"), frame.DisplaySize.x, frame.DisplaySize.y);
  bind_texture(atlas_, GL_LINEAR);
  glBindVertexArray(layout_.get());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.get());
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                 GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& clip = command.ClipRect;
      if (clip.z <= clip.x || clip.w <= clip.y) continue;
      glScissor(static_cast<GLint>(clip.x), static_cast<GLint>(frame.DisplaySize.y - clip.w),
                static_cast<GLsizei>(clip.z - clip.x), static_cast<GLsizei>(clip.w - clip.y));
      glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                               sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                               buffer_offset(command.IdxOffset * sizeof(ImDrawIdx)),
                               static_cast<GLint>(command.VtxOffset));
    }
  }
  glBindVertexArray(0);
}

}  // namespace warplight::render
