uniform vec3 low;  // This is the tile's bottom left corner.
uniform vec2 size;
out vec2 uv;
out vec3 p;

void main() {
  uv = 0.5 * quad_corner() + 0.5;
  p = low + vec3(size * uv, 0.0);
  gl_Position = project_decal(p);
}
