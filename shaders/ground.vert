uniform vec3 low;  // This is the tile's bottom left corner.
uniform vec2 size;
out vec2 share;
out vec3 p;

void main() {
  share = 0.5 * quad_corner() + 0.5;
  p = low + vec3(size * share, 0.0);
  gl_Position = project_decal(p);
}
