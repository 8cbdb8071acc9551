// A Julia set: all arithmetic, and no memory. Press Play, and try Race and fast_math.
//
// The 32 threads of a warp stay in the loop until the last of them leaves it.

int limit = 200;  // @slider 10 5000 log The most iterations for a pixel.
float zoom = 1;   // @slider 0.5 50 log

float3 pixel(int x, int y, Texture a) {
  const float2 c = {0.7885f * cosf(2.9f + time / 8), 0.7885f * sinf(2.9f + time / 8)};
  const float size = 2.2f / (zoom * a.height);
  float2 z = {(x - a.width / 2.0f) * size, (y - a.height / 2.0f) * size};
  int turn = 0;
  for (; turn < limit && z.x * z.x + z.y * z.y < 4; ++turn) {
    z = make_float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  }
  const float shade = turn == limit ? 0 : sqrtf(1.0f * turn / limit);
  return {2 * shade * shade, 1.4f * shade, shade + 0.5f * sinf(pi * shade)};
}
