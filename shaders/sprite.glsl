// Kernels with one thread for each person include this file. It unpacks the Sprite of sim/model/sprite.h.
layout(local_size_x = 256) in;
layout(std430, binding = 3) readonly buffer Sprites { ivec4 sprites[]; };
uniform int sprite_count;

struct Person {
  ivec2 at;
  vec2 velocity;
  float radius;
  uint id;
  int goal;
  bool eager;
};

bool read_person(out Person person) {
  if (gl_GlobalInvocationID.x >= uint(sprite_count)) return false;
  ivec4 sprite = sprites[gl_GlobalInvocationID.x];
  person = Person(sprite.xy, vec2(bitfieldExtract(sprite.w, 14, 9), bitfieldExtract(sprite.w, 23, 9)) / 36.0,
                  0.1 + float((sprite.z & 31) - 1) * (0.04 / 3.0), uint(sprite.z) >> 6, sprite.w & 0x3FFF,
                  (sprite.z & 32) != 0);
  return sprite.z != 0;
}
