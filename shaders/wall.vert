// It holds a point, its height in mm, and the word that vertex() in render/wall_pass.cpp packs.
layout(location = 0) in ivec4 vertex;
uniform float height_scale;
flat out int kind;
flat out vec3 normal;
out vec3 p;
out vec2 on_wall;  // It counts metres along the wall and up it.

void main() {
  bool shown = scene_position(vertex.xy, p);
  float angle = float(vertex.w & 255) * (kPi / 128.0);
  kind = vertex.w >> 8 & 3;
  normal = kind == kRoof ? vec3(0.0, 0.0, 1.0) : vec3(cos(angle), sin(angle), 0.0);
  on_wall = vec2(float(vertex.w >> 10) / 100.0, float(vertex.z) / 1000.0);
  float height = height_scale * on_wall.y;
  p += kind == kShade ? vec3(-kSun.xy / kSun.z * height, 0.0) : vec3(0.0, 0.0, height);
  if (kind == kShade) on_wall.y = min(on_wall.y, 1.0);
  gl_Position = !shown ? kClipped : kind == kShade ? project_decal(p) : project(p);
}
