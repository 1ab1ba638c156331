// Precedes every vertex shader. Positions are subtracted as integers, so the picture is steady far from the origin.
uniform ivec2 centre;
uniform float pixels_per_metre;
uniform vec2 viewport;

uniform ivec2 sheet_size;         // zero for a plan of one floor
uniform isampler2D sheet_moves;  // to where each sheet is drawn; the least integer hides it

// Pixels from the middle of the view, for a position on the lattice. What is hidden lands far outside it.
vec2 to_pixels(ivec2 position) {
  if (sheet_size.x > 0) {
    ivec2 move = texelFetch(sheet_moves, position / sheet_size, 0).xy;
    if (move.x < -2147483647) return vec2(1e7);
    position += move;
  }
  return vec2(position - centre) * (pixels_per_metre / 65536.0);
}

vec4 to_clip(vec2 pixels) { return vec4(2.0 * pixels / viewport, 0.0, 1.0); }

// From (-1, -1) to (1, 1), for an instanced strip of four vertices.
vec2 quad_corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0; }
