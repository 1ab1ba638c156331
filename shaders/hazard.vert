layout(location = 0) in ivec3 cell;  // It holds the cell's centre and the tick of its onset.
uniform float half_side;
uniform int tick;
uniform float build_up;  // The hazard takes this many ticks to reach full strength.
flat out float strength;

void main() {
  strength = clamp(float(tick - cell.z + 1) / build_up, 0.0, 1.0);
  vec3 p;
  gl_Position = scene_position(cell.xy + ivec2(quad_corner() * half_side), p) ? project_decal(p) : kClipped;
}
