// This kernel turns binned people into a heat map of density, smoothed in space and time, or adds them to the trails.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 5) readonly buffer Cells { uint cells[]; };
layout(binding = 0) uniform sampler2D before;
layout(r32f, binding = 0) writeonly uniform image2D after;
uniform ivec2 size;
uniform ivec2 moved;  // The grid has moved by this many cells since `before`.
uniform float kept;  // This fraction of `before` is kept.
uniform float per_area;  // It is 1 over a cell's area in m2, or 0 for trails.

float people(ivec2 cell) {
  cell = clamp(cell, ivec2(0), size - 1);
  return float(cells[cell.y * size.x + cell.x]) / 256.0;
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, size))) return;
  bool known = kept > 0.0 && cell + moved == clamp(cell + moved, ivec2(0), size - 1);
  float old = known ? texelFetch(before, cell + moved, 0).x : 0.0;
  float value = max(old * kept, min(1.5 * people(cell), 1.0));
  if (per_area > 0.0) {
    float sum = 0.0;
    for (int i = 0; i < 9; ++i) {
      ivec2 side = ivec2(i % 3, i / 3) - 1;
      sum += people(cell + side) * (side.x == 0 ? 0.6 : 0.2) * (side.y == 0 ? 0.6 : 0.2);
    }
    value = mix(sum * per_area, old, known ? kept : 0.0);
  }
  imageStore(after, cell, vec4(value));
}
