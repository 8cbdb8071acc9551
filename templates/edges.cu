// Edges: a pixel function that reads its neighbours.
//
// at() applies the step's border to positions outside the image. Returning one float gives grey.

float gain = 1;  // @slider 0.1 10 log

float pixel(int x, int y, Texture a) {
  float across = 0;
  float down = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      const float light = luminance(a.at(x + i, y + j));
      across += light * i * (j == 0 ? 2 : 1);  // Sobel's weights
      down += light * j * (i == 0 ? 2 : 1);
    }
  }
  return gain * sqrtf(across * across + down * down);
}
