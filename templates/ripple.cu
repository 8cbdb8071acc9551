// Ripples: a texture read with tex2D. Press Play.
//
// The texture unit blends the four nearest pixels and makes the border, at no cost in arithmetic.
// Its weights have only 8 bits: compare the result with the CPU's in the Difference view.

float height = 6;       // @slider 0 30 How far a wave moves the picture, in pixels.
float wavelength = 60;  // @slider 8 400 log

float4 pixel(int x, int y, Texture a) {
  // The centre of a pixel is at +0.5.
  const float dx = x + 0.5f - a.width / 2.0f;
  const float dy = y + 0.5f - a.height / 2.0f;
  const float distance = sqrtf(dx * dx + dy * dy) + 1;
  const float shift = height * sinf(2 * pi * (distance / wavelength - time)) / distance;
  return tex2D<float4>(a, x + 0.5f + dx * shift, y + 0.5f + dy * shift);
}
