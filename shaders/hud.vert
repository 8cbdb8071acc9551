#version 330 core
// Dear ImGui's triangles, in screen pixels from the top left.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 atlas_position;
layout(location = 2) in vec4 tint;

uniform vec2 screen;

out vec2 glyph_position;
out vec4 glyph_tint;

void main() {
  glyph_position = atlas_position;
  glyph_tint = tint;
  gl_Position = vec4((position / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
