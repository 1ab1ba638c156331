// These attributes hold the instance that cull.comp writes for each figure and disc.
layout(location = 0) in vec4 at;  // Its w is the radius.
layout(location = 1) in uvec4 words;

vec4 instance_colour() { return unpackUnorm4x8(words.x); }
vec2 instance_gait() { return unpackUnorm2x16(words.y) * (2.0 * kPi); }
vec2 instance_facing() { return vec2(cos(instance_gait().y), sin(instance_gait().y)); }
float instance_speed() { return uintBitsToFloat(words.z); }
