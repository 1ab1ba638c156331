uniform vec4 colour;
uniform float shadows_end;  // Shadows have faded away at this many metres from the eye.
flat in int kind;
flat in vec3 normal;
in vec3 p;
in vec2 on_wall;
out vec4 result;

void main() {
  vec2 bays = on_wall / vec2(2.6, 3.0);
  vec2 blur = fwidth(bays) + 1e-4;
  vec2 pane = clamp((vec2(0.27, 0.22) - abs(fract(bays) - 0.5)) / blur + 0.5, 0.0, 1.0);
  float window = kind == kFacade ? mix(pane.x * pane.y, 0.24, smoothstep(0.15, 0.5, max(blur.x, blur.y))) : 0.0;
  vec3 albedo = mix(colour.rgb, vec3(0.2, 0.27, 0.36), 0.8 * window);
  albedo *= kind == kRoof ? (on_wall.y > 3.0 ? 0.5 : 0.8) : 0.78 + 0.22 * smoothstep(0.0, 1.5, on_wall.y);
  result = vec4(fogged(lit(albedo, faceforward(normal, p - eye.xyz, normal)), p), 1.0);
  if (kind != kShade) return;
  float strength = smoothstep_down(0.7, 1.0, on_wall.y) *
                   smoothstep_down(0.5 * shadows_end, shadows_end, distance(p, eye.xyz));
  result = vec4(fogged(vec3(0.0, 0.0, 0.03), p), 0.36 * strength);
}
