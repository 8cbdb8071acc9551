// A vignette: the simplest pixel function.
//
// It is called once for each pixel of the result, on the GPU or on the CPU. A colour is a float4
// of red, green, blue and alpha, each from 0 to 1.

float strength = 1.2;  // @slider 0 4 How dark the corners get.

float4 pixel(int x, int y, Texture a) {
  const float across = (x + 0.5f) / a.width - 0.5f;
  const float down = (y + 0.5f) / a.height - 0.5f;
  const float light = expf(-4 * strength * (across * across + down * down));

  const float4 colour = a.at(x, y);
  return {colour.x * light, colour.y * light, colour.z * light, colour.w};
}
