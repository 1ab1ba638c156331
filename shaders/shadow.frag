// A shadow is three capsules, for the legs and the trunk, which blur with their distance from the feet.
flat in vec4 shape;
flat in vec2 ahead;
in vec2 offset;
out vec4 result;

float limb(vec2 from, vec2 to, float radius) {
  float along = clamp(dot(offset - from, to - from) / max(dot(to - from, to - from), 1e-6), 0.0, 1.0);
  float blur = 0.09 + 0.12 * max(offset.x, 0.0);
  return smoothstep_down(radius - blur, radius + blur, distance(offset, mix(from, to, along)));
}

void main() {
  vec2 hips = vec2(0.5 * shape.y, 0.0);
  vec2 foot = ahead * shape.w + vec2(-ahead.y, ahead.x) * 0.09;
  float legs = max(limb(foot, hips, 0.09), limb(-foot, hips, 0.09));
  float cover = max(legs, limb(hips, vec2(0.9 * shape.y, 0.0), shape.x));
  result = vec4(0.0, 0.0, 0.02, shape.z * cover);
}
