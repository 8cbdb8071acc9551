#version 330 core

uniform sampler2D atlas;

in vec2 glyph_position;
in vec4 glyph_tint;

out vec4 colour;

void main() {
  colour = vec4(glyph_tint.rgb, 1.0) * glyph_tint.a * texture(atlas, glyph_position).r;
}
