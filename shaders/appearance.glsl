// A person's appearance follows from their id. This hash gives a number from 0 to 1 for each trait.
float random_trait(uint id, uint which) {
  uint bits = (id + 1u) * 0x9E3779B1u + which * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
  bits = (bits ^ bits >> 12) * 0x297A2D39u;
  return float((bits ^ bits >> 15) >> 8) / 16777216.0;
}

// Returns a person's height as a factor on the 1.72 m of the mesh. A narrower body is a child's.
float stature(uint id, float radius) {
  return (0.92 + 0.16 * random_trait(id, 0u)) * min(pow(radius / 0.18, 1.6), 1.1);
}

vec3 clothes(uint id) {
  vec3 hue = clamp(abs(fract(random_trait(id, 1u) + vec3(0.0, 0.667, 0.333)) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  return mix(vec3(1.0), hue, 0.1 + 0.65 * random_trait(id, 2u)) * (0.45 + 0.55 * random_trait(id, 3u));
}
