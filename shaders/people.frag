flat in vec3 colour;
flat in float radius;
#ifdef POINTS
flat in float size;
#else
flat in vec2 lean;
in vec2 offset;
#endif
out vec4 result;

// How much of this pixel a disc covers.
float cover(vec2 from_centre, float disc_radius) { return clamp(disc_radius + 0.5 - length(from_centre), 0.0, 1.0); }

void main() {
#ifdef POINTS
  // Below a pixel, people are brighter than their area, so that one alone still shows.
  result = vec4(colour, size == 1.0 ? max(1.6 * radius, 0.3) : cover((gl_PointCoord - 0.5) * size, radius + 0.2));
#else
  float head = cover(offset - lean * (0.45 * radius), 0.42 * radius);
  result = vec4(colour * mix(1.0, 0.4, head), cover(offset, radius));
#endif
}
