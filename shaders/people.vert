layout(location = 0) in ivec4 sprite;  // sprite_of() in sim/model/person.h
uniform sampler2D colours;
uniform int first_of_goals;  // in `colours`; 0 colours by speed
uniform float seconds_ago;
uniform float velocity_unit;
uniform float radius_unit;

flat out vec3 colour;
flat out float radius;  // pixels
#ifdef POINTS
flat out float size;
#else
flat out vec2 lean;  // the velocity, at most 1 long
out vec2 offset;     // pixels from the centre
#endif

void main() {
  vec2 velocity = vec2((sprite.z << 16) >> 16, sprite.z >> 16) * velocity_unit;
  vec2 pixels = to_pixels(sprite.xy) - velocity * (seconds_ago * pixels_per_metre);
  radius = float(sprite.w & 255) * radius_unit * pixels_per_metre;

  int shade = min(int(length(velocity) / kTopOfSpeedScale * float(kRowLength)), kRowLength - 1);
  int texel = first_of_goals > 0 ? first_of_goals + (sprite.w >> 8) : shade;
  colour = texelFetch(colours, ivec2(texel % kRowLength, texel / kRowLength), 0).rgb;

#ifdef POINTS
  size = radius < 0.5 ? 1.0 : ceil(2.0 * radius + 1.0);
  gl_PointSize = size;
#else
  lean = velocity / max(length(velocity), 0.8);
  offset = quad_corner() * (radius + 1.0);
  pixels += offset;
#endif
  gl_Position = sprite.w == 0 ? vec4(2.0, 2.0, 2.0, 1.0) : to_clip(pixels);
}
