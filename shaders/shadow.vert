#include "instance.glsl"
#include "appearance.glsl"

// It holds the radius, the length, the darkness and half the distance between the feet.
flat out vec4 shape;
flat out vec2 ahead;
out vec2 offset;  // It counts metres from the feet: away from the sun, and across.

void main() {
  vec2 away = -normalize(kSun.xy);
  vec2 across = vec2(-away.y, away.x);
  float stride = 0.3 * min(instance_speed(), 1.0) * sin(instance_gait().x);
  shape = vec4(at.w, 1.6 * stature(words.w, at.w) * length(kSun.xy) / kSun.z, 0.42 * instance_colour().a, stride);
  ahead = vec2(dot(instance_facing(), away), dot(instance_facing(), across));
  offset = quad_corner() * (at.w + 0.4) + vec2(quad_corner().x > 0.0 ? shape.y : 0.0, 0.0);
  gl_Position = project_decal(at.xyz + vec3(away * offset.x + across * offset.y, 0.01));
  if (in_3d() && eye.z < at.z) gl_Position = kClipped;
}
