in vec3 p;
in vec2 in_grid;
out vec4 result;

#ifdef LAYER
layout(binding = 0) uniform sampler2D values;
layout(binding = 1) uniform sampler2D scale;
uniform float top;
uniform float contour;  // Contour lines are this far apart in value. With 0 there are none.

void main() {
  float value = texture(values, in_grid).x;
  float line = contour > 0.0 ? abs(fract(value / contour + 0.5) - 0.5) / max(fwidth(value / contour), 1e-6) : 1.0;
  if (value < 0.0 || in_grid != clamp(in_grid, 0.0, 1.0)) discard;
  result = texture(scale, vec2(value / top, 0.5));
  result.rgb *= 0.6 + 0.4 * min(line, 1.0);
}
#else
uniform vec4 colour;
uniform bool decal;

void main() {
  result = colour;
  if (!in_3d()) return;
  // Paving of 2 m gives the eye a scale, until it is too fine to resolve.
  vec2 slabs = (p.xy + vec2(centre & 0x1FFFF) / 65536.0) / 2.0;
  vec2 width = fwidth(slabs) + 1e-6;
  vec2 joint = clamp(1.0 - abs(fract(slabs) - 0.5) / max(width, 0.008), 0.0, 1.0) * min(0.008 / width, 1.0);
  result.rgb = fogged(colour.rgb * (decal ? 1.0 : 1.0 - 0.25 * max(joint.x, joint.y)), p);
}
#endif
