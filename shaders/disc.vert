// This impostor is a disc from above, and from the side a capsule from the feet to the head.
#include "instance.glsl"
#include "appearance.glsl"

flat out vec4 colour;
flat out vec4 shape;  // It holds the radius and the length in pixels, then the heading.
noperspective out vec2 offset;  // It counts pixels from the lower end, across and along.

void main() {
  float height = 1.72 * stature(words.w, at.w);
  vec3 toward = in_3d() ? normalize(eye.xyz - at.xyz) : vec3(0.0, 0.0, 1.0);
  vec4 low = project(at.xyz + vec3(0.0, 0.0, at.w) + toward * 0.35);
  vec4 high = project(at.xyz + vec3(0.0, 0.0, height - at.w) + toward * 0.35);
  vec2 spine = pixel_of(high) - pixel_of(low);
  vec2 along = length(spine) > 1e-3 ? normalize(spine) : vec2(0.0, 1.0);
  vec2 across = vec2(along.y, -along.x);
  vec2 ahead = (pixel_of(project(at.xyz + vec3(instance_facing(), 0.0))) - pixel_of(project(at.xyz))) * low.w / focal;
  shape = vec4(at.w * focal / low.w, length(spine), dot(ahead, across), dot(ahead, along));
  colour = vec4(fogged(instance_colour().rgb, at.xyz), instance_colour().a);

  vec2 corner = quad_corner() * (shape.x + 0.8);
  offset = corner + vec2(0.0, corner.y > 0.0 ? shape.y : 0.0);
  gl_Position = nudged(corner.y > 0.0 ? high : low, corner.x * across + corner.y * along);
}
