// These attributes hold the instance that cull.comp writes for each figure and disc.
layout(location = 0) in vec4 at;  // Its w is the radius.
layout(location = 1) in uvec4 words;

vec4 own_colour() { return unpackUnorm4x8(words.x); }
vec2 own_gait() { return unpackUnorm2x16(words.y) * (2.0 * kPi); }
vec2 own_facing() { return vec2(cos(own_gait().y), sin(own_gait().y)); }
float own_speed() { return uintBitsToFloat(words.z); }
