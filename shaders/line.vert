layout(location = 0) in ivec4 segment;
noperspective out float across;  // It counts pixels from the middle of the line.

void main() {
  vec3 from;
  vec3 to;
  bool shown = scene_position(segment.xy, from) && scene_position(segment.zw, to);
  vec4 a = project_decal(from);
  vec4 b = project_decal(to);
  // The part behind the near plane has no direction on screen.
  vec2 depth = vec2(a.z + a.w, b.z + b.w);
  vec4 cut = mix(a, b, depth.x / (depth.x - depth.y));
  if (depth.x < 0.0) a = cut;
  if (depth.y < 0.0) b = cut;

  vec2 along = normalize(pixel_of(b) - pixel_of(a) + 1e-6);
  vec2 corner = quad_corner();
  across = 1.5 * corner.y;
  gl_Position = nudged(corner.x < 0.0 ? a : b, 0.5 * corner.x * along + across * vec2(-along.y, along.x));
  if (!shown || max(depth.x, depth.y) < 0.0) gl_Position = kClipped;
}
