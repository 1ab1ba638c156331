layout(location = 0) in ivec4 segment;
out float across;  // pixels from the middle of the line

void main() {
  vec2 along = normalize(vec2(segment.zw - segment.xy));
  vec2 corner = quad_corner();
  across = 1.5 * corner.y;
  vec2 end = to_pixels(corner.x < 0.0 ? segment.xy : segment.zw);
  gl_Position = to_clip(end + 0.5 * corner.x * along + across * vec2(-along.y, along.x));
}
