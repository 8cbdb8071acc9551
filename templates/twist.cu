// Twist a volume: a 3-D texture read with tex3D. Each plane turns a little further than the last.
//
// One fetch blends the eight nearest voxels, from a cache that holds blocks of the volume and not
// rows. Each channel goes through this function by itself.

float degrees = 120;  // @slider -360 360 The turn from the first plane to the last.
float rise = 0.5;     // @slider -8 8 How far it moves along Z, in planes.

float voxel(int x, int y, int z, Volume a) {
  // The centre of a voxel is at +0.5.
  const float dx = x + 0.5f - a.width / 2.0f;
  const float dy = y + 0.5f - a.height / 2.0f;
  const float angle = degrees * pi / 180 * z / a.depth;
  return tex3D<float>(a, a.width / 2.0f + dx * cosf(angle) - dy * sinf(angle),
                      a.height / 2.0f + dx * sinf(angle) + dy * cosf(angle), z + 0.5f + rise);
}
