layout(location = 0) in ivec3 cell;  // its centre, and the tick of its onset
uniform int half_side;
uniform int tick;
uniform float build_up;  // ticks
flat out float strength;

void main() {
  strength = clamp(float(tick - cell.z + 1) / build_up, 0.0, 1.0);
  gl_Position = to_clip(to_pixels(cell.xy + ivec2(quad_corner()) * half_side));
}
