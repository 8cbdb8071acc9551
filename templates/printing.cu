// printf and assert: looking inside a kernel.
//
// What is printed appears under Console. A failed assert, like a crash, ends only the process that
// runs your code: move the slider below the brightest pixel to see it.

int row = 10;         // @slider 0 399 The row whose first pixels are printed.
float brightest = 1;  // @slider 0 1

float4 pixel(int x, int y, Texture a) {
  const float4 colour = a.at(x, y);
  if (y == row && x < 4) printf("(%d, %d): %.3f %.3f %.3f\n", x, y, colour.x, colour.y, colour.z);
  assert(colour.y <= brightest);
  return y == row ? make_float4(1, 1, 1, 1) : colour;
}
