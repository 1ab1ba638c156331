// This shader poses the instanced mesh of render/figure.cpp for a walk cycle. The mesh faces along x.
#include "instance.glsl"
#include "appearance.glsl"

layout(location = 2) in vec3 vertex;
layout(location = 3) in vec3 vertex_normal;
layout(location = 4) in ivec2 part;  // It holds a Figure::Bone and a Figure::Material.
out vec3 colour;

const int kTrunk = 0, kThigh = 1, kShin = 2, kUpperArm = 3, kForearm = 4;
const int kSkin = 0, kTop = 1, kSleeve = 2, kTrousers = 3, kCalf = 4, kShoe = 5;
const int kHair = 6, kLongHair = 7, kSkirt = 8, kBag = 9;

// Rotates a vertex and its normal forwards about the joint at the height `joint`.
void swing(inout vec3 p, inout vec3 n, float joint, float angle) {
  mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
  p.xz = turn * (p.xz - vec2(0.0, joint)) + vec2(0.0, joint);
  n.xz = turn * n.xz;
}

vec3 colour_of(int material, uint id, bool skirt) {
  vec3 skin = mix(vec3(0.96, 0.78, 0.66), vec3(0.38, 0.25, 0.18), pow(random_trait(id, 6u), 1.6));
  vec3 top = instance_colour().rgb * (0.86 + 0.14 * random_trait(id, 7u));
  vec3 trousers = mix(vec3(0.16, 0.22, 0.36), vec3(0.42, 0.37, 0.3), pow(random_trait(id, 8u), 2.0)) *
                  (0.55 + 0.9 * random_trait(id, 9u));
  switch (material) {
    case kTop: return top;
    case kSleeve: return random_trait(id, 10u) < 0.55 ? top : skin;
    case kTrousers: case kSkirt: return trousers;
    case kCalf: return skirt || random_trait(id, 11u) < 0.1 ? skin : trousers;
    case kShoe: return vec3(random_trait(id, 12u) < 0.3 ? 0.85 : 0.12);
    case kHair: case kLongHair:
      return mix(vec3(0.11, 0.08, 0.07), vec3(0.8, 0.62, 0.38), pow(random_trait(id, 13u), 3.5));
    case kBag: return 0.5 * clothes(id + 77u);
  }
  return skin;
}

void main() {
  uint id = words.w;
  bool skirt = random_trait(id, 14u) < 0.16;
  if ((part.y == kSkirt && !skirt) || (part.y == kLongHair && random_trait(id, 14u) > 0.42) ||
      (part.y == kBag && random_trait(id, 15u) > 0.28)) {
    gl_Position = kClipped;
    return;
  }
  float stride = min(sqrt(instance_speed() / 1.34), 1.5) * smoothstep(0.05, 0.25, instance_speed());
  float phase = instance_gait().x + (vertex.y > 0.0 ? 0.0 : kPi);
  vec3 p = vertex;
  vec3 n = vertex_normal;
  if (part.x == kShin) swing(p, n, 0.49, -stride * (0.08 + 0.85 * pow(max(cos(phase + 0.25), 0.0), 2.0)));
  if (part.x == kShin || part.x == kThigh) swing(p, n, 0.9, stride * (0.08 + 0.4 * sin(phase)));
  if (part.x == kForearm) swing(p, n, 1.13, 0.15 + stride * (0.3 - 0.2 * sin(phase)));
  if (part.x == kForearm || part.x == kUpperArm) swing(p, n, 1.4, -0.4 * stride * sin(phase));
  p.x += 0.04 * stride * max(p.z - 0.9, 0.0);
  p.z += 0.02 * stride * (cos(2.0 * instance_gait().x) - 1.0);

  p *= vec3(vec2(at.w / 0.18 * (0.86 + 0.16 * random_trait(id, 16u))), stature(id, at.w));
  vec2 facing = instance_facing();
  mat2 turn = mat2(facing, vec2(-facing.y, facing.x));
  p = at.xyz + vec3(turn * p.xy, p.z);
  colour = fogged(lit(colour_of(part.y, id, skirt), vec3(turn * n.xy, n.z)), p);
  gl_Position = project(p);
}
