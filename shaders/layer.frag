#version 330 core
// Colours one layer. Its texture has one texel for each pixel of the pane, with values scaled so
// that 0 and 1 are the ends of the display range, and multiplied by alpha.

const int kColour = 0, kMapped = 1, kSparse = 2, kLabels = 3, kPlot = 4, kTinted = 5, kDoubt = 6;
const vec3 kNotANumber = vec3(1.0, 0.0, 0.8);

uniform sampler2D layer;
uniform int style;
uniform bool linear_light;
uniform float gain;
uniform vec3 colour_map[9];
uniform bool has_palette;
uniform uvec4 palette[64];  // 256 colours as 0xRRGGBB, which are never blended.
uniform vec3 paper;     // Where a sparse matrix has no entry.
uniform vec2 top_left;  // Of the pane, in window coordinates.
uniform float scale;    // Screen pixels for each logical one.

out vec4 colour;

vec3 decode(vec3 c) {
  return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 encode(vec3 c) {
  c = clamp(c, 0.0, 1.0);
  return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec3 mapped(float value) {
  if (has_palette) {
    int index = int(clamp(value * gain, 0.0, 1.0) * 255.0 + 0.5);
    return vec3((uvec3(palette[index / 4][index % 4]) >> uvec3(16u, 8u, 0u)) & 255u) / 255.0;
  }
  float position = clamp(value * gain, 0.0, 1.0) * 8.0;
  int below = min(int(position), 7);
  return mix(colour_map[below], colour_map[below + 1], position - float(below));
}

// Each object gets a hue far from those of its neighbours in number, as colour_of_label has it, a
// firm outline and a tint.
vec4 outlined(ivec2 at, float label) {
  if (label <= 0.0) return vec4(0.0);
  int reach = int(scale + 0.5);
  bool edge = false;
  for (int i = 0; i < 9; ++i) {
    ivec2 beside = clamp(at + reach * ivec2(i % 3 - 1, i / 3 - 1), ivec2(0), textureSize(layer, 0) - 1);
    edge = edge || texelFetch(layer, beside, 0).r != label;
  }
  float hue = float((uint(label) * 40503u) & 65535u) / 65536.0;
  vec3 pure = clamp(abs(fract(hue + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  return vec4(mix(pure, vec3(1.0), 0.25), 1.0) * (edge ? 1.0 : 0.16);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.x - top_left.x, top_left.y - gl_FragCoord.y);
  vec4 texel = texelFetch(layer, at, 0);
  if (texel.a < 0.0) discard;  // Beyond the data.

  ivec2 square = at / int(8.0 * scale);
  vec3 checker = vec3((square.x + square.y) % 2 == 0 ? 0.40 : 0.52);
  if (style == kPlot) {
    colour = texel;
  } else if (style == kLabels) {
    colour = outlined(at, texel.r);
  } else if (style == kTinted) {
    colour = any(isnan(texel)) || texel.a <= 0.0 ? vec4(0.0) : vec4(mapped(texel.r / texel.a), 1.0) * 0.85;
  } else if (style == kDoubt) {
    bool is_on_stripe = int(float(at.x + at.y) / (3.0 * scale)) % 2 == 0;
    float strength = any(isnan(texel)) ? 0.0 : 0.7 * smoothstep(0.55, 0.9, texel.r);
    colour = vec4(vec3(is_on_stripe ? 1.0 : 0.0), 1.0) * strength;
  } else if (any(isnan(texel))) {
    colour = vec4(kNotANumber, 1.0);
  } else if (style == kColour) {
    vec3 light = linear_light ? texel.rgb + (1.0 - texel.a) * decode(checker)
                              : decode(texel.rgb + (1.0 - texel.a) * checker);
    colour = vec4(encode(light * gain), 1.0);
  } else {
    vec3 shade = texel.a > 0.0 ? mapped(texel.r / texel.a) : paper;
    colour = vec4(mix(style == kSparse ? paper : checker, shade, texel.a), 1.0);
  }
}
